package io.serac.plugin.maintenance.rewrite;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.inject.Inject;
import io.airlift.slice.Slice;
import io.serac.common.filter.Filter;
import io.serac.planner.Scan;
import io.serac.planner.manifest.ManifestEntry;
import io.serac.plugin.commit.Commits;
import io.serac.plugin.commit.Updates;
import io.serac.plugin.maintenance.LiveFiles;
import io.serac.plugin.read.TableReaders;
import io.serac.plugin.write.change.BranchHead;
import io.serac.plugin.write.change.Conflicts;
import io.serac.plugin.write.change.ContentFiles;
import io.serac.plugin.write.change.TableRows.Found;
import io.serac.plugin.write.file.NewFile;
import io.serac.plugin.write.file.OutputFiles;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.exceptions.ValidationException;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.serac.common.SeracErrorCode.ICEBERG_BAD_DATA;
import static java.util.Objects.requireNonNull;

/// Replaces groups of files in one snapshot.
///
/// A group conflicts if one of its files has gone or has got a delete since it was read, as those rows would return.
/// Equality deletes are spared that where the new files can take the sequence number that was read, and so stay within their reach.
public record RewriteCommits(Commits commits, TableReaders readers)
{
    private record Outcome(List<Found> removed, List<NewFile> added, int removedDeletes, Set<Integer> conflicting) {}

    @Inject
    public RewriteCommits {}

    /// @param written by group
    Map<String, Long> commit(ConnectorSession session, Rewrite rewrite, Map<Integer, List<NewFile>> written)
    {
        Outcome outcome;
        if (rewrite.options().dryRun()) {
            List<Found> removed = rewrite.groups().stream().flatMap(List::stream).toList();
            outcome = new Outcome(removed, List.of(), LiveFiles.unusedDeletes(rewrite.rows().scan(Filter.all()), Lists.transform(removed, Found::entry)).size(), Set.of());
        }
        else {
            IntStream.range(0, rewrite.groups().size()).forEach(group -> checkComplete(rewrite, rewrite.groups().get(group), written.get(group)));
            outcome = commits.commitAndGet(rewrite.table(), transaction -> replace(session, rewrite, written, transaction));
            OutputFiles.delete(rewrite.table().storage(), outcome.conflicting().stream().map(written::get).flatMap(List::stream).map(file -> file.file().path()).toList());
        }
        return ImmutableMap.of(
                "rewritten_data_files_count", (long) outcome.removed().size(),
                "removed_delete_files_count", (long) outcome.removedDeletes(),
                "added_data_files_count", rewrite.options().dryRun() ? estimateFiles(rewrite) : outcome.added().size(),
                "rewritten_bytes", FileGroups.bytes(outcome.removed()),
                "failed_data_files_count", outcome.conflicting().stream().mapToLong(group -> rewrite.groups().get(group).size()).sum());
    }

    private Outcome replace(ConnectorSession session, Rewrite rewrite, Map<Integer, List<NewFile>> written, Transaction transaction)
    {
        BranchHead head = BranchHead.of(session, rewrite.table(), rewrite.rows().version(), transaction, readers);
        OptionalLong earlierNumber = earlierSequenceNumber(rewrite, head);
        Set<Integer> conflicting = conflictingGroups(rewrite, head, earlierNumber.isPresent());
        List<Found> removed = new ArrayList<>();
        List<NewFile> added = new ArrayList<>();
        written.forEach((group, files) -> {
            if (!conflicting.contains(group)) {
                removed.addAll(rewrite.groups().get(group));
                added.addAll(files);
            }
        });
        List<ManifestEntry> deletes = LiveFiles.unusedDeletes(head.rows().scan(Filter.all()), Lists.transform(removed, Found::entry)).stream()
                .filter(delete -> earlierNumber.isEmpty() || !isEqualityDeleteAfter(earlierNumber.orElseThrow(), delete))
                .toList();

        if (!removed.isEmpty() || !deletes.isEmpty()) {
            int specId = rewrite.target().layout().specId();
            head.checkAccepts(rewrite.target());

            RewriteFiles update = transaction.newRewrite().validateFromSnapshot(requireNonNull(head.snapshot()).snapshotId());
            // Otherwise the new files take the new sequence number, which no delete so far reaches
            earlierNumber.ifPresent(update::dataSequenceNumber);
            removed.forEach(file -> update.deleteFile(ContentFiles.dataFile(head.metadata(), file.entry())));
            deletes.forEach(delete -> update.deleteFile(ContentFiles.deleteFile(head.metadata(), delete)));
            added.forEach(file -> update.addFile(file.toDataFile(head.metadata(), specId)));
            Updates.commit(transaction, SnapshotRef.MAIN_BRANCH, update, session, readers.executor());
        }
        return new Outcome(removed, added, deletes.size(), conflicting);
    }

