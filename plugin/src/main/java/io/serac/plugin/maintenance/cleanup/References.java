package io.serac.plugin.maintenance.cleanup;

import io.serac.catalog.CatalogTable;
import io.serac.planner.ManifestIterator;
import io.serac.planner.Scan;
import io.serac.planner.ScanPlanner;
import io.serac.planner.manifest.ManifestRef;
import io.serac.plugin.scan.Scans;
import org.apache.iceberg.TableMetadata;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.LongPredicate;

/// Finds the files that a version of a table refers to. A manifest that cannot be read fails the walk.
///
/// It visits each manifest once, so a second walk gives only what the first did not lead to.
final class References
{
    enum Kind
    {
        DATA, DELETES, MANIFEST, MANIFEST_LIST, STATISTICS, METADATA
    }

    private final CatalogTable table;
    private final ScanPlanner planner;
    private final Set<String> visitedManifests = new HashSet<>();

    References(CatalogTable table, ScanPlanner planner)
    {
        this.table = table;
        this.planner = planner;
    }

    int manifestCount()
    {
        return visitedManifests.size();
    }

    /// Paths come as they are recorded, and may repeat.
    void walk(TableMetadata metadata, BiConsumer<String, Kind> action)
    {
        if (metadata.metadataFileLocation() != null) {
            action.accept(metadata.metadataFileLocation(), Kind.METADATA);
        }
        metadata.previousFiles().forEach(entry -> action.accept(entry.file(), Kind.METADATA));
        walk(metadata, _ -> true, action);
    }

    /// Only what belongs to some of the snapshots.
    void walk(TableMetadata metadata, LongPredicate snapshotIds, BiConsumer<String, Kind> action)
    {
        metadata.statisticsFiles().stream().filter(file -> snapshotIds.test(file.snapshotId())).forEach(file -> action.accept(file.path(), Kind.STATISTICS));
        metadata.partitionStatisticsFiles().stream().filter(file -> snapshotIds.test(file.snapshotId())).forEach(file -> action.accept(file.path(), Kind.STATISTICS));

        Scan current = Scans.whole(planner, table, metadata);
        List<ManifestRef> unvisited = new ArrayList<>();
        current.atEach(metadata, metadata.snapshots().stream().filter(snapshot -> snapshotIds.test(snapshot.snapshotId()))).forEach(scan -> {
            scan.snapshot().manifestList().ifPresent(path -> action.accept(path, Kind.MANIFEST_LIST));
            scan.manifests().stream().filter(manifest -> visitedManifests.add(manifest.path())).forEach(unvisited::add);
        });
        try (ManifestIterator manifests = current.load(unvisited, Set.of())) {
            manifests.forEachRemaining(manifest -> {
                action.accept(manifest.ref().path(), Kind.MANIFEST);
                for (int index : manifest.liveEntries()) {
                    action.accept(manifest.entry(index).path().toStringUtf8(), manifest.ref().deletes() ? Kind.DELETES : Kind.DATA);
                }
            });
        }
    }
}
