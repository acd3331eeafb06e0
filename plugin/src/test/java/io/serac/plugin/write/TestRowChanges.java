package io.serac.plugin.write;

import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.util.List;
import java.util.stream.IntStream;

import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.write.Readers.assertQuery;
import static io.serac.plugin.write.Readers.assertTable;
import static io.serac.plugin.write.Readers.count;
import static io.serac.plugin.write.Readers.rows;
import static io.serac.plugin.write.Readers.run;
import static io.serac.plugin.write.Readers.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

public class TestRowChanges
{
    private static final String COPY_ON_WRITE = ", extra_properties = MAP(ARRAY['write.delete.mode', 'write.update.mode', 'write.merge.mode'], repeat('copy-on-write', 3))";

    @DataProvider
    public static Object[][] modes()
    {
        return new Object[][] {
                {"v1", "format_version = 1", true},
                {"v2", "format_version = 2", false},
                {"v3", "format_version = 3", false},
                {"v2_copied", "format_version = 2" + COPY_ON_WRITE, true},
                {"v3_copied", "format_version = 3" + COPY_ON_WRITE, true},
        };
    }

    @Test(dataProvider = "modes")
    public void changesRowsAcrossSpecs(String mode, String properties, boolean copyOnWrite)
    {
        String name = "across_" + mode;
        run("CREATE TABLE %s WITH (%s, partitioning = ARRAY['shop']) AS SELECT * FROM (VALUES (1, 'a', 2020), (2, 'a', 2021), (3, 'a', 2020), (4, NULL, 2020), (5, NULL, 2020)) t(k, shop, yr)".formatted(name, properties),
                "ALTER TABLE %s SET PROPERTIES partitioning = ARRAY['yr']".formatted(name),
                "INSERT INTO %s VALUES (6, 'b', 2020), (7, 'b', 2020)".formatted(name));
        assertThat(count("DELETE FROM %s WHERE k = 1".formatted(name))).isEqualTo(1);
        assertThat(count("UPDATE %s SET yr = yr + 5 WHERE k IN (2, 6)".formatted(name))).isEqualTo(2);
        assertThat(count("""
                MERGE INTO %s t USING (VALUES (4, 'x'), (7, 'y'), (8, 'z')) s(k, shop) ON t.k = s.k
                WHEN MATCHED AND s.k = 4 THEN DELETE
                WHEN MATCHED THEN UPDATE SET shop = s.shop
                WHEN NOT MATCHED THEN INSERT VALUES (s.k, s.shop, NULL)""".formatted(name))).isEqualTo(3);
        assertTable(name, "2|a|2026", "3|a|2020", "5|null|2020", "6|b|2025", "7|y|2020", "8|z|null");
        // The file of rows 6 and 7 has no row left, and goes with its deletes
        assertThat(count("SELECT count(*) FROM \"%s$files\" WHERE content = 1".formatted(name))).isEqualTo(copyOnWrite ? 0 : 2);

        run("TRUNCATE TABLE " + name);
        assertTable(name);
        assertThat(count("SELECT count(*) FROM \"%s$files\"".formatted(name))).isZero();
    }

    @Test(dataProvider = "modes")
    public void overwritesPartitionsInFilesOfOlderSpecs(String mode, String properties, boolean copyOnWrite)
    {
        String name = "overwritten_" + mode;
        run("CREATE TABLE %s WITH (%s) AS SELECT * FROM (VALUES (1, DATE '2024-01-05'), (2, DATE '2024-02-05'), (3, NULL), (4, DATE '2023-12-31')) t(k, d)".formatted(name, properties),
                "ALTER TABLE %s SET PROPERTIES partitioning = ARRAY['month(d)']".formatted(name),
                "INSERT INTO %s VALUES (5, DATE '2024-01-31'), (6, DATE '2024-03-01')".formatted(name));
        long snapshots = count("SELECT count(*) FROM \"%s$snapshots\"".formatted(name));
        lake().rows(lake().session("insert_existing_partitions_behavior", "OVERWRITE"), "INSERT INTO %s VALUES (7, DATE '2024-01-01'), (8, NULL)".formatted(name));
        assertTable(name, "2|2024-02-05", "4|2023-12-31", "6|2024-03-01", "7|2024-01-01", "8|null");
        assertThat(count("SELECT count(*) FROM \"%s$snapshots\"".formatted(name))).isEqualTo(snapshots + 1);
        assertThat(count("SELECT count(*) FROM \"%s$files\" WHERE content = 1".formatted(name))).isEqualTo(copyOnWrite ? 0 : 1);

        run("ALTER TABLE %s SET PROPERTIES partitioning = ARRAY[]".formatted(name));
        lake().rows(lake().session("insert_existing_partitions_behavior", "OVERWRITE"), "INSERT INTO %1$s SELECT k + 10, d FROM %1$s WHERE k = 2".formatted(name));
        assertTable(name, "12|2024-02-05");
    }

