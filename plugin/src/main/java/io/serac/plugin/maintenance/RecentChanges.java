package io.serac.plugin.maintenance;

import io.serac.catalog.Storage;
import io.serac.common.filter.Filter;
import io.serac.planner.ManifestIterator;
import io.serac.planner.Scan;
import io.serac.planner.ScanPlanner;
import io.serac.planner.manifest.EntryField;
import io.serac.planner.manifest.ManifestEntry;
import io.serac.planner.manifest.ManifestRef;
import io.serac.planner.manifest.SnapshotFiles;
import io.serac.planner.schema.Partition;
import io.serac.plugin.table.TableVersion;
import io.serac.plugin.write.change.BranchHead;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.util.SnapshotUtil;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

import static java.util.Objects.requireNonNull;

/// Tells which partitions of a branch have changed since some time. Where history cannot tell, they have.
final class RecentChanges
{
    private final BranchHead head;
    private final Storage storage;
    private final long sinceMillis;
    private final Set<Partition> touched = new HashSet<>();
    private final Set<Integer> touchedSpecs = new HashSet<>();
    private boolean historyComplete;

    RecentChanges(BranchHead head, Storage storage, ScanPlanner planner, long sinceMillis)
    {
        this.head = head;
        this.storage = storage;
        this.sinceMillis = sinceMillis;
        TableVersion version = head.rows().version();
        for (Snapshot snapshot : SnapshotUtil.ancestorsOf(requireNonNull(head.snapshot()).snapshotId(), head.metadata()::snapshot)) {
            historyComplete = snapshot.parentId() == null || snapshot.timestampMillis() <= sinceMillis;
            if (snapshot.timestampMillis() > sinceMillis && !isCompaction(snapshot)) {
                SnapshotFiles files = SnapshotFiles.of(version.files().tableIdentity(), head.metadata(), snapshot, version.schema());
                addTouched(snapshot, planner.scan(files, storage.fileIo(), Filter.all()));
            }
        }
    }

    /// @param files the partition's data and delete files
    boolean changed(Partition partition, List<ManifestEntry> files)
    {
        return touched.contains(partition) || files.stream().anyMatch(this::isRecent);
    }

    private boolean isRecent(ManifestEntry file)
    {
        Snapshot snapshot = head.metadata().snapshot(file.number(EntryField.SNAPSHOT_ID));
        if (snapshot != null && isCompaction(snapshot) && historyComplete && Set.of(file.partition().specId()).containsAll(touchedSpecs)) {
            // Any recent change to these rows would have touched this very partition
            return false;
        }
        return ChangeTimes.recorded(head.metadata(), file).orElseGet(() -> storage.lastModified(file.path().toStringUtf8()).toEpochMilli()) > sinceMillis;
    }

    private void addTouched(Snapshot snapshot, Scan scan)
    {
        List<ManifestRef> written = scan.manifests().stream().filter(manifest -> manifest.mayBeFrom(snapshot.snapshotId())).toList();
        try (ManifestIterator manifests = scan.load(written, Set.of())) {
            manifests.forEachRemaining(manifest -> IntStream.range(0, manifest.size())
                    .mapToObj(manifest::entry)
                    .filter(entry -> entry.number(EntryField.STATUS) != EntryField.EXISTING && entry.mayBeFrom(snapshot.snapshotId()))
                    // Any commit may sweep up delete files that no longer apply
                    .filter(entry -> entry.content() == FileContent.DATA || entry.number(EntryField.STATUS) == EntryField.ADDED)
                    .forEach(entry -> {
                        touched.add(entry.partition());
                        touchedSpecs.add(entry.partition().specId());
                    }));
        }
    }

    private static boolean isCompaction(Snapshot snapshot)
    {
        return DataOperations.REPLACE.equals(snapshot.operation());
    }
}