    /// The sequence number that was read, if there are later equality deletes and they will apply to the new files as to the old.
    private static OptionalLong earlierSequenceNumber(Rewrite rewrite, BranchHead head)
    {
        List<Found> rewritten = rewrite.groups().stream().flatMap(List::stream).toList();
        Snapshot read = rewrite.table().metadata().snapshot(rewrite.rows().version().files().snapshotId().orElse(-1));
        // A delete reaches only the partition that it was written for, and so only files of its spec
        if (read == null || rewritten.stream().anyMatch(file -> file.entry().partition().specId() != rewrite.target().layout().specId())) {
            return OptionalLong.empty();
        }
        Scan scan = head.rows().scan(Filter.all());
        LongSummaryStatistics deletes = new LongSummaryStatistics();
        LiveFiles.forEach(scan.deleteFiles(List.of()), delete -> {
            if (isEqualityDeleteAfter(read.sequenceNumber(), delete)) {
                deletes.accept(delete.dataSequenceNumber());
            }
        });
        if (deletes.getCount() == 0) {
            return OptionalLong.empty();
        }
        // Iceberg drops the deletes that are older than its last commit and than all data that stays, and overlooks the new files
        Set<Slice> paths = rewritten.stream().map(file -> file.entry().path()).collect(toImmutableSet());
        boolean kept = deletes.getMin() == head.metadata().lastSequenceNumber()
                || !head.rows().files(Filter.all(), file -> file.dataSequenceNumber() <= deletes.getMin() && !paths.contains(file.path())).isEmpty();
        return kept ? OptionalLong.of(read.sequenceNumber()) : OptionalLong.empty();
    }

    private static boolean isEqualityDeleteAfter(long sequenceNumber, ManifestEntry delete)
    {
        return delete.content() == FileContent.EQUALITY_DELETES && delete.dataSequenceNumber() > sequenceNumber;
    }

    private Set<Integer> conflictingGroups(Rewrite rewrite, BranchHead head, boolean equalityDeletesCarryOver)
    {
        if (rewrite.groups().isEmpty() || head.rows().version().files().snapshotId().equals(rewrite.rows().version().files().snapshotId())) {
            return Set.of();
        }
        Conflicts conflicts = new Conflicts(rewrite.rows(), head, readers.planner());
        Map<Slice, Found> live = new HashMap<>();
        head.rows().files(Filter.all(), _ -> true).forEach(file -> live.put(file.entry().path(), file));

        Set<Integer> conflicting = new HashSet<>();
        for (int group = 0; group < rewrite.groups().size(); group++) {
            try {
                for (Found file : rewrite.groups().get(group)) {
                    Found now = Optional.ofNullable(live.get(file.entry().path())).orElseThrow(() -> new ValidationException("file %s was removed or rewritten", file.path()));
                    conflicts.checkNoNewPositionDeletes(now);
                    if (!equalityDeletesCarryOver) {
                        conflicts.checkNoNewEqualityDeletes(now, Filter.all());
                    }
                }
            }
            catch (ValidationException e) {
                if (!rewrite.options().partialProgress()) {
                    throw e;
                }
                conflicting.add(group);
            }
        }
        return conflicting;
    }

    /// The old files are about to go, so a lost report or row must not pass.
    private static void checkComplete(Rewrite rewrite, List<Found> group, @Nullable List<NewFile> written)
    {
        long before = group.stream().mapToLong(file -> file.entry().recordCount()).sum();
        long after = written == null ? -1 : written.stream().mapToLong(file -> file.file().recordCount()).sum();
        if (after != before && (after < 0 || after > before || group.stream().noneMatch(file -> file.deletes().hasDeletes(file.entry())))) {
            throw new TrinoException(ICEBERG_BAD_DATA, "Cannot optimize table %s: its manifests count %s rows in %s files such as %s, but %s were read"
                    .formatted(rewrite.table().name(), before, group.size(), group.getFirst().path(), Math.max(0, after)));
        }
    }

    private static long estimateFiles(Rewrite rewrite)
    {
        return rewrite.groups().stream().mapToLong(group -> Math.ceilDiv(FileGroups.bytes(group), rewrite.options().targetBytes())).sum();
    }
}
