package io.serac.plugin.ddl;

import io.serac.format.ParquetLimits;
import io.serac.plugin.ddl.column.SchemaLimits;
import org.apache.iceberg.types.Types;
import org.testng.annotations.Test;

import java.util.List;
import java.util.stream.IntStream;

import static io.serac.common.SeracErrorCode.ICEBERG_LIMIT_EXCEEDED;
import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.ddl.Statements.assertFails;
import static io.serac.plugin.ddl.Statements.lines;
import static io.serac.plugin.ddl.Statements.run;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

public class TestLargeSchemas
{
    private static final int WIDTH = 2000;

    @Test
    public void testWideTable()
    {
        run("CREATE TABLE wide_table (%s) WITH (partitioning = ARRAY['c1'])".formatted(IntStream.rangeClosed(1, WIDTH).mapToObj("c%s bigint"::formatted).collect(joining(", "))),
                "INSERT INTO wide_table (c1, c2, c2000) VALUES (1, 10, 7), (2, 20, 9)");
        assertThat(lake().rows("SELECT * FROM wide_table WHERE c2000 = 9").getFirst()).hasSize(WIDTH).startsWith(2L, 20L, null).endsWith(9L);
        assertThat(lines("SELECT partition.c1, data.c2.max FROM \"wide_table$partitions\"")).containsExactlyInAnyOrder("1|10", "2|20");
        assertThat(lines("SELECT * FROM \"wide_table$partitions\"")).hasSize(2);
        assertThat(lines("SELECT * FROM \"wide_table$files\"")).hasSize(2);
        assertThat(lines("SHOW STATS FOR wide_table")).hasSize(WIDTH + 1).anyMatch(line -> line.startsWith("c2|") && line.endsWith("|10|20")).anyMatch(line -> line.startsWith("c2000|null|2.0|"));
    }

    @Test
    public void testDeepestColumnsAreWrittenAndRead()
    {
        String array = "[".repeat(49) + 7 + "]".repeat(49);
        String row = "{\"f\":".repeat(99) + 8 + "}".repeat(99);
        for (String format : List.of("PARQUET", "ORC", "AVRO")) {
            String table = "deepest_" + format;
            run("CREATE TABLE %s WITH (format = '%s') AS SELECT CAST(JSON '%s' AS %s) a, CAST(JSON '%s' AS %s) r".formatted(table, format, array, nest("array(", 49), row, nest("row(f ", 99)));
            // As JSON, since Trino takes exponential time to plan a long chain of field references
            assertThat(lines("SELECT json_format(CAST(a AS json)), json_format(CAST(r AS json)) FROM " + table)).containsExactly(array + "|" + row);
        }
    }

    @Test
    public void testDeeperColumnsAreRefused()
    {
        assertFails("CREATE TABLE too_deep (a %s)".formatted(nest("array(", 50)), ICEBERG_LIMIT_EXCEEDED, "'a' is nested more than 100 levels");
        assertFails("CREATE TABLE too_deep (r %s)".formatted(nest("row(f ", 100)), ICEBERG_LIMIT_EXCEEDED, "'r' is nested more than 100 levels");
        run("CREATE TABLE too_deep (r %s)".formatted(nest("row(f ", 60)));
        assertFails("ALTER TABLE too_deep ADD COLUMN r%s.g %s".formatted(".f".repeat(59), nest("array(", 20)), ICEBERG_LIMIT_EXCEEDED, "'r' is nested");
    }

    @Test
    public void testTooManyFields()
    {
        List<Types.NestedField> columns = IntStream.range(0, ParquetLimits.MAX_FIELDS).mapToObj(id -> Types.NestedField.optional(id, "c" + id, Types.LongType.get())).toList();
        SchemaLimits.check(columns.subList(1, columns.size()));
        assertThatThrownBy(() -> SchemaLimits.check(columns)).hasMessageContaining("200001 fields");
    }

    private static String nest(String opening, int depth)
    {
        return opening.repeat(depth) + "bigint" + ")".repeat(depth);
    }
}
