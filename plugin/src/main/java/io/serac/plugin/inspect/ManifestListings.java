package io.serac.plugin.inspect;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Streams;
import io.airlift.slice.Slice;
import io.serac.planner.manifest.ManifestRef;
import io.serac.planner.manifest.ManifestRef.Counts;
import io.serac.planner.manifest.ManifestRef.FieldSummary;
import io.serac.planner.manifest.SnapshotFiles;
import io.serac.planner.schema.Layout;
import io.serac.planner.schema.Values;
import io.serac.plugin.inspect.Listing.Field;
import io.trino.spi.block.ArrayValueBuilder;
import io.trino.spi.block.Block;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.Type;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.TypeUtils.writeNativeValue;

/// `$manifests` and `$all_manifests`: the entries of manifest lists.
final class ManifestListings
{
    private static final Field<Summary> SUMMARY = Field.row("summary", List.of(
            Field.of("contains_null", BOOLEAN, summary -> summary.stored().containsNull()),
            Field.of("contains_nan", BOOLEAN, summary -> summary.stored().containsNan()),
            Field.text("lower_bound", summary -> summary.text(summary.stored().lower())),
            Field.text("upper_bound", summary -> summary.text(summary.stored().upper()))));
    private static final ArrayType SUMMARIES_TYPE = new ArrayType(SUMMARY.type());
    private static final Field<Listed> SUMMARIES = Field.of("partition_summaries", SUMMARIES_TYPE, Listed::summaries);
    private static final List<Field<Listed>> IDENTITY = List.of(
            Field.number("content", INTEGER, listed -> listed.ref().deletes() ? 1 : 0),
            Field.text("path", listed -> listed.ref().path()),
            Field.number("length", BIGINT, listed -> listed.ref().length()),
            Field.number("partition_spec_id", INTEGER, listed -> listed.ref().specId()),
            Field.number("added_snapshot_id", BIGINT, listed -> listed.ref().inherited().snapshotId()));
    private static final Map<String, ToLongFunction<Counts>> STATUSES = ImmutableMap.of("added", Counts::added, "existing", Counts::existing, "deleted", Counts::deleted);

    private ManifestListings() {}

    record Listed(SnapshotFiles snapshot, ManifestRef ref)
    {
        private Block summaries()
        {
            List<Layout.Field> fields = snapshot.layout(ref.specId()).fields();
            return ArrayValueBuilder.buildArrayValue(SUMMARIES_TYPE, fields.size(), elements -> Streams.zip(fields.stream(), ref.summaries().stream(), Summary::new)
                    .forEach(summary -> writeNativeValue(SUMMARY.type(), elements, SUMMARY.value().apply(summary))));
        }
    }

    private record Summary(Layout.Field field, FieldSummary stored)
    {
        /// Iceberg spells a missing bound as the word.
        String text(@Nullable Slice bound)
        {
            Optional<Type> type = field.resultType();
            Object value = bound == null || type.isEmpty() ? null : Values.fromBound(type.get(), bound);
            return value == null ? "null" : field.humanString(type.orElseThrow(), value);
        }
    }

    static Listing<Listed> current(InspectedTable table)
    {
        List<Field<Listed>> fields = new ArrayList<>(IDENTITY);
        STATUSES.forEach((status, count) -> {
            fields.add(Field.number(status + "_data_files_count", INTEGER, listed -> count.applyAsLong(listed.ref().files())));
            fields.add(Field.number(status + "_rows_count", BIGINT, listed -> count.applyAsLong(listed.ref().rows())));
        });
        fields.add(SUMMARIES);
        return new Listing<>(fields, _ -> rows(table, Reach.CURRENT));
    }

    static Listing<Listed> all(InspectedTable table)
    {
        List<Field<Listed>> fields = new ArrayList<>(IDENTITY);
        for (boolean deletes : List.of(false, true)) {
            STATUSES.forEach((status, count) -> fields.add(Field.number(
                    status + (deletes ? "_delete_files_count" : "_data_files_count"),
                    INTEGER,
                    listed -> listed.ref().deletes() == deletes ? count.applyAsLong(listed.ref().files()) : 0)));
        }
        fields.add(SUMMARIES);
        fields.add(Field.number("reference_snapshot_id", BIGINT, listed -> listed.snapshot().snapshotId().orElseThrow()));
        return new Listing<>(fields, _ -> rows(table, Reach.ALL_SNAPSHOTS));
    }

    private static Stream<Listed> rows(InspectedTable table, Reach reach)
    {
        return table.snapshots(reach).flatMap(scan -> scan.manifests().stream().map(ref -> new Listed(scan.snapshot(), ref)));
    }
}
