package io.serac.plugin.read;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.serac.plugin.LocalFileIo;
import io.serac.plugin.ddl.Statements;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.JsonUtil;
import org.testng.annotations.Test;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.ddl.Statements.lines;
import static io.serac.plugin.ddl.Statements.run;
import static io.serac.plugin.read.ForeignTable.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

/// Metadata that other writers leave incomplete, outdated or wrong, and that must not change an answer.
public class TestForeignMetadata
{
    private static final Types.NestedField KEY = optional(1, "k", Types.IntegerType.get());

    @Test
    public void testBoundsWithoutNanCount()
    {
        ForeignTable table = ForeignTable.create("uncounted_nan", 2, optional(1, "x", Types.DoubleType.get()));
        DataFile file = table.write(List.of(row(8.0), row(Double.NaN))).getFirst();
        append(table, file, new Metrics(2L, null, file.valueCounts(), file.nullValueCounts(), null, file.lowerBounds(), file.upperBounds()));
        assertThat(table.column("SELECT x FROM %s WHERE x <> 8")).containsExactly(Double.NaN);
        assertThat(table.column("SELECT x FROM %s WHERE is_nan(x)")).containsExactly(Double.NaN);
        assertThat(table.column("SELECT count(*) FROM %s WHERE x = 8")).containsExactly(1L);
        assertThat(lake().value("DELETE FROM uncounted_nan WHERE x = 8")).isEqualTo(1L);
    }

    @Test
    public void testBoundsWithoutNullCount()
    {
        ForeignTable table = ForeignTable.create("uncounted_null", 2, KEY);
        DataFile file = table.write(List.of(row(11), row(12), row((Object) null))).getFirst();
        append(table, file, new Metrics(3L, null, file.valueCounts(), null, null, file.lowerBounds(), file.upperBounds()));
        assertThat(lake().value("DELETE FROM uncounted_null WHERE k > 10")).isEqualTo(2L);
        assertThat(lines("SELECT k FROM uncounted_null")).containsExactly("null");
    }

    @Test
    public void testNegativeZeroInPartitionAndBloomFilter()
    {
        Schema schema = new Schema(optional(1, "x", Types.DoubleType.get()));
        ForeignTable partitioned = ForeignTable.create("zero_partition", schema, PartitionSpec.builderFor(schema).identity("x").build(), 2);
        partitioned.append(row(-0.0));
        ForeignTable filtered = ForeignTable.create("zero_bloom", schema, PartitionSpec.unpartitioned(), 2);
        filtered.table().updateProperties().set("write.parquet.bloom-filter-enabled.column.x", "true").commit();
        // Distinct values, since a chunk with a dictionary gets no filter
        filtered.append(IntStream.range(-1000, 1000).mapToObj(value -> row(value * -1.0)).toList());
        for (ForeignTable table : List.of(partitioned, filtered)) {
            assertThat(table.column("SELECT x FROM %s WHERE x = 0")).containsExactly(-0.0);
            assertThat(table.column("SELECT x FROM %s WHERE x >= 0 AND x < 1")).containsExactly(-0.0);
            assertThat(table.column("SELECT x FROM %s WHERE x < 0 AND x > -1")).isEmpty();
        }
    }

    @Test
    public void testPartitionBeyondAnyCalendar()
    {
        Schema schema = new Schema(optional(1, "ts", Types.TimestampType.withoutZone()));
        ForeignTable table = ForeignTable.create("absurd_year", schema, PartitionSpec.builderFor(schema).year("ts").build(), 2);
        DataFile file = table.write(List.of(row(LocalDateTime.of(2024, 5, 1, 0, 0)))).getFirst();
        StructLike partition = ForeignTable.record(table.table().spec().partitionType(), List.of(Integer.MAX_VALUE));
        table.table().newAppend().appendFile(DataFiles.builder(table.table().spec()).copy(file).withPartition(partition).build()).commit();
        assertThat(table.column("SELECT year(ts) FROM %s")).containsExactly(2024L);
    }

    @Test
    public void testUuidsInSignedOrder()
    {
        List<UUID> tokens = Stream.of(0x1fL, 0x7aL, 0xc4L).map(first -> new UUID(first << 56, 1)).toList();
        Schema schema = new Schema(optional(1, "u", Types.UUIDType.get()));
        List<PartitionSpec> specs = List.of(PartitionSpec.unpartitioned(), PartitionSpec.builderFor(schema).bucket("u", 4).build(), PartitionSpec.builderFor(schema).identity("u").build());
        for (PartitionSpec spec : specs) {
            ForeignTable table = ForeignTable.create("signed_uuids" + specs.indexOf(spec), schema, spec, 2);
            table.append(tokens.stream().map(token -> row(token)).toList());
            tokens.forEach(token -> assertThat(table.column("SELECT count(*) FROM %s WHERE u = UUID '" + token + "'")).containsExactly(1L));
            assertThat(table.column("SELECT count(*) FROM %s WHERE u >= UUID '" + tokens.getFirst() + "'")).containsExactly(3L);
        }
    }

