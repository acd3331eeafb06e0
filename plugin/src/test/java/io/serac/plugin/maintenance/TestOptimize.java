package io.serac.plugin.maintenance;

import io.serac.plugin.read.ForeignTable;
import io.trino.Session;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.testng.annotations.Test;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.maintenance.Meanwhile.meanwhile;
import static io.serac.plugin.maintenance.Upkeep.execute;
import static io.serac.plugin.maintenance.Upkeep.filesIn;
import static io.serac.plugin.maintenance.Upkeep.folder;
import static io.serac.plugin.maintenance.Upkeep.rows;
import static io.serac.plugin.maintenance.Upkeep.run;
import static io.serac.plugin.maintenance.Upkeep.table;
import static io.serac.plugin.read.ForeignTable.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

public class TestOptimize
{
    private static final String REWRITTEN = "rewritten_data_files_count";

    @Test
    public void testWhereChoosesFilesAndKeepsTheirRows()
    {
        run("CREATE TABLE opt_where WITH (partitioning = ARRAY['p']) AS SELECT k, k % 2 AS p FROM UNNEST(sequence(1, 20)) t(k)",
                "INSERT INTO opt_where SELECT k, k % 2 FROM UNNEST(sequence(11, 30)) t(k)",
                "DELETE FROM opt_where WHERE k IN (1, 2)");
        Map<String, Long> files = Map.of(
                "k = 15", 4L,
                "k = 25 AND p = 1", 1L,
                "p * 7 = 7", 2L,
                "k % 5 = 0", 4L,
                "\"$file_modified_time\" < TIMESTAMP '2001-01-01 00:00 UTC'", 0L,
                "\"$file_modified_time\" > TIMESTAMP '2001-01-01 00:00 UTC'", 4L);
        files.forEach((where, count) -> assertThat(execute("opt_where", "optimize(rewrite_all => true, dry_run => true) WHERE " + where)).as(where).containsEntry(REWRITTEN, count));
        assertThat(rows("SELECT count(*) FROM \"opt_where$snapshots\"")).containsExactly("3");

        assertThat(execute("opt_where", "optimize WHERE k = 15 AND p = 1")).containsEntry(REWRITTEN, 2L).containsEntry("added_data_files_count", 1L).containsEntry("removed_delete_files_count", 1L);
        assertThat(execute("opt_where", "optimize")).containsEntry(REWRITTEN, 2L);
        assertThat(execute("opt_where", "optimize")).containsEntry(REWRITTEN, 0L);
        assertThat(lake().rows(lake().bundled(), "SELECT count(*), sum(k) FROM opt_where")).containsExactly(List.of(38L, 617L));
    }

    @Test
    public void testDeletesOfAllKindsAreFoldedIn()
    {
        ForeignTable table = TestCleanup.foreignTable("opt_deletes");
        DataFile first = table.append(row(1L), row(2L), row(3L));
        DataFile second = table.append(row(11L), row(12L), row(13L));
        table.commit(table.positionDeletes(List.of(first, second), 0));
        table.deleteKeys(first, "k", 2L, 12L);

        assertThat(execute("opt_deletes", "optimize WHERE k = 3")).containsEntry(REWRITTEN, 1L).containsEntry("removed_delete_files_count", 0L);
        assertThat(rows("SELECT * FROM opt_deletes")).containsExactlyInAnyOrder("3", "13");
        assertThat(execute("opt_deletes", "optimize")).containsEntry("removed_delete_files_count", 2L);
        assertThat(rows("SELECT * FROM opt_deletes")).containsExactlyInAnyOrder("3", "13");
        assertThat(rows("SELECT content FROM \"opt_deletes$files\"")).containsExactly("0");
    }

