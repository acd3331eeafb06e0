package io.serac.planner;

import com.google.common.collect.Iterators;
import io.airlift.slice.Slice;
import io.serac.common.filter.Filter;
import io.serac.planner.ModelTable.Detail;
import io.serac.planner.ModelTable.Row;
import io.serac.planner.manifest.ManifestRef;
import io.serac.planner.manifest.SnapshotFiles;
import io.serac.planner.prune.FileFilter;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.Values;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.testng.annotations.Test;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

/// Inputs on which engines have lost rows, and the pruning that each source of knowledge must give.
public class TestPruning
{
    @Test
    public void testEachTransformSkipsManifestsAndFiles()
    {
        for (ColumnKind kind : EnumSet.complementOf(EnumSet.of(ColumnKind.TOKEN, ColumnKind.NANOS, ColumnKind.ZONED_NANOS))) {
            List<?> samples = kind.samples();
            Object wanted = samples.get(samples.size() - 2);
            for (String transform : kind.transforms()) {
                ModelTable model = table(kind, transform);
                model.append(Detail.NONE, samples.toArray());
                model.append(Detail.NONE, (Object) null);
                Filter<Column> filter = where(model, Range::equal, wanted);
                assertThat(count(model, filter)).isEqualTo(1);
                // The two topmost partitions of a truncated number may hold values that wrapped around
                assertThat(ModelTable.plan(model.scan(filter)).size()).as("%s of %s", transform, kind).isBetween(1, transform.startsWith("truncate") ? 3 : 1);
            }
        }
        ModelTable model = table(ColumnKind.DATE, "month");
        Stream.of(100, 200, 300).forEach(day -> model.append(Detail.NONE, day));
        try (MatchIterator matches = model.scan(where(model, Range::greaterThan, 250)).dataFiles(List.of())) {
            assertThat(Iterators.getOnlyElement(matches).settled()).isTrue();
            assertThat(matches.countsBySpec().values()).containsExactly(new MatchIterator.Counts(1, 2, 1, 2));
        }
    }

    @Test
    public void testBoundsLeaveOutNanAndNull()
    {
        for (Detail detail : Detail.values()) {
            ModelTable model = table(ColumnKind.DOUBLE);
            model.append(detail, 8.0, Double.NaN);
            model.append(detail, 11.0, 12.0, null);
            assertThat(count(model, where(model, Range::equal, 8.0))).isEqualTo(1);
            assertThat(count(model, where(model, Range::greaterThan, 10.0))).isEqualTo(2);
            assertThat(count(model, Filter.in(model.column("c1"), Domain.notNull(DOUBLE)))).isEqualTo(4);
        }
    }

    @Test
    public void testNegativeZeroEqualsZero()
    {
        for (ModelTable model : List.of(table(ColumnKind.DOUBLE), table(ColumnKind.DOUBLE, "identity"))) {
            model.append(Detail.FULL, -0.0);
            assertThat(count(model, where(model, Range::equal, 0.0))).isEqualTo(1);
            assertThat(count(model, where(model, Range::greaterThanOrEqual, 0.0))).isEqualTo(1);
            assertThat(count(model, where(model, Range::lessThan, 0.0))).isZero();
        }
    }

    @Test
    public void testSummaryCutShortWithoutRoundingUp()
    {
        ModelTable model = table(ColumnKind.TEXT, "identity");
        Slice cut = utf8Slice("warehouse-eu-cen");
        ManifestRef.Counts one = new ManifestRef.Counts(1, 0, 0);
        ManifestRef manifest = new ManifestRef("m", 1, 1, false, new ManifestRef.Inherited(1, 1, 0), one, one, List.of(new ManifestRef.FieldSummary(false, false, cut, cut)));
        SnapshotFiles snapshot = model.scan(Filter.all()).snapshot();
        assertThat(FileFilter.forDataFiles(where(model, Range::equal, "warehouse-eu-central-0042"), snapshot).mayMatch(manifest)).isTrue();
        assertThat(FileFilter.forDataFiles(where(model, Range::equal, "warehouse-us"), snapshot).mayMatch(manifest)).isFalse();
    }

    @Test
    public void testBoundsThatEndInHalfACharacter()
    {
        ModelTable model = table(ColumnKind.TEXT);
        String euros = "€".repeat(10);
        byte[] lower = Arrays.copyOf(euros.getBytes(UTF_8), 16);
        byte[] upper = lower.clone();
        upper[15]++;
        commit(model, List.of(), Map.of(1, euros), new Metrics(1L, null, null, null, null, Map.of(1, ByteBuffer.wrap(lower)), Map.of(1, ByteBuffer.wrap(upper))));
        assertThat(count(model, where(model, Range::equal, euros))).isEqualTo(1);
    }

    @Test
    public void testTimesBefore1970StoredOneTooHigh()
    {
        for (String transform : List.of("hour", "day", "month", "year")) {
            ModelTable model = table(ColumnKind.TIMESTAMP, transform);
            model.append(Detail.NONE, -1_800_000_000L, 1_800_000_000L);
            commit(model, List.of(0), Map.of(1, -1_800_000_000L), new Metrics(1L));
            assertThat(count(model, where(model, Range::lessThan, 0L))).as(transform).isEqualTo(2);
            assertThat(count(model, where(model, Range::greaterThanOrEqual, 0L))).as(transform).isEqualTo(1);
        }
    }