    @Test
    public void testBoundsAndPartitionsOfNarrowerTypes()
    {
        Schema schema = new Schema(KEY, optional(2, "d", Types.DecimalType.of(8, 2)));
        List<PartitionSpec> specs = List.of(
                PartitionSpec.unpartitioned(),
                PartitionSpec.builderFor(schema).identity("k").identity("d").build(),
                PartitionSpec.builderFor(schema).bucket("k", 4).bucket("d", 4).build());
        for (PartitionSpec spec : specs) {
            ForeignTable table = ForeignTable.create("narrow_bounds" + specs.indexOf(spec), schema, spec, 2);
            table.append(row(-4, new BigDecimal("-1.25")), row(9, new BigDecimal("9.00")));
            table.table().updateSchema().updateColumn("k", Types.LongType.get()).updateColumn("d", Types.DecimalType.of(24, 2)).commit();
            run("INSERT INTO %s VALUES (6000000000, 1000000000000000000000.00)".formatted(table.name()));
            assertThat(table.column("SELECT k FROM %s WHERE k < 5000000000")).containsExactly(-4L, 9L);
            assertThat(table.column("SELECT k FROM %s WHERE k = -4")).containsExactly(-4L);
            assertThat(table.column("SELECT k FROM %s WHERE d = -1.25")).containsExactly(-4L);
            assertThat(table.column("SELECT k FROM %s WHERE d < 100000000000000000000.00")).containsExactly(-4L, 9L);
            assertThat(lines("SHOW STATS FOR " + table.name()).getFirst()).endsWith("|-4|6000000000");
        }
    }

    @Test
    public void testOneNameForTwoTransforms()
    {
        ForeignTable table = ForeignTable.create("twin_fields", 2, optional(1, "code", Types.StringType.get()));
        table.table().updateSpec().addField("part", Expressions.truncate("code", 2)).commit();
        table.append(row("north"));
        table.table().updateSpec().removeField("part").commit();
        table.table().updateSpec().addField("part", Expressions.truncate("code", 4)).commit();
        table.append(row("norway"));
        Stream.of("north", "norway").forEach(code -> assertThat(table.column("SELECT code FROM %s WHERE code = '" + code + "'")).containsExactly(code));
    }

    @Test
    public void testInsertAfterPartitionSourceIsDroppedInVersionOne()
    {
        run("CREATE TABLE void_source WITH (format_version = 1, partitioning = ARRAY['truncate(region, 2)']) AS SELECT * FROM (VALUES (1, 'north'), (2, 'south')) t(k, region)",
                "ALTER TABLE void_source SET PROPERTIES partitioning = ARRAY['bucket(k, 3)']",
                "ALTER TABLE void_source DROP COLUMN region",
                "INSERT INTO void_source VALUES 3",
                "ALTER TABLE void_source ADD COLUMN region varchar",
                "INSERT INTO void_source VALUES (4, 'west')");
        assertThat(lines("SELECT * FROM void_source")).containsExactlyInAnyOrder("1|null", "2|null", "3|null", "4|west");
    }

    @Test
    public void testSummaryTotalsWrongOrAbsent()
            throws IOException
    {
        ForeignTable table = ForeignTable.create("false_totals", 2, KEY);
        DataFile file = table.append(IntStream.range(0, 20).mapToObj(key -> row(key)).toList()).getFirst();
        table.commit(table.positionDeletes(List.of(file), 0, 5, 19));
        register(table, "totals_wrong", metadata -> metadata.findParents("total-records").forEach(summary ->
                ((ObjectNode) summary).put("total-records", "0").put("total-position-deletes", "0").put("total-delete-files", "0").put("total-data-files", "0")));
        register(table, "totals_absent", metadata -> metadata.findValues("summary").forEach(summary -> ((ObjectNode) summary).retain("operation")));
        for (String name : List.of("totals_wrong", "totals_absent")) {
            assertThat(lines("SELECT count(*), min(k), max(k) FROM " + name)).containsExactly("17|1|18");
            assertThat(lines("SELECT k FROM " + name)).hasSize(17);
        }
    }

    /// Writers' clocks differ, so the log's times may go back a little.
    @Test
    public void testSnapshotLogOutOfOrder()
            throws IOException
    {
        ForeignTable table = ForeignTable.create("skewed_clocks", 2, KEY);
        IntStream.range(0, 3).forEach(key -> table.append(row(key)));
        long start = table.table().history().getFirst().timestampMillis() - 1000;
        int[] times = {0, 200, 100};
        register(table, "skewed_log", metadata -> IntStream.range(0, 3).forEach(entry -> ((ObjectNode) metadata.get("snapshot-log").get(entry)).put("timestamp-ms", start + times[entry])));
        Map.of(50, "1", 150, "3", 250, "2").forEach((time, count) ->
                assertThat(lines("SELECT count(*) FROM skewed_log FOR TIMESTAMP AS OF from_iso8601_timestamp('%s')".formatted(Instant.ofEpochMilli(start + time)))).containsExactly(count));
    }

    private static void append(ForeignTable table, DataFile file, Metrics metrics)
    {
        table.table().newAppend().appendFile(DataFiles.builder(table.table().spec()).copy(file).withMetrics(metrics).build()).commit();
    }

    /// Registers an edited copy of the table's metadata file.
    private static void register(ForeignTable table, String name, Consumer<ObjectNode> edit)
            throws IOException
    {
        ObjectNode metadata = (ObjectNode) JsonUtil.mapper().readTree(TableMetadataParser.toJson(((HasTableOperations) table.table()).operations().current()));
        edit.accept(metadata);
        String location = "%s/metadata/00009-%s.metadata.json".formatted(table.table().location(), UUID.randomUUID());
        Files.writeString(LocalFileIo.path(location), metadata.toString());
        Statements.iceberg().registerTable(TableIdentifier.of("db", name), location);
    }
}
