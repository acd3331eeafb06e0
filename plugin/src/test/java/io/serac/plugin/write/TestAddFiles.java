package io.serac.plugin.write;

import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;

import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.write.Readers.assertQuery;
import static io.serac.plugin.write.Readers.assertTable;
import static io.serac.plugin.write.Readers.rows;
import static io.serac.plugin.write.Readers.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

public class TestAddFiles
{
    @Test
    public void matchesColumnsByNameThroughRenames()
            throws Exception
    {
        Path file = export("by_name/one.parquet", "SELECT 6 AS QTY, 'bolt' AS Sku", "");
        run("CREATE TABLE imported (sku varchar, qty bigint)");
        assertThat(addFiles("imported", file, "")).containsExactly("added_data_files|1");
        run("ALTER TABLE imported RENAME COLUMN qty TO units");
        assertQuery("SELECT * FROM imported WHERE units = 6", "bolt|6");
        assertThat(Readers.table("imported").properties().get("schema.name-mapping.default")).contains("\"QTY\"", "\"Sku\"");
        assertThatThrownBy(() -> addFiles("imported", file.getParent(), "")).hasMessageContaining("already exists");
    }

    @Test
    public void addsNoFileTwiceUnderAnotherSpelling()
            throws Exception
    {
        Path folder = export("spelled/one.parquet", "SELECT 6 AS qty", "").getParent();
        run("CREATE TABLE respelled (qty bigint)");
        addFiles("respelled", folder, "");
        for (String location : List.of("file:" + folder, "file://" + folder + "/", "file://" + folder + "/./one.parquet", "file://" + folder + "/../spelled/one.parquet")) {
            assertThatThrownBy(() -> run("ALTER TABLE respelled EXECUTE add_files('%s', 'parquet')".formatted(location))).as(location).hasMessageContaining("already exists");
        }
        assertQuery("TABLE respelled", "6");
    }

    @Test
    public void recordsMetricsFromFooters()
            throws Exception
    {
        Path file = export("measured/one.parquet", "SELECT i::INTEGER AS k, nullif(i % 3, 0)::DOUBLE AS x, {'s': 'v' || (i % 7)} AS r FROM range(5, 9005) t(i)", ", ROW_GROUP_SIZE 2048");
        run("CREATE TABLE measured (k bigint, x double, r row(s varchar), absent date)");
        addFiles("measured", file, "");
        assertQuery(
                "SELECT lower_bounds.\"1\", upper_bounds.\"1\", upper_bounds.\"2\", null_value_counts[2], upper_bounds.\"5\", element_at(value_counts, 4) FROM \"measured$files\"",
                "5|9004|2.0|3000|v6|null");
        assertQuery("SELECT count(*), min(k), max(x), count(x) FROM measured", "9000|5|2.0|6000");
    }

    @Test
    public void refusesNameThatStandsForAnEarlierColumn()
            throws Exception
    {
        run("CREATE TABLE reused (k integer, v integer)");
        addFiles("reused", export("reused/one.parquet", "SELECT 1 AS k, 2 AS v", ""), "");
        run("ALTER TABLE reused RENAME COLUMN v TO old_v");
        run("ALTER TABLE reused ADD COLUMN v integer");
        Path second = export("reused/two.parquet", "SELECT 3 AS k, 4 AS v", "");
        assertThatThrownBy(() -> addFiles("reused", second, "")).hasMessageContaining("earlier column");
        assertQuery("SELECT * FROM reused", "1|2|null");
    }

    @Test
    public void takesPartitionsFromFolders()
            throws Exception
    {
        for (String folder : List.of("City=S%C3%A3o%2FP+ 5%/day=2024-02-29", "city=__HIVE_DEFAULT_PARTITION__/day=1969-12-31", "_temporary/city=x/day=2024-01-01")) {
            export("hive/" + folder + "/part-0", "SELECT * FROM (VALUES (1), (2)) t(k)", "");
        }
        Path root = Files.createFile(lake().root().resolve("exports/hive/_SUCCESS")).getParent();
        run("CREATE TABLE hive (k integer, city varchar NOT NULL, day date) WITH (partitioning = ARRAY['city', 'day'])");
        assertThatThrownBy(() -> addFiles("hive", root, "")).hasMessageContaining("NOT NULL column: city");
        run("ALTER TABLE hive ALTER COLUMN city DROP NOT NULL");
        assertThat(addFiles("hive", root, "")).containsExactly("added_data_files|2");
        run("DELETE FROM hive WHERE k = 2");
        assertQuery("SELECT * FROM hive", "1|São/P+ 5%|2024-02-29", "1|null|1969-12-31");
    }

    @Test
    public void refusesWhatTheTableCouldNotRead()
            throws Exception
    {
        run("CREATE TABLE picky (k integer NOT NULL, v integer)");
        Map<Path, String> refused = Map.of(
                export("refused/null.parquet", "SELECT * FROM (VALUES (1), (NULL)) t(k)", ""), "NOT NULL column: k",
                export("refused/absent.parquet", "SELECT 1 AS v", ""), "NOT NULL column: k",
                export("refused/type.parquet", "SELECT 1 AS k, 'text' AS v", ""), "type.parquet",
                export("refused/ids.parquet", "SELECT 1 AS k, 2 AS v", ", FIELD_IDS {k: 2, v: 1}"), "field id 2",
                export("refused/other.parquet", "SELECT 1 AS other", ""), "none of the table's columns",
                lake().root().resolve("exports/nowhere"), "not found",
                export("nested/inner/deep.parquet", "SELECT 1 AS k", "").getParent().getParent(), "recursive_directory");
        refused.forEach((path, message) -> assertThatThrownBy(() -> addFiles("picky", path, "")).hasMessageContaining(message));
        assertTable("picky");
        assertThat(addFiles("picky", lake().root().resolve("exports/nested"), ", recursive_directory => 'false'")).containsExactly("added_data_files|0");
        assertThat(addFiles("picky", lake().root().resolve("exports/nested"), ", recursive_directory => 'true'")).containsExactly("added_data_files|1");
    }

    private static List<String> addFiles(String table, Path location, String more)
    {
        return rows("ALTER TABLE %s EXECUTE add_files(location => 'file://%s', format => 'PARQUET'%s)".formatted(table, location, more));
    }

    private static Path export(String name, String query, String options)
            throws IOException, SQLException
    {
        Path file = lake().root().resolve("exports").resolve(name);
        Files.createDirectories(file.getParent());
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:"); Statement statement = connection.createStatement()) {
            statement.execute("COPY (%s) TO '%s' (FORMAT parquet%s)".formatted(query, file, options));
        }
        return file;
    }
}
