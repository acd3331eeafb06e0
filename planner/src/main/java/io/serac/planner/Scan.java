package io.serac.planner;

import com.google.common.base.Suppliers;
import com.google.common.math.LongMath;
import io.serac.common.filter.Filter;
import io.serac.planner.manifest.ManifestRef;
import io.serac.planner.manifest.SnapshotFiles;
import io.serac.planner.prune.FileFilter;
import io.serac.planner.schema.Column;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/// A snapshot and a filter. Each method walks the manifests anew and holds only a few at a time, so a table may be larger than the cache.
public final class Scan
{
    private final ScanPlanner planner;
    private final SnapshotFiles snapshot;
    private final FileIO io;
    private final Filter<Column> filter;
    private final Supplier<List<ManifestRef>> manifests;
    // Manifests in which no file matched. Later walks skip them, so one that does not stay in the cache is still decoded only once.
    private final Set<String> barren = ConcurrentHashMap.newKeySet();
    private final Supplier<DeleteIndex> deletes = Suppliers.memoize(this::loadDeletes);

    Scan(ScanPlanner planner, SnapshotFiles snapshot, FileIO io, Filter<Column> filter)
    {
        this(planner, snapshot, io, filter, () -> planner.cache().manifests(snapshot, io));
    }

    private Scan(ScanPlanner planner, SnapshotFiles snapshot, FileIO io, Filter<Column> filter, Supplier<List<ManifestRef>> manifests)
    {
        this.manifests = Suppliers.memoize(manifests::get);
        this.planner = planner;
        this.snapshot = snapshot;
        this.io = io;
        this.filter = filter;
    }

    public SnapshotFiles snapshot()
    {
        return snapshot;
    }

    public Filter<Column> filter()
    {
        return filter;
    }

    /// The same scan of another snapshot of the table.
    public Scan at(TableMetadata metadata, Snapshot other)
    {
        return planner.scan(snapshot.at(metadata, other), io, filter);
    }

    /// As [#at], for many snapshots. Their manifest lists are read a few ahead, since each may be a request to a remote store.
    public Stream<Scan> atEach(TableMetadata metadata, Stream<Snapshot> others)
    {
        return others.map(other -> at(metadata, other)).gather(Gatherers.mapConcurrent(planner.lookahead(), scan -> {
            scan.manifests();
            return scan;
        }));
    }

    /// A scan of only the data manifests that these snapshots wrote. The files that they added have the status `ADDED` there.
    public Scan writtenBy(List<SnapshotFiles> snapshots)
    {
        return new Scan(planner, snapshot, io, filter, () -> snapshots.stream()
                .flatMap(writer -> planner.cache().manifests(writer, io).stream()
                        .filter(manifest -> !manifest.deletes() && manifest.inherited().snapshotId() == writer.snapshotId().orElseThrow()))
                .toList());
    }

    /// All of the snapshot's manifests, whatever the filter.
    public List<ManifestRef> manifests()
    {
        return manifests.get();
    }

    /// The live files or rows of all manifests, whatever the filter, or the largest long if the manifest list does not say.
    public long liveCount(Function<ManifestRef, ManifestRef.Counts> kind)
    {
        return manifests().stream().map(kind).mapToLong(counts -> counts.live() < 0 ? Long.MAX_VALUE : counts.live()).reduce(0, LongMath::saturatedAdd);
    }

    /// The data files that may have matching rows, a manifest at a time.
    ///
    /// @param columns those whose metrics the caller will look at, besides the filter's
    public MatchIterator dataFiles(Collection<Column> columns)
    {
        return matches(false, FileFilter.forDataFiles(filter, snapshot), FileFilter.withMetrics(Stream.concat(columns.stream(), filterColumns())));
    }

    /// The delete files in partitions that may have matching rows.
    public MatchIterator deleteFiles(Collection<Column> columns)
    {
        return matches(true, FileFilter.forDeleteFiles(filter, snapshot), FileFilter.withMetrics(columns.stream()));
    }

    public DeleteIndex deletes()
    {
        return deletes.get();
    }

    /// Decodes the given manifests in order, with their deleted entries too.
    public ManifestIterator load(List<ManifestRef> manifests, Set<Column> columns)
    {
        return new ManifestIterator(planner, snapshot, io, manifests.iterator(), columns);
    }

    private MatchIterator matches(boolean deleteManifests, FileFilter fileFilter, Set<Column> columns)
    {
        List<ManifestRef> candidates = manifests().stream()
                .filter(manifest -> manifest.deletes() == deleteManifests && manifest.files().live() != 0)
                .toList();
        return new MatchIterator(candidates, fileFilter, barren, kept -> new ManifestIterator(planner, snapshot, io, kept, columns));
    }

    private DeleteIndex loadDeletes()
    {
        try (MatchIterator matches = deleteFiles(Stream.concat(Stream.of(DeleteIndex.DELETED_PATH), filterColumns()).toList())) {
            return new DeleteIndex(snapshot, matches);
        }
    }

    private Stream<Column> filterColumns()
    {
        return filter.leaves().map(Filter.Leaf::column);
    }
}
