package io.serac.plugin.inspect;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.serac.plugin.LocalFileIo;
import io.trino.testing.MaterializedResult;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

import static io.serac.plugin.TestingLake.lake;
import static java.util.Locale.ENGLISH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

public class TestMetadataTables
{
    private static final List<String> SHARED_WITH_BUNDLED = List.of(
            "snapshots", "history", "refs", "metadata_log_entries", "properties", "manifests", "all_manifests", "files", "entries", "all_entries");
    private static final List<String> OTHERS = List.of("partitions", "specs", "data_files", "delete_files", "all_files", "all_data_files", "all_delete_files");

    @DataProvider
    public Object[][] formatVersions()
    {
        return new Object[][] {{1}, {2}, {3}};
    }

    @Test(dataProvider = "formatVersions")
    public void testSameAsBundledConnector(int version)
    {
        String table = "inspect_types_" + version;
        String rows = """
                SELECT n, CAST(n AS integer) AS "small one", n % 2 = 0 AS flag, nullif(n, 3) / 4e0 AS ratio, CAST(n AS real) AS single,
                    CAST(n - 5.25 AS decimal(9, 2)) AS price, CAST(n AS decimal(30, 3)) AS wide, DATE '1969-12-28' + n * INTERVAL '1' DAY AS day,
                    TIME '01:02:03.456789' AS clock, TIMESTAMP '2026-03-01 10:00:00.123456' + n * INTERVAL '9' HOUR AS at,
                    TIMESTAMP '2026-03-01 10:00:00.123456 UTC' AS zoned, 'a rather long name, é ' || CAST(n AS varchar) AS name, X'00ff' AS bytes,
                    UUID 'c4000000-0000-0000-0000-000000000001' AS token, CAST(ROW(n, ARRAY['x']) AS ROW(a bigint, b array(varchar))) AS nested,
                    MAP(ARRAY[1], ARRAY[n]) AS pairs, CAST(NULL AS date) AS nothing
                FROM UNNEST(sequence(1, 8)) t(n)""";
        bundled("CREATE TABLE %s WITH (format_version = %s, partitioning = ARRAY['flag', 'day(at)'], sorted_by = ARRAY['n DESC']) AS %s".formatted(table, version, rows));
        bundled("INSERT INTO %s %s".formatted(table, rows));
        assertSameAsBundled(table + "$partitions");
        if (version > 1) {
            bundled("ALTER TABLE %s SET PROPERTIES partitioning = ARRAY['flag', 'bucket(n, 2)', 'truncate(name, 3)', 'price', 'token', 'nothing']".formatted(table));
            bundled("INSERT INTO %s %s".formatted(table, rows));
            assertSameAsBundled(table + "$partitions");
            bundled("DELETE FROM %s WHERE n = 2".formatted(table));
        }
        bundled("DELETE FROM %s WHERE flag = false".formatted(table));
        Table iceberg = load(table);
        iceberg.manageSnapshots().createTag("kept", iceberg.currentSnapshot().snapshotId()).setMaxRefAgeMs("kept", 1 << 30).commit();
        SHARED_WITH_BUNDLED.forEach(suffix -> assertSameAsBundled(table + "$" + suffix));

        for (String prefix : List.of("", "all_")) {
            for (Map.Entry<String, String> kind : Map.of("files", "true", "data_files", "data_file.content = 0", "delete_files", "data_file.content <> 0").entrySet()) {
                assertThat(lake().rows("SELECT file_path FROM \"%s$%s%s\"".formatted(table, prefix, kind.getKey()))).containsExactlyInAnyOrderElementsOf(lake().rows(
                        lake().bundled(),
                        "SELECT data_file.file_path FROM \"%s$%sentries\" WHERE status <> 2 AND %s".formatted(table, prefix, kind.getValue())));
            }
        }
        assertThat(lake().rows("SELECT sum(record_count), sum(file_count) FROM \"%s$partitions\"".formatted(table)))
                .isEqualTo(lake().rows("SELECT sum(record_count), count(*) FROM \"%s$data_files\"".formatted(table)));
    }

    @Test
    public void testVariantHasOnlyCounts()
    {
        bundled("CREATE TABLE inspect_variant WITH (format_version = 3) AS SELECT 1 AS k, CAST(7 AS variant) AS v");
        assertAllReadable("inspect_variant");
        assertSameAsBundled("inspect_variant$files");
    }