    @Test
    public void testLineageSurvivesAndDroppedColumnDoesNot()
    {
        run("CREATE TABLE opt_lineage WITH (format_version = 3) AS SELECT k, 'x' AS gone, 0 AS v FROM UNNEST(sequence(1, 9)) t(k)",
                "INSERT INTO opt_lineage VALUES (10, 'y', 0)",
                "UPDATE opt_lineage SET v = 1 WHERE k = 4",
                "ALTER TABLE opt_lineage DROP COLUMN gone");
        String query = "SELECT k, v, \"$row_id\", \"$last_updated_sequence_number\" FROM opt_lineage ORDER BY k";
        List<List<Object>> before = lake().rows(query);
        for (String call : List.of("optimize", "optimize(sort_order => 'zorder(v, k)')", "optimize(rewrite_all => true)")) {
            assertThat(execute("opt_lineage", call)).containsEntry("added_data_files_count", 1L);
            assertThat(lake().rows(query)).isEqualTo(before);
        }
        assertThat(lake().rows(lake().bundled(), query)).isEqualTo(before);
        assertThat(rows("SELECT element_at(column_sizes, 2) FROM \"opt_lineage$files\"")).containsExactly("null");
    }

    /// The rows are many times the buffer, so both kinds of sort spill.
    @Test
    public void testSortLeavesDisjointRangesAcrossSpecs()
    {
        Session small = Upkeep.catalog("opt_small", Map.of("serac.write-buffer-size", "1MB"));
        run("CREATE TABLE opt_sort AS SELECT orderkey, partkey, linestatus, comment FROM tpch.tiny.lineitem",
                "ALTER TABLE opt_sort SET PROPERTIES partitioning = ARRAY['linestatus']",
                "INSERT INTO opt_sort SELECT * FROM opt_sort");
        String checksum = "SELECT count(*), to_hex(checksum((orderkey, partkey, linestatus, comment))) FROM opt_sort";
        List<String> before = rows(checksum);

        lake().rows(small, "ALTER TABLE opt_sort EXECUTE optimize(sort_order => 'partkey DESC, truncate(comment, 2)', target_file_size => '100kB')");
        assertThat(rows("""
                SELECT count(*) > 8, count_if(low < previous)
                FROM (SELECT low, lag(high) OVER (PARTITION BY linestatus ORDER BY low, high) AS previous
                      FROM (SELECT linestatus, min(partkey) AS low, max(partkey) AS high FROM opt_sort GROUP BY "$path", linestatus))""")).containsExactly("true|0");
        assertThat(rows("SELECT DISTINCT spec_id FROM \"opt_sort$files\"")).containsExactly("1");

        lake().rows(small, "ALTER TABLE opt_sort EXECUTE optimize(sort_order => 'ZORDER(orderkey, partkey)', target_file_size => '30kB')");
        assertThat(rows("""
                SELECT avg(orders) < 60000 * 0.5, avg(parts) < 2000 * 0.5
                FROM (SELECT max(orderkey) - min(orderkey) AS orders, max(partkey) - min(partkey) AS parts FROM opt_sort GROUP BY "$path")""")).containsExactly("true|true");
        assertThat(rows(checksum)).isEqualTo(before);
    }

    @Test
    public void testDeletedRowsNeverReturn()
    {
        for (int version = 1; version <= 3; version++) {
            String name = "opt_race_" + version;
            run("CREATE TABLE %s WITH (format_version = %s, partitioning = ARRAY['p']) AS SELECT * FROM (VALUES (1, 0), (2, 0), (3, 0), (4, 1)) t(k, p)".formatted(name, version),
                    "INSERT INTO %s VALUES (5, 0), (6, 0), (7, 1), (8, 1)".formatted(name));
            String deleteOne = meanwhile("'binpack'", () -> run("DELETE FROM %s WHERE k = 1".formatted(name)));
            assertThatThrownBy(() -> execute(name, "optimize(strategy => %s)".formatted(deleteOne))).hasMessageContaining("retry");
            assertThat(filesIn(folder(name))).noneMatch(file -> file.toString().contains("-asof"));

            String deleteTwo = meanwhile("'binpack'", () -> run("DELETE FROM %s WHERE k = 2".formatted(name), "INSERT INTO %s VALUES (9, 1)".formatted(name)));
            assertThat(execute(name, "optimize(strategy => %s, partial_progress => true)".formatted(deleteTwo))).containsEntry(REWRITTEN, 2L).containsEntry("failed_data_files_count", 2L);
            assertThat(filesIn(folder(name))).filteredOn(file -> file.toString().contains("-asof")).hasSize(1);

            String compact = meanwhile("'3'", () -> execute(name, "optimize"));
            assertThatThrownBy(() -> run("DELETE FROM %s WHERE k = CAST(%s AS integer)".formatted(name, compact))).hasMessageContaining("retry");
            assertThat(rows("SELECT sum(k), count(*) FROM " + name)).containsExactly("42|7");
        }
    }

