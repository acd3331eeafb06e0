package io.serac.plugin.write.change;

import io.airlift.slice.Slice;
import io.serac.common.filter.Filter;
import io.serac.planner.DeleteIndex;
import io.serac.planner.ManifestIterator;
import io.serac.planner.Scan;
import io.serac.planner.ScanPlanner;
import io.serac.planner.manifest.EntryField;
import io.serac.planner.manifest.ManifestEntry;
import io.serac.planner.manifest.ManifestRef;
import io.serac.planner.manifest.SnapshotFiles;
import io.serac.planner.prune.FileFilter;
import io.serac.planner.prune.ManifestMatch;
import io.serac.planner.prune.Residual;
import io.serac.planner.schema.Column;
import io.serac.plugin.write.change.TableRows.Found;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.exceptions.ValidationException;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

/// Compares the version that a statement read with the head of its branch. Each check throws `ValidationException`.
public final class Conflicts
{
    /// How much a commit reads of other commits' files, to clear those that only seem to match by their bounds.
    private static final long MAX_PROBED_BYTES = 32 << 20;
    private static final long MIN_BYTES_PER_PROBE = 256 << 10;

    private final TableRows start;
    private final BranchHead head;
    private final ScanPlanner planner;
    private final List<Snapshot> since = new ArrayList<>();

    public Conflicts(TableRows start, BranchHead head, ScanPlanner planner)
    {
        this.start = start;
        this.head = head;
        this.planner = planner;
        OptionalLong startId = start.version().files().snapshotId();
        Long id = head.snapshot() == null ? null : head.snapshot().snapshotId();
        while (id == null ? startId.isPresent() : !startId.equals(OptionalLong.of(id))) {
            Snapshot snapshot = id == null ? null : head.metadata().snapshot(id);
            if (snapshot == null) {
                throw new ValidationException("the version that the statement read was rolled back, replaced or expired");
            }
            since.add(snapshot);
            id = snapshot.parentId();
        }
    }

    /// Compaction adds no rows, so its files do not count.
    public void checkNoRowsAdded(Filter<Column> filter)
    {
        AtomicLong probedBytes = new AtomicLong();
        Set<Column> columns = FileFilter.withMetrics(filter.leaves().map(Filter.Leaf::column));
        for (Snapshot snapshot : since) {
            if (DataOperations.REPLACE.equals(snapshot.operation())) {
                continue;
            }
            SnapshotFiles files = SnapshotFiles.of(start.version().files().tableIdentity(), head.metadata(), snapshot, start.version().schema());
            FileFilter fileFilter = FileFilter.forDataFiles(filter, files);
            Scan scan = planner.scan(files, head.transaction().table().io(), filter);
            List<ManifestRef> candidates = scan.manifests().stream()
                    .filter(manifest -> !manifest.deletes() && manifest.mayBeFrom(snapshot.snapshotId()) && fileFilter.mayMatch(manifest))
                    .toList();
            try (ManifestIterator manifests = scan.load(candidates, columns)) {
                manifests.forEachRemaining(manifest -> {
                    ManifestMatch match = fileFilter.match(manifest);
                    for (int index = 0; index < match.size(); index++) {
                        ManifestEntry file = match.entry(index);
                        if (file.number(EntryField.STATUS) == EntryField.ADDED && file.mayBeFrom(snapshot.snapshotId())) {
                            ValidationException.check(
                                    match.residual(index) != Residual.NOTHING
                                            && probedBytes.addAndGet(Math.max(file.fileSize(), MIN_BYTES_PER_PROBE)) <= MAX_PROBED_BYTES
                                            && !head.rows().hasMatch(file, filter, match.residual(index)),
                                    "new file %s may hold rows that the statement should have read",
                                    file.path().toStringUtf8());
                        }
                    }
                });
            }
        }
    }

    public void checkNoRowsRemoved(Filter<Column> filter)
    {
        if (!since.stream().allMatch(snapshot -> DataOperations.APPEND.equals(snapshot.operation()) || DataOperations.REPLACE.equals(snapshot.operation()))) {
            atHead(start.files(filter, _ -> true), filter).forEach(this::checkNoNewDeletes);
        }
    }

    /// The same files, in the same order, with the deletes that they have now.
    ///
    /// @param filter the one that they were found by
    public List<Found> atHead(List<Found> files, Filter<Column> filter)
    {
        if (since.isEmpty() || files.isEmpty()) {
            return files;
        }
        Set<Slice> paths = files.stream().map(file -> file.entry().path()).collect(toImmutableSet());
        Map<String, Found> live = new HashMap<>();
        head.rows().files(filter, entry -> paths.contains(entry.path())).forEach(file -> live.put(file.path(), file));
        return files.stream()
                .map(file -> Optional.ofNullable(live.get(file.path())).orElseThrow(() -> new ValidationException("file %s was removed or rewritten", file.path())))
                .toList();
    }

    public void checkNoNewDeletes(Found file)
    {
        checkNoNewPositionDeletes(file);
        checkNoNewEqualityDeletes(file, Filter.all());
    }

    public void checkNoNewPositionDeletes(Found file)
    {
        ManifestEntry entry = file.entry();
        checkNoneNew(file, file.deletes().ownDeletes(entry).stream());
        checkNoneNew(file, file.deletes().sharedPositionDeletes(entry.path(), entry.partition(), entry.dataSequenceNumber()));
    }

    /// Unlike position deletes, these cannot be compared row by row with the statement's own.
    public void checkNoNewEqualityDeletes(Found file, Filter<Column> filter)
    {
        checkNoneNew(file, file.deletes().equalityScopes(file.entry().partition(), file.entry().dataSequenceNumber()).stream()
                .flatMap(List::stream)
                .filter(delete -> DeleteIndex.mayDeleteMatch(delete, filter)));
    }

    private void checkNoneNew(Found file, Stream<ManifestEntry> deletes)
    {
        ValidationException.check(
                since.isEmpty() || deletes.noneMatch(delete -> delete.dataSequenceNumber() >= since.getLast().sequenceNumber()),
                "rows of file %s were deleted or updated",
                file.path());
    }
}