    @Test
    public void testTableWithoutSnapshots()
    {
        create("inspect_empty", new Schema(Types.NestedField.optional(1, "k", Types.LongType.get())), 2);
        for (String suffix : Iterables.concat(SHARED_WITH_BUNDLED, OTHERS)) {
            boolean expected = Set.of("metadata_log_entries", "properties", "specs").contains(suffix);
            assertThat(!lake().rows("SELECT * FROM \"Inspect_Empty$%s\"".formatted(suffix.toUpperCase(ENGLISH))).isEmpty()).as(suffix).isEqualTo(expected);
        }
        assertThatThrownBy(() -> lake().rows("SELECT * FROM \"inspect_empty$nothing\"")).hasMessageContaining("does not exist");
        assertThatThrownBy(() -> lake().rows("SELECT * FROM \"inspect_absent$files\"")).hasMessageContaining("inspect_absent$files");
        assertThatThrownBy(() -> lake().rows("SELECT * FROM \"$files\"")).hasMessageContaining("does not exist");
        assertThat(lake().rows("SELECT table_name FROM system.iceberg_tables WHERE table_schema = 'db'")).contains(List.of("inspect_empty"));
    }

    @Test
    public void testDroppedPartitionFieldKeepsItsType()
    {
        bundled("CREATE TABLE inspect_void WITH (format_version = 1, partitioning = ARRAY['bucket(k, 1)']) AS SELECT 'a' AS k");
        load("inspect_void").updateSpec().removeField("k_bucket").commit();
        bundled("INSERT INTO inspect_void VALUES 'b'");
        assertAllReadable("inspect_void");
        assertThat(text("SELECT partition.k_bucket, data.k.min FROM \"inspect_void$partitions\" ORDER BY 2")).isEqualTo("[[0, a], [null, b]]");
        assertThat(text("SELECT spec_id, partitioning, is_current, file_count FROM \"inspect_void$specs\" ORDER BY 1")).isEqualTo("[[0, [bucket(k, 1)], false, 1], [1, [], true, 1]]");
    }

    @Test
    public void testOneNameForTwoPartitionFields()
    {
        Table table = create("inspect_twins", new Schema(Types.NestedField.optional(1, "code", Types.StringType.get())), 2);
        table.updateSpec().addField("part", Expressions.truncate("code", 2)).commit();
        bundled("INSERT INTO inspect_twins VALUES 'north'");
        table.refresh();
        table.updateSpec().removeField("part").commit();
        table.updateSpec().addField("part", Expressions.truncate("code", 4)).commit();
        bundled("INSERT INTO inspect_twins VALUES 'norway'");
        assertAllReadable("inspect_twins");
        assertThat(text("SELECT partition.part_1000, partition.part FROM \"inspect_twins$files\" ORDER BY 1")).isEqualTo("[[no, null], [null, norw]]");
    }

    @Test
    public void testWidenedAndDroppedColumns()
    {
        bundled("""
                CREATE TABLE inspect_evolved WITH (partitioning = ARRAY['n', 'region']) AS
                SELECT -4 AS n, 'eu' AS region, REAL '0.5' AS x, CAST(-1.25 AS decimal(8, 2)) AS d""");
        Table table = load("inspect_evolved");
        table.updateSpec().removeField("region").commit();
        table.updateSchema()
                .updateColumn("n", Types.LongType.get())
                .updateColumn("x", Types.DoubleType.get())
                .updateColumn("d", Types.DecimalType.of(24, 2))
                .commit();
        bundled("INSERT INTO inspect_evolved VALUES (-4, 'us', 7, 9), (6000000000, 'us', 8, 10)");
        table.refresh();
        table.updateSchema().deleteColumn("region").commit();
        assertAllReadable("inspect_evolved");
        assertThat(text("SELECT partition, file_count, data.x.min, data.x.max, data.d.min FROM \"inspect_evolved$partitions\" ORDER BY 1"))
                .isEqualTo("[[[-4], 2, 0.5, 7.0, -1.25], [[6000000000], 1, 8.0, 8.0, 10.00]]");
        assertThat(text("SELECT partitioning FROM \"inspect_evolved$specs\" ORDER BY spec_id")).isEqualTo("[[[n, region]], [[n]]]");
        assertThat(text("SELECT DISTINCT data_file.lower_bounds[2] FROM \"inspect_evolved$entries\" ORDER BY 1")).isEqualTo("[[eu], [us]]");
    }

