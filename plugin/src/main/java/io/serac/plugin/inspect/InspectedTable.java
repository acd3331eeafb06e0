package io.serac.plugin.inspect;

import com.google.common.collect.Streams;
import io.serac.catalog.CatalogTable;
import io.serac.common.filter.Filter;
import io.serac.planner.ManifestIterator;
import io.serac.planner.Scan;
import io.serac.planner.ScanPlanner;
import io.serac.planner.manifest.Manifest;
import io.serac.planner.manifest.ManifestRef;
import io.serac.planner.manifest.SnapshotFiles;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.Layout;
import io.trino.spi.type.DateTimeEncoding;
import io.trino.spi.type.MapType;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeManager;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MILLIS;

/// The table that a metadata table describes, and the way to its manifests.
record InspectedTable(CatalogTable table, ScanPlanner planner, TypeManager typeManager, TimeZoneKey zone)
{
    /// @param layouts those of the manifests, by spec id
    record ManifestList(long snapshotId, List<ManifestRef> manifests, SnapshotFiles layouts) {}

    TableMetadata metadata()
    {
        return table.metadata();
    }

    MapType mapType(Type key, Type value)
    {
        return new MapType(key, value, typeManager.getTypeOperators());
    }

    <R> Listing.Field<R> time(String name, ToLongFunction<R> epochMillis)
    {
        return Listing.Field.of(name, TIMESTAMP_TZ_MILLIS, row -> DateTimeEncoding.packDateTimeWithZone(epochMillis.applyAsLong(row), zone));
    }

    /// In the order of the table's specs.
    List<Layout> layouts()
    {
        return metadata().specs().stream().map(spec -> Layout.of(spec, metadata().schema(), metadata())).toList();
    }

    Stream<ManifestList> manifestLists(Reach reach)
    {
        if (reach == Reach.CURRENT) {
            return Stream.ofNullable(metadata().currentSnapshot()).map(this::manifestList);
        }
        return metadata().snapshots().stream().gather(Gatherers.mapConcurrent(planner.lookahead(), this::manifestList));
    }

    /// Each manifest once, decoded a few ahead of its use. The caller closes the stream.
    Stream<Manifest> manifests(Reach reach, Predicate<ManifestRef> wanted, Set<Column> metrics)
    {
        Set<String> seen = new HashSet<>();
        List<ManifestRef> refs = manifestLists(reach)
                .flatMap(list -> list.manifests().stream())
                .filter(manifest -> wanted.test(manifest) && seen.add(manifest.path()))
                .toList();
        ManifestIterator manifests = scan(metadata().currentSnapshot()).load(refs, metrics);
        return Streams.stream(manifests).onClose(manifests::close);
    }

    private ManifestList manifestList(Snapshot snapshot)
    {
        Scan scan = scan(snapshot);
        return new ManifestList(snapshot.snapshotId(), scan.manifests(), scan.snapshot());
    }

    private Scan scan(@Nullable Snapshot snapshot)
    {
        return planner.scan(SnapshotFiles.of(table.identity(), metadata(), snapshot, metadata().schema()), table.storage().fileIo(), Filter.all());
    }
}