    @Test
    public void deletesByMetadataOnlyWhatProvablyMatches()
    {
        run("CREATE TABLE whole (q integer, p integer) WITH (partitioning = ARRAY['p'])", "INSERT INTO whole VALUES (40, 1), (NULL, 1), (11, 2), (12, 2), (13, 2), (5, 3)");
        assertThat(count("DELETE FROM whole WHERE q <> 40 AND p = 1")).isZero();
        assertThat(isByMetadata("DELETE FROM whole WHERE q = 11")).isFalse();
        assertThat(count("DELETE FROM whole WHERE q = 11")).isEqualTo(1);
        assertThat(isByMetadata("DELETE FROM whole WHERE q BETWEEN 11 AND 13")).isTrue();
        assertThat(count("DELETE FROM whole WHERE q BETWEEN 11 AND 13")).isEqualTo(2);
        assertThat(isByMetadata("DELETE FROM whole WHERE p = 3")).isTrue();
        assertThat(count("DELETE FROM whole WHERE p = 3")).isEqualTo(1);
        assertTable("whole", "40|1", "null|1");
        assertThat(rows("SELECT content FROM \"whole$files\"")).containsExactly("0");

        run("CREATE TABLE uncounted WITH (extra_properties = MAP(ARRAY['write.metadata.metrics.default'], ARRAY['none'])) AS SELECT * FROM (VALUES 11, 12, NULL) t(q)");
        assertThat(count("DELETE FROM uncounted WHERE q > 10")).isEqualTo(2);
        assertTable("uncounted", "null");
    }

    @Test
    public void keepsOneVectorForEachFile()
    {
        run("CREATE TABLE vectors AS SELECT * FROM UNNEST(sequence(1, 7)) t(k)",
                "DELETE FROM vectors WHERE k = 2",
                "ALTER TABLE vectors SET PROPERTIES format_version = 3",
                "DELETE FROM vectors WHERE k = 5",
                "DELETE FROM vectors WHERE k = 7");
        assertTable("vectors", "1", "3", "4", "6");
        assertThat(rows("SELECT file_format, record_count FROM \"vectors$files\" WHERE content = 1")).containsExactly("PUFFIN|3");
    }

    @Test
    public void countsPositionsPastSkippedRowGroups()
    {
        run("CREATE TABLE skipped WITH (format_version = 3, extra_properties = MAP(ARRAY['write.parquet.row-group-size-bytes', 'write.parquet.page-row-limit'], ARRAY['500', '50'])) "
                + "AS SELECT * FROM UNNEST(sequence(0, 899)) t(k)");
        assertThat(count("SELECT cardinality(split_offsets) FROM \"skipped$files\"")).isGreaterThan(2);
        lake().rows(lake().session("max_split_size", "1kB"), "DELETE FROM skipped WHERE k = 750");
        assertQuery("SELECT count(*), count_if(k = 750), count_if(\"$row_id\" = k) FROM skipped WHERE k >= 600", "299|0|299");
        assertQuery("SELECT count(*) FROM skipped", "899");
    }