    @Test
    public void testHistoryFollowsTheSnapshotLog()
    {
        bundled("CREATE TABLE inspect_history AS SELECT 1 AS k");
        long first = load("inspect_history").currentSnapshot().snapshotId();
        bundled("INSERT INTO inspect_history VALUES 2");
        Table table = load("inspect_history");
        long second = table.currentSnapshot().snapshotId();
        table.manageSnapshots().rollbackTo(first).commit();
        table.newAppend().toBranch("side").commit();
        assertThat(lake().rows("SELECT snapshot_id, is_current_ancestor FROM \"inspect_history$history\" ORDER BY made_current_at"))
                .containsExactly(List.of(first, true), List.of(second, false), List.of(first, true));
    }

    @Test
    public void testPartitionsOfWideTable()
    {
        Schema schema = new Schema(IntStream.rangeClosed(1, 2000).mapToObj(id -> Types.NestedField.optional(id, "c" + id, Types.IntegerType.get())).toList());
        Table table = create("inspect_wide", schema, 2);
        for (int file = 0; file < 2; file++) {
            int offset = file;
            Set<Integer> ids = schema.idToName().keySet();
            Map<Integer, ByteBuffer> bounds = Maps.toMap(ids, id -> Conversions.toByteBuffer(Types.IntegerType.get(), id + offset));
            Metrics metrics = new Metrics(5L, null, Maps.toMap(ids, _ -> 5L), Maps.toMap(ids, _ -> 1L), null, bounds, bounds);
            table.newAppend().appendFile(DataFiles.builder(table.spec()).withPath(table.location() + "/" + file + ".parquet").withFileSizeInBytes(10).withMetrics(metrics).build()).commit();
        }
        assertThat(text("SELECT record_count, total_size, data.c1, data.c2000 FROM \"inspect_wide$partitions\"")).isEqualTo("[[10, 20, [1, 2, 2, null], [2000, 2001, 2, null]]]");
        assertThat(lake().rows("SELECT * FROM \"inspect_wide$partitions\"")).hasSize(1);
    }

    @Test
    public void testMovedTable()
            throws IOException
    {
        bundled("CREATE TABLE inspect_unmoved WITH (partitioning = ARRAY['k']) AS SELECT 1 AS k");
        Path moved = lake().root().resolve("inspect_moved");
        Path original = LocalFileIo.path(load("inspect_unmoved").location());
        lake().iceberg().dropTable(TableIdentifier.of("db", "inspect_unmoved"), false);
        Files.move(original, moved);
        lake().rows("CALL system.register_table('db', 'inspect_moved', 'file://%s')".formatted(moved));
        assertAllReadable("inspect_moved");
        assertThat(lake().value("SELECT value FROM \"inspect_moved$properties\" WHERE key = 'location'")).isEqualTo("file://" + moved);
    }

    private static void assertSameAsBundled(String table)
    {
        String sql = "SELECT * FROM \"%s\"".formatted(table);
        MaterializedResult actual = lake().runner().execute(sql);
        MaterializedResult expected = lake().runner().execute(lake().bundled(), sql);
        assertThat(actual.getColumnNames()).as(table).isEqualTo(expected.getColumnNames());
        assertThat(actual.getTypes()).as(table).isEqualTo(expected.getTypes());
        assertThat(actual.getMaterializedRows()).as(table).isNotEmpty().containsExactlyInAnyOrderElementsOf(expected.getMaterializedRows());
    }

    private static void assertAllReadable(String table)
    {
        for (String suffix : Iterables.concat(SHARED_WITH_BUNDLED, OTHERS)) {
            assertThat(lake().rows("SELECT * FROM \"%s$%s\"".formatted(table, suffix)).isEmpty()).as(suffix).isEqualTo(suffix.endsWith("delete_files"));
        }
    }

    private static String text(String sql)
    {
        return lake().rows(sql).toString();
    }

    private static void bundled(String sql)
    {
        lake().rows(lake().bundled(), sql);
    }

    private static Table create(String name, Schema schema, int version)
    {
        return lake().iceberg().buildTable(TableIdentifier.of("db", name), schema).withProperty(TableProperties.FORMAT_VERSION, Integer.toString(version)).create();
    }

    private static Table load(String name)
    {
        return lake().iceberg().loadTable(TableIdentifier.of("db", name));
    }
}