    @Test
    public void testTruncationThatWrapsAround()
    {
        ModelTable model = table(ColumnKind.INT, "truncate[25]");
        model.append(Detail.NONE, Integer.MIN_VALUE, -7);
        model.iceberg().updateSchema().updateColumn("c1", Types.LongType.get()).commit();
        model.append(Detail.NONE, Long.MIN_VALUE, -25L, -26L, 3L);
        assertThat(count(model, where(model, Range::lessThan, 0L))).isEqualTo(5);
        Stream.of(-7L, -25L, -26L).forEach(value -> assertThat(count(model, where(model, Range::equal, value))).isEqualTo(1));

        // The wrapped partition lies inside the summary of a manifest that also has larger ones
        ModelTable merged = table(ColumnKind.INT, "truncate[25]");
        merged.append(Detail.NONE, Integer.MIN_VALUE);
        merged.iceberg().updateSchema().updateColumn("c1", Types.LongType.get()).commit();
        merged.append(Detail.NONE, 6_000_000_000L);
        merged.iceberg().rewriteManifests().clusterBy(_ -> 0).commit();
        assertThat(count(merged, where(merged, Range::lessThan, 0L))).isEqualTo(1);
    }

    @Test
    public void testUuidsOrderedAsSignedNumbers()
    {
        List<UUID> tokens = Stream.of(0x1fL, 0x7aL, 0xc4L).map(first -> new UUID(first << 56, 0)).toList();
        for (ModelTable model : List.of(table(ColumnKind.TOKEN), table(ColumnKind.TOKEN, "identity"), table(ColumnKind.TOKEN, "bucket[4]"))) {
            model.append(Detail.FULL, tokens.toArray());
            tokens.forEach(token -> assertThat(count(model, where(model, Range::equal, token))).isEqualTo(1));
            assertThat(count(model, where(model, Range::greaterThanOrEqual, tokens.getFirst()))).isEqualTo(3);
        }
    }

    @Test
    public void testNegativeAndWideDecimals()
    {
        for (Map.Entry<Types.DecimalType, String> sample : Map.of(Types.DecimalType.of(6, 1), "-12.5", Types.DecimalType.of(38, 38), "0.95").entrySet()) {
            ModelTable model = new ModelTable(2, new Schema(NestedField.optional(1, "c1", sample.getKey())));
            BigDecimal value = new BigDecimal(sample.getValue()).setScale(sample.getKey().scale());
            model.append(Detail.FULL, value);
            assertThat(count(model, where(model, Range::lessThan, value.add(value.ulp())))).isEqualTo(1);
            assertThat(ModelTable.plan(model.scan(where(model, Range::lessThan, value)))).isEmpty();
        }
    }

    @Test
    public void testRequiredFieldOfNullStruct()
    {
        ModelTable model = new ModelTable(2, new Schema(NestedField.optional(1, "geo", Types.StructType.of(NestedField.required(2, "lat", Types.LongType.get())))));
        // The writer counted only the row in which the struct is present
        Metrics metrics = new Metrics(2L, null, Map.of(2, 1L), Map.of(2, 0L), null);
        DataFile file = model.file(new PartitionData(Types.StructType.of()), List.of(new Row(Map.of()), new Row(Map.of(2, 5L))), metrics);
        model.iceberg().newAppend().appendFile(file).commit();
        assertThat(count(model, Filter.in(model.column("geo.lat"), Domain.onlyNull(BIGINT)))).isEqualTo(1);
    }

    @Test
    public void testWidenedIntegers()
    {
        for (ModelTable model : List.of(table(ColumnKind.INT), table(ColumnKind.INT, "identity"), table(ColumnKind.INT, "bucket[4]"))) {
            model.append(Detail.FULL, -4, 9);
            model.iceberg().updateSchema().updateColumn("c1", Types.LongType.get()).commit();
            model.append(Detail.FULL, 6_000_000_000L);
            assertThat(count(model, where(model, Range::lessThan, 5_000_000_000L))).isEqualTo(2);
            assertThat(count(model, where(model, Range::equal, -4L))).isEqualTo(1);
            assertThat(ModelTable.plan(model.scan(where(model, Range::greaterThan, 9L)))).hasSize(1);
        }
    }

    private static ModelTable table(ColumnKind kind, String... transforms)
    {
        ModelTable model = new ModelTable(3, List.of(kind));
        Arrays.stream(transforms).forEach(transform -> model.partitionBy("c1", transform));
        return model;
    }

    /// One row, in whatever partition and with whatever metrics another writer gave it.
    private static void commit(ModelTable model, List<Object> partitionValues, Map<Integer, Object> row, Metrics metrics)
    {
        PartitionData partition = new PartitionData(model.iceberg().spec().partitionType());
        IntStream.range(0, partitionValues.size()).forEach(index -> partition.set(index, partitionValues.get(index)));
        model.iceberg().newAppend().appendFile(model.file(partition, List.of(new Row(row)), metrics)).commit();
    }

    private static Filter<Column> where(ModelTable model, BiFunction<Type, Object, Range> comparison, Object value)
    {
        Column column = model.column("c1");
        return Filter.in(column, Domain.create(ValueSet.ofRanges(comparison.apply(column.type(), Values.fromIceberg(column.type(), value))), false));
    }

    private static long count(ModelTable model, Filter<Column> filter)
    {
        return ModelTable.plan(model.scan(filter)).stream().flatMap(file -> model.read(file, filter)).count();
    }
}