    @Test
    public void testConcurrentEqualityDeleteHolds()
    {
        ForeignTable table = TestCleanup.foreignTable("opt_race_keys");
        DataFile file = table.append(row(1L), row(2L));
        table.append(row(3L));
        String delete = meanwhile("'binpack'", () -> {
            table.deleteKeys(file, "k", 3L);
            table.append(row(4L));
        });
        assertThatThrownBy(() -> execute("opt_race_keys", "optimize(strategy => %s)".formatted(delete))).hasMessageContaining("retry");
        assertThat(rows("SELECT * FROM opt_race_keys")).containsExactlyInAnyOrder("1", "2", "4");
    }

    @Test
    public void testConcurrentUpsertsDoNotConflict()
    {
        ForeignTable table = TestCleanup.foreignTable("opt_race_upserts");
        DataFile file = table.append(row(1L), row(2L));
        table.append(row(3L), row(4L));
        table.deleteKeys(file, "k", 4L);
        String upserts = meanwhile("'binpack'", () -> Stream.of(2L, 3L).forEach(key -> table.table().newRowDelta()
                .addDeletes(table.equalityDeletes(file, table.table().schema(), List.of(1), List.of(row(key))))
                .addRows(table.write(List.of(row(key), row(10 * key))).getFirst())
                .commit()));
        assertThat(execute("opt_race_upserts", "optimize(strategy => %s)".formatted(upserts))).containsEntry(REWRITTEN, 2L).containsEntry("removed_delete_files_count", 1L);
        assertThat(rows("SELECT * FROM opt_race_upserts")).containsExactlyInAnyOrder("1", "2", "3", "20", "30");

        String delete = meanwhile("'binpack'", () -> table.deleteKeys(file, "k", 1L, 20L));
        assertThat(execute("opt_race_upserts", "optimize(strategy => %s)".formatted(delete))).containsEntry(REWRITTEN, 3L);
        run("INSERT INTO opt_race_upserts VALUES 1");
        assertThat(rows("SELECT * FROM opt_race_upserts")).containsExactlyInAnyOrder("1", "2", "3", "30");
        assertThat(lake().rows(lake().bundled(), "SELECT sum(k) FROM opt_race_upserts")).containsExactly(List.of(36L));
    }

    @Test
    public void testEqualityDeleteOfAnOlderSpecConflicts()
    {
        run("CREATE TABLE opt_race_specs (k bigint, p bigint) WITH (partitioning = ARRAY['p'])");
        ForeignTable table = new ForeignTable("opt_race_specs", table("opt_race_specs"));
        DataFile file = table.append(row(1L, 1L), row(2L, 1L));
        run("ALTER TABLE opt_race_specs SET PROPERTIES partitioning = ARRAY[]");
        String delete = meanwhile("'binpack'", () -> table.deleteKeys(file, "k", 1L));
        assertThatThrownBy(() -> execute("opt_race_specs", "optimize(strategy => %s)".formatted(delete))).hasMessageContaining("retry");
        assertThat(rows("SELECT k FROM opt_race_specs")).containsExactly("2");
    }

