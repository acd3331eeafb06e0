package io.serac.plugin.ddl;

import org.apache.iceberg.Partitioning;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.util.List;
import java.util.stream.Stream;

import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.ddl.Statements.assertBothRead;
import static io.serac.plugin.ddl.Statements.assertFails;
import static io.serac.plugin.ddl.Statements.lines;
import static io.serac.plugin.ddl.Statements.load;
import static io.serac.plugin.ddl.Statements.run;
import static io.serac.plugin.ddl.Statements.runBundled;
import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static org.assertj.core.api.Assertions.assertThat;

public class TestPartitionEvolution
{
    @DataProvider
    public Object[][] formatVersions()
    {
        return new Object[][] {{1}, {2}, {3}};
    }

    @Test(dataProvider = "formatVersions")
    public void testRowsOutliveEachChange(int version)
    {
        String table = "part_steps" + version;
        run("CREATE TABLE %s (k integer, code varchar, at timestamp(6)) WITH (format_version = %s, partitioning = ARRAY['truncate(code, 2)'])".formatted(table, version));
        List<String> steps = List.of(
                "EXECUTE add_partition_field(field => 'days(at)')",
                "EXECUTE add_partition_field(field => 'hours(at)')",
                "EXECUTE replace_partition_field(field => 'truncate(2, code)', replacement => 'truncate(4, code)')",
                "EXECUTE drop_partition_field(field => 'at_day')",
                "SET PROPERTIES partitioning = DEFAULT",
                "SET PROPERTIES partitioning = ARRAY['k', 'truncate(code, 2)']");
        for (int step = 0; step < steps.size(); step++) {
            run("ALTER TABLE %s %s".formatted(table, steps.get(step)));
            runBundled("INSERT INTO %s VALUES (%s, 'north', TIMESTAMP '2024-01-01 10:00')".formatted(table, step));
        }
        assertBothRead("SELECT sum(k), count(*) FROM %s WHERE code = 'north' AND at > DATE '2024-01-01'".formatted(table), "15|6");
        assertThat(lines("SELECT count(DISTINCT spec_id) FROM \"%s$files\"".formatted(table))).containsExactly("6");
        assertThat((String) lake().value("SHOW CREATE TABLE " + table)).contains("partitioning = ARRAY['k','truncate(code, 2)']");
        assertThat(Partitioning.partitionType(load(table)).fields()).extracting(field -> field.name()).doesNotHaveDuplicates();
    }

    @Test(dataProvider = "formatVersions")
    public void testFormerSourceColumnIsDroppedAndItsNameUsedAgain(int version)
    {
        String table = "part_former" + version;
        runBundled("CREATE TABLE %s WITH (format_version = %s, partitioning = ARRAY['site', 'truncate(region, 2)']) AS SELECT 1 AS k, 'a' AS site, 'east' AS region".formatted(table, version));
        Stream.of("SET PROPERTIES partitioning = ARRAY['bucket(k, 3)']", "DROP COLUMN site", "DROP COLUMN region", "ADD COLUMN region varchar", "ADD COLUMN site varchar", "EXECUTE add_partition_field('site')")
                .forEach(change -> run("ALTER TABLE %s %s".formatted(table, change)));
        assertThat(lines("SELECT * FROM %s WHERE site IS NULL".formatted(table))).containsExactly("1|null|null");
        assertThat(load(table).specs()).hasSize(3);
    }

    @Test
    public void testFormerSpecIsUsedAgain()
    {
        run(
                "CREATE TABLE part_again (a integer, b integer, a_bucket integer) WITH (partitioning = ARRAY['b', 'bucket(a, 2)'])",
                "ALTER TABLE part_again SET PROPERTIES partitioning = ARRAY['bucket(a, 2)', 'b']");
        assertThat(load("part_again").spec().fields()).extracting(field -> field.fieldId() + field.name()).containsExactly("1001a_bucket_2", "1000b");
        run("ALTER TABLE part_again SET PROPERTIES partitioning = ARRAY['b', 'bucket(a, 2)']");
        assertThat(load("part_again").spec().specId()).isZero();
    }

    @Test
    public void testFieldDroppedInVersionOneReturnsInVersionTwo()
    {
        runBundled("CREATE TABLE part_upgraded WITH (format_version = 1, partitioning = ARRAY['a']) AS SELECT 1 AS a");
        run(
                "ALTER TABLE part_upgraded EXECUTE drop_partition_field('a')",
                "ALTER TABLE part_upgraded SET PROPERTIES format_version = 2",
                "ALTER TABLE part_upgraded EXECUTE add_partition_field('a')");
        assertThat(load("part_upgraded").spec().specId()).isZero();
        assertBothRead("SELECT a FROM part_upgraded WHERE a = 1", "1");
    }

    @Test
    public void testRefusals()
    {
        run("CREATE TABLE part_refused (a integer, b integer) WITH (partitioning = ARRAY['a'])");
        assertFails("ALTER TABLE part_refused EXECUTE drop_partition_field(field => 'b')", INVALID_PROCEDURE_ARGUMENT, "'b' is not among its partition fields, [a]");
        assertFails("ALTER TABLE part_refused EXECUTE add_partition_field(field => 'A')", INVALID_TABLE_PROPERTY, "Duplicate partition field 'a'");
        assertFails("ALTER TABLE part_refused EXECUTE replace_partition_field(field => 'a')", INVALID_PROCEDURE_ARGUMENT, "replacement");
        run("EXPLAIN ALTER TABLE part_refused EXECUTE drop_partition_field(field => 'a')");
        assertThat(load("part_refused").specs()).hasSize(1);
    }
}
