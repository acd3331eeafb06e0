package io.serac.plugin.ddl;

import io.serac.plugin.LocalFileIo;
import io.trino.Session;
import io.trino.spi.type.TimeZoneKey;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.stream.Stream;

import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.ddl.Statements.lines;
import static io.serac.plugin.ddl.Statements.run;
import static io.trino.testing.assertions.TrinoExceptionAssert.assertTrinoExceptionThrownBy;
import static org.assertj.core.api.Assertions.assertThat;

/// Names and values stay text in paths, in the catalog's SQL and in manifests, whatever the JVM's locale and zone.
public class TestOddText
{
    private static final List<String> NAMES = List.of("it's \"q\"; drop table iceberg_tables --", "../../up/a\\b", "..", "50% _%2f%s #?*+=&:", " çağ 表 اسم 😀");

    @DataProvider
    public Object[][] names()
    {
        return NAMES.stream().flatMap(name -> Stream.of(new Object[] {false, name}, new Object[] {true, name})).toArray(Object[][]::new);
    }

    @Test(dataProvider = "names")
    public void testOneNameForEverything(boolean hadoop, String name)
            throws IOException
    {
        String catalog = hadoop ? lake().hadoopCatalog() : "lake";
        // A Hadoop catalog refuses a name that would be a hidden folder, or several folders
        String object = hadoop ? "x" + name.replace("/", "") : name;
        String schema = catalog + "." + quote(object);
        String table = schema + "." + quote(object);
        String column = quote(name);
        String value = literal(name);
        run("CREATE SCHEMA " + schema,
                "CREATE TABLE %s (k integer, %s varchar, r row(%2$s varchar)) WITH (partitioning = ARRAY[%s], sorted_by = ARRAY[%3$s])".formatted(table, column, literal(column)),
                "INSERT INTO %s VALUES (1, %s, ROW(%2$s)), (2, %2$s, NULL), (3, 'plain', NULL)".formatted(table, value),
                "ALTER TABLE %s EXECUTE create_tag(%s)".formatted(table, literal("t" + name)),
                "CREATE BRANCH %s IN TABLE %s".formatted(column, table),
                "DELETE FROM %s@%s WHERE k = 1".formatted(table, column),
                "DELETE FROM %s WHERE k = 2".formatted(table),
                "ALTER TABLE %s EXECUTE optimize".formatted(table));

        assertThat(lines("SHOW SCHEMAS FROM " + catalog)).contains(object);
        assertThat(lines("SHOW TABLES FROM " + schema)).containsExactly(object);
        String select = "SELECT k, %1$s, r.%1$s FROM %2$s %3$s WHERE %1$s = %4$s";
        String first = "1|" + name + "|" + name;
        String second = "2|" + name + "|null";
        assertThat(lines(select.formatted(column, table, "", value))).containsExactly(first);
        assertThat(lines(select.formatted(column, table, "FOR VERSION AS OF " + value, value))).containsExactly(second);
        assertThat(lines(select.formatted(column, table, "FOR VERSION AS OF " + literal("t" + name), value))).containsExactlyInAnyOrder(first, second);
        assertThat(lines("SELECT partition.%s FROM %s.%s".formatted(column, schema, quote(object + "$partitions")))).containsExactlyInAnyOrder(name, "plain");
        if (!hadoop) {
            assertThat(lake().rows(select.formatted(column, "bundled.%s.%1$s".formatted(quote(object)), "", value))).containsExactly(List.of(1, name, name));
        }

        // A folder each for the schema, the table, its data and the partition
        Path warehouse = lake().root().resolve(hadoop ? "hadoop" : "warehouse");
        for (String location : lines("SELECT DISTINCT file_path FROM %s.%s".formatted(schema, quote(object + "$all_files")))) {
            Path file = LocalFileIo.path(location);
            assertThat(file).isRegularFile().isNormalized().startsWith(warehouse);
            assertThat(warehouse.relativize(file).getNameCount()).as(location).isEqualTo(5);
        }

        String definition = (String) lake().value("SHOW CREATE TABLE " + table);
        run("CALL %s.system.purge_table(%s, %2$s)".formatted(catalog, literal(object)), definition);
        assertThat(lake().value("SHOW CREATE TABLE " + table)).isEqualTo(definition);
        run("CALL %s.system.purge_table(%s, %2$s)".formatted(catalog, literal(object)), "DROP SCHEMA " + schema);
    }