    /// Format version 1 leaves a void field for each dropped one.
    @Test
    public void testFormerPartitionFieldsAndColumns()
    {
        for (int version = 1; version <= 3; version++) {
            String name = "opt_former_" + version;
            run("CREATE TABLE %s WITH (format_version = %s, partitioning = ARRAY['p', 'day(d)']) AS SELECT k, 'a' AS p, DATE '2026-01-01' AS d FROM (VALUES 1, 2) t(k)".formatted(name, version),
                    "INSERT INTO %s VALUES (3, 'b', NULL)".formatted(name),
                    "ALTER TABLE %s SET PROPERTIES partitioning = ARRAY[]".formatted(name),
                    "INSERT INTO %s VALUES (4, 'c', NULL), (5, 'c', NULL)".formatted(name),
                    "DELETE FROM %s WHERE k = 5".formatted(name));
            if (version > 1) {
                run("ALTER TABLE %s DROP COLUMN p".formatted(name), "ALTER TABLE %s DROP COLUMN d".formatted(name));
            }
            execute(name, "expire_snapshots('0s', 1, true)");
            execute(name, "optimize_manifests");
            run("DELETE FROM %s WHERE k = 1".formatted(name));
            assertThat(execute(name, "optimize")).containsEntry(REWRITTEN, 3L);
            assertThat(rows("SELECT k FROM " + name)).containsExactlyInAnyOrder("2", "3", "4");
        }
    }

    @Test
    public void testColumnOutlivesDeletesOfItsPartitions()
    {
        run("CREATE TABLE opt_scoped (k bigint, p bigint) WITH (partitioning = ARRAY['p'])");
        ForeignTable table = new ForeignTable("opt_scoped", table("opt_scoped"));
        table.deleteKeys(table.append(row(1L, 1L), row(2L, 1L), row(1L, 2L)), "k", 1L);
        run("ALTER TABLE opt_scoped SET PROPERTIES partitioning = ARRAY[]");
        assertThatThrownBy(() -> run("ALTER TABLE opt_scoped DROP COLUMN p")).hasMessageContaining("run optimize first");
        run("ALTER TABLE opt_scoped EXECUTE optimize", "ALTER TABLE opt_scoped DROP COLUMN p");
        assertThat(rows("SELECT * FROM opt_scoped")).containsExactlyInAnyOrder("1", "2");
    }

    @Test
    public void testMistakes()
    {
        run("CREATE TABLE opt_mistakes (k integer, a array(integer))");
        Map.of("strategy => 'bogus'", "bogus",
                        "strategy => 'sort'", "no sort order",
                        "strategy => 'binpack', sort_order => 'k'", "needs the strategy sort",
                        "sort_order => 'k, nowhere'", "nowhere",
                        "sort_order => 'zorder(k, a)'", "primitive",
                        "target_file_size => '0B'", "positive")
                .forEach((arguments, message) -> assertThatThrownBy(() -> execute("opt_mistakes", "optimize(%s)".formatted(arguments))).hasMessageContaining(message));
    }

    @Test
    public void testManifestsAreClusteredByPartition()
    {
        String rows = "SELECT k AS p FROM UNNEST(sequence(1, 60)) t(k)";
        run("CREATE TABLE opt_manifests WITH (partitioning = ARRAY['p']) AS " + rows, "INSERT INTO opt_manifests " + rows, "INSERT INTO opt_manifests " + rows);
        Table table = table("opt_manifests");
        long bytes = table.currentSnapshot().allManifests(table.io()).stream().mapToLong(ManifestFile::length).sum();
        table.updateProperties().set(TableProperties.MANIFEST_TARGET_SIZE_BYTES, Long.toString(bytes * 3 / 4)).commit();

        assertThat(execute("opt_manifests", "rewrite_manifests(dry_run => true)")).isEqualTo(execute("opt_manifests", "optimize_manifests")).containsEntry("rewritten_manifests_count", 3L);
        assertThat(rows("SELECT partition_summaries[1].lower_bound, partition_summaries[1].upper_bound FROM \"opt_manifests$manifests\"")).containsExactlyInAnyOrder("1|30", "31|60");
    }
}
