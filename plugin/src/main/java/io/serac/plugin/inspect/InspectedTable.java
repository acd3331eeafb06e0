package io.serac.plugin.inspect;

import com.google.common.collect.Streams;
import io.serac.catalog.CatalogTable;
import io.serac.planner.ManifestIterator;
import io.serac.planner.Scan;
import io.serac.planner.ScanPlanner;
import io.serac.planner.manifest.Manifest;
import io.serac.planner.manifest.ManifestRef;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.Layout;
import io.serac.plugin.scan.Scans;
import io.trino.spi.type.DateTimeEncoding;
import io.trino.spi.type.MapType;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeManager;
import org.apache.iceberg.TableMetadata;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MILLIS;

/// The table that a metadata table describes, and the way to its manifests.
record InspectedTable(CatalogTable table, ScanPlanner planner, TypeManager typeManager, TimeZoneKey zone)
{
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

    Stream<Scan> snapshots(Reach reach)
    {
        return reach == Reach.CURRENT ? Stream.of(current()) : current().atEach(metadata(), metadata().snapshots().stream());
    }

    /// Each manifest once, decoded a few ahead of its use. The caller closes the stream.
    Stream<Manifest> manifests(Reach reach, Predicate<ManifestRef> wanted, Set<Column> metrics)
    {
        Set<String> seen = new HashSet<>();
        List<ManifestRef> refs = snapshots(reach)
                .flatMap(snapshot -> snapshot.manifests().stream())
                .filter(manifest -> wanted.test(manifest) && seen.add(manifest.path()))
                .toList();
        ManifestIterator manifests = current().load(refs, metrics);
        return Streams.stream(manifests).onClose(manifests::close);
    }

    private Scan current()
    {
        return Scans.whole(planner, table, metadata());
    }
}