    @Test
    public void testHiddenFolderIsRefused()
    {
        for (String sql : List.of("CREATE SCHEMA %s.\"..\"", "CREATE TABLE %s.db.\"..\" (k integer)", "CREATE TABLE %s.db.\"x/../../up\" (k integer)")) {
            assertTrinoExceptionThrownBy(() -> run(sql.formatted(lake().hadoopCatalog()))).hasMessageContaining("cannot start with a dot, hold a slash");
        }
    }

    @Test
    public void testLocations()
    {
        List<String> folders = List.of("it's \"q\"", "50% %2F%s", "a+b=c&d", "çağ 表 😀", "one#two?three", "x..y");
        for (String folder : folders) {
            String table = "odd_location" + folders.indexOf(folder);
            Path path = lake().root().resolve("located").resolve(folder);
            run("CREATE TABLE %s WITH (location = %s) AS SELECT * FROM (VALUES 1, 2) t(k)".formatted(table, literal("file://" + path)), "DELETE FROM %s WHERE k = 1".formatted(table));
            assertThat(lines("SELECT k FROM %s WHERE starts_with(\"$path\", %s)".formatted(table, literal("file://" + path + "/data/")))).containsExactly("2");
            assertThat(path.resolve("data")).isNotEmptyDirectory();
        }
    }

    /// In Turkish, `I` and `i` are not each other's other case. Trino itself needs Western digits, and sets its locale when it starts.
    @Test
    public void testTurkishJvmInTokyo()
    {
        Session session = Session.builder(lake().runner().getDefaultSession()).setTimeZoneKey(TimeZoneKey.getTimeZoneKey("Asia/Tokyo")).setLocale(Locale.of("tr", "TR")).build();
        Locale locale = Locale.getDefault();
        TimeZone zone = TimeZone.getDefault();
        Locale.setDefault(session.getLocale());
        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
        try {
            for (String format : List.of("PARQUET", "ORC", "AVRO")) {
                String table = "turkish_" + format;
                lake().rows(session, """
                        CREATE TABLE %s WITH (format = '%s', compression_codec = 'gzip', partitioning = ARRAY['DAY(TIME_IN)', 'IDENTITY(ID)', 'VOID(PRICE)'], sorted_by = ARRAY['ID NULLS FIRST'])
                        AS SELECT 1 AS ID, TIMESTAMP '2031-05-09 22:00:00 UTC' AS TIME_IN, TIMESTAMP '2031-05-09 22:00:00' AS PLAIN, 1234.5 AS PRICE""".formatted(table, format));
                assertThat(lake().rows(session, "SELECT \"$partition\", CAST(plain AS varchar) FROM %s WHERE time_in = TIMESTAMP '2031-05-10 07:00:00' AND price = 1234.5".formatted(table)))
                        .containsExactly(List.of("time_in_day=2031-05-09/id=1/price_null=null", "2031-05-09 22:00:00.000000"));
                assertThat(lake().rows(session, "SELECT file_format FROM \"%s$FILES\"".formatted(table))).containsExactly(List.of(format));
            }
        }
        finally {
            Locale.setDefault(locale);
            TimeZone.setDefault(zone);
        }
    }

    private static String quote(String name)
    {
        return "\"" + name.replace("\"", "\"\"") + "\"";
    }

    private static String literal(String text)
    {
        return "'" + text.replace("'", "''") + "'";
    }
}
