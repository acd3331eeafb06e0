package io.serac.planner.manifest;

import com.google.common.base.Suppliers;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.serac.planner.manifest.Longs.ABSENT;
import static java.util.Objects.requireNonNullElse;
import static org.apache.iceberg.SnapshotSummary.ADDED_DELETE_FILES_PROP;
import static org.apache.iceberg.SnapshotSummary.ADDED_FILES_PROP;
import static org.apache.iceberg.SnapshotSummary.CREATED_MANIFESTS_COUNT;
import static org.apache.iceberg.SnapshotSummary.DELETED_DUPLICATE_FILES;
import static org.apache.iceberg.SnapshotSummary.DELETED_FILES_PROP;
import static org.apache.iceberg.SnapshotSummary.KEPT_MANIFESTS_COUNT;
import static org.apache.iceberg.SnapshotSummary.REMOVED_DELETE_FILES_PROP;
import static org.apache.iceberg.SnapshotSummary.TOTAL_DATA_FILES_PROP;
import static org.apache.iceberg.SnapshotSummary.TOTAL_DELETE_FILES_PROP;

/// What a snapshot says about its manifest list. Nothing records a list's length, so this is the only way to tell
/// one that was cut between two Avro blocks.
///
/// Running totals are often wrong, so a list with fewer files than they count is only suspect.
/// It is refused if something that the snapshot's own commit recorded says the same.
///
/// @param manifests how many the writer put into the list, or [Longs#ABSENT]
/// @param root whether the snapshot has no parent
/// @param parentList empty also if the parent has expired
public record ListSummary(long manifests, FileCounts data, FileCounts deletes, boolean append, boolean root, Optional<String> parentList)
{
    /// @param total may be [Longs#ABSENT]
    public record FileCounts(long total, long added, long removed) {}

    static ListSummary of(TableMetadata table, Snapshot snapshot)
    {
        Map<String, String> summary = requireNonNullElse(snapshot.summary(), Map.of());
        long created = count(summary, CREATED_MANIFESTS_COUNT, ABSENT);
        long kept = count(summary, KEPT_MANIFESTS_COUNT, ABSENT);
        // Iceberg's totals count a file that was listed twice as removed once
        long duplicates = count(summary, DELETED_DUPLICATE_FILES, 0);
        return new ListSummary(
                created == ABSENT || kept == ABSENT ? ABSENT : created + kept,
                new FileCounts(count(summary, TOTAL_DATA_FILES_PROP, ABSENT), count(summary, ADDED_FILES_PROP, 0), count(summary, DELETED_FILES_PROP, 0) + duplicates),
                new FileCounts(count(summary, TOTAL_DELETE_FILES_PROP, ABSENT), count(summary, ADDED_DELETE_FILES_PROP, 0), count(summary, REMOVED_DELETE_FILES_PROP, 0) + duplicates),
                DataOperations.APPEND.equals(snapshot.operation()),
                snapshot.parentId() == null,
                Optional.ofNullable(snapshot.parentId()).map(table::snapshot).map(Snapshot::manifestListLocation));
    }

    /// Says what the list lacks, if that is certain.
    ///
    /// @param reader reads another list, which only a suspect one calls for
    Optional<String> shortfall(List<ManifestRef> list, Function<String, Optional<List<ManifestRef>>> reader)
    {
        Supplier<Optional<List<ManifestRef>>> parent = Suppliers.memoize(() -> root ? Optional.of(List.of()) : parentList.flatMap(reader));
        return shortfall(list, false, parent).or(() -> shortfall(list, true, parent));
    }

    private Optional<String> shortfall(List<ManifestRef> list, boolean ofDeletes, Supplier<Optional<List<ManifestRef>>> parent)
    {
        FileCounts counts = ofDeletes ? deletes : data;
        long live = liveFiles(list, ofDeletes);
        if (live != ABSENT && counts.total() != ABSENT && live >= counts.total()) {
            return Optional.empty();
        }
        if (manifests != ABSENT) {
            return list.size() < manifests ? Optional.of("it has %s of its snapshot's %s manifests".formatted(list.size(), manifests)) : Optional.empty();
        }
        String kind = ofDeletes ? "delete" : "data";
        if (live == 0 && counts.added() > 0) {
            return Optional.of("it has none of the %s files that its snapshot added".formatted(kind));
        }
        return live == ABSENT ? Optional.empty() : parent.get().flatMap(earlier -> lacksInherited(list, earlier, ofDeletes)
                ? Optional.of("it lacks %s files that its snapshot did not remove".formatted(kind))
                : Optional.empty());
    }

    /// Some writers leave removals out of their summaries, so a loss counts only where none could explain it.
    private boolean lacksInherited(List<ManifestRef> list, List<ManifestRef> parent, boolean ofDeletes)
    {
        FileCounts counts = ofDeletes ? deletes : data;
        long before = liveFiles(parent, ofDeletes);
        if (before == ABSENT) {
            return false;
        }
        long live = liveFiles(list, ofDeletes);
        if (append && !ofDeletes) {
            Set<String> inherited = parent.stream().map(ManifestRef::path).collect(toImmutableSet());
            long listedAsAdded = list.stream().filter(manifest -> !manifest.deletes() && !inherited.contains(manifest.path())).mapToLong(manifest -> manifest.files().added()).sum();
            if (live < before + Math.min(counts.added(), listedAsAdded) - counts.removed()) {
                return true;
            }
        }
        if (before + counts.added() - counts.removed() != counts.total()) {
            return false;
        }
        if (root || counts.removed() > 0 || (append && !ofDeletes)) {
            return true;
        }
        // With no data file gone, a delete file goes only when a new one takes its place
        return ofDeletes && data.removed() == 0 && (append || counts.added() > 0) && live < before;
    }

    private static long liveFiles(List<ManifestRef> list, boolean ofDeletes)
    {
        return list.stream()
                .filter(manifest -> manifest.deletes() == ofDeletes)
                .mapToLong(manifest -> manifest.files().live())
                .reduce(0, (sum, live) -> sum == ABSENT || live == ABSENT ? ABSENT : sum + live);
    }

    private static long count(Map<String, String> summary, String key, long fallback)
    {
        return com.google.common.primitives.Longs.tryParse(summary.getOrDefault(key, "")) instanceof Long count && count >= 0 ? count : fallback;
    }
}