    @Test
    public void recordsPositionsPastSkippedRowGroupsInDeleteFiles()
    {
        run("CREATE TABLE skipped_v2 WITH (format_version = 2, extra_properties = MAP(ARRAY['write.parquet.row-group-size-bytes', 'write.parquet.page-row-limit'], ARRAY['500', '50'])) "
                + "AS SELECT * FROM UNNEST(sequence(0, 899)) t(k)");
        assertThat(count("SELECT cardinality(split_offsets) FROM \"skipped_v2$files\"")).isGreaterThan(2);
        run("DELETE FROM skipped_v2 WHERE k = 750");
        assertTable("skipped_v2", IntStream.range(0, 900).filter(key -> key != 750).mapToObj(String::valueOf).toArray(String[]::new));
    }

    @Test(dataProvider = "modes")
    public void changesOnlyTheBranch(String mode, String properties, boolean copyOnWrite)
    {
        String name = "branched_" + mode;
        run("CREATE TABLE %s WITH (%s) AS SELECT * FROM (VALUES (1, 10), (2, 20), (3, 30)) t(k, v)".formatted(name, properties));
        table(name).manageSnapshots().createBranch("audit").createTag("opening", table(name).currentSnapshot().snapshotId()).commit();
        run("INSERT INTO %s@audit VALUES (4, 40), (5, 50)".formatted(name),
                "UPDATE %s@audit SET v = 11 WHERE k = 1".formatted(name),
                "DELETE FROM %s@audit WHERE k >= 4".formatted(name),
                "MERGE INTO %s@audit t USING (VALUES 2) s(k) ON t.k = s.k WHEN MATCHED THEN DELETE".formatted(name));
        assertQuery("SELECT * FROM %s FOR VERSION AS OF 'audit'".formatted(name), "1|11", "3|30");
        assertThat(table(name).snapshot("audit").deleteManifests(table(name).io()).isEmpty()).isEqualTo(copyOnWrite);
        assertThatThrownBy(() -> run("INSERT INTO %s@opening VALUES (9, 9)".formatted(name))).hasMessageContaining("opening");
        assertThatThrownBy(() -> run("DELETE FROM %s@opening".formatted(name))).hasMessageContaining("opening");
        assertTable(name, "1|10", "2|20", "3|30");
    }

    @Test
    public void keepsRowLineage()
    {
        for (String properties : List.of("", COPY_ON_WRITE)) {
            run("CREATE TABLE lineage WITH (format_version = 3%s) AS SELECT k, 0 v FROM UNNEST(sequence(0, 3)) t(k)".formatted(properties),
                    "UPDATE lineage SET v = 1 WHERE k = 2",
                    "DELETE FROM lineage WHERE k = 0",
                    "MERGE INTO lineage t USING (VALUES 3, 9) s(k) ON t.k = s.k WHEN MATCHED THEN UPDATE SET v = 2 WHEN NOT MATCHED THEN INSERT VALUES (s.k, 3)");
            assertQuery("SELECT k, v, least(\"$row_id\", 4), \"$last_updated_sequence_number\" FROM lineage", "1|0|1|1", "2|1|2|2", "3|2|3|4", "9|3|4|4");
            run("DROP TABLE lineage");
        }
    }

    @Test
    public void deletesFromFilesWhosePartitionColumnWasDropped()
    {
        run("CREATE TABLE dropped_source WITH (partitioning = ARRAY['truncate(region, 2)']) AS SELECT * FROM (VALUES (1, 'north'), (2, 'north'), (3, 'south')) t(k, region)",
                "ALTER TABLE dropped_source SET PROPERTIES partitioning = ARRAY['bucket(k, 3)']");
        table("dropped_source").updateSchema().deleteColumn("region").commit();
        run("INSERT INTO dropped_source VALUES 4", "DELETE FROM dropped_source WHERE k = 1", "DELETE FROM dropped_source WHERE k = 3");
        assertThat(rows("SELECT * FROM dropped_source")).containsExactlyInAnyOrder("2", "4");
    }

    private static boolean isByMetadata(String delete)
    {
        return lake().value("EXPLAIN " + delete).toString().contains("TableDelete");
    }
}
