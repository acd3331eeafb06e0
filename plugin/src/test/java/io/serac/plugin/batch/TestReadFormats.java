package io.serac.plugin.batch;

import io.serac.plugin.LocalFileIo;
import io.trino.Session;
import io.trino.spi.ErrorCodeSupplier;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Types;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

import static io.serac.common.SeracErrorCode.ICEBERG_BAD_DATA;
import static io.serac.common.SeracErrorCode.ICEBERG_MISSING_DATA;
import static io.serac.plugin.TestingLake.lake;
import static io.trino.testing.assertions.TrinoExceptionAssert.assertTrinoExceptionThrownBy;
import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/// Reads ORC and Avro tables that the bundled connector wrote.
public class TestReadFormats
{
    static final String ALL_TYPES =
            """
            SELECT
                n id,
                if(n % 7 > 0, n % 3 = 0) flag,
                if(n % 11 > 0, CAST(n % 1000 - 500 AS integer)) small,
                CAST(CASE n % 997 WHEN 0 THEN nan() WHEN 1 THEN -0e0 WHEN 2 THEN NULL ELSE n / 4e0 END AS real) single,
                CASE WHEN n = 12345 THEN nan() WHEN n = 23456 THEN -0e0 WHEN n % 13 > 0 THEN n / 8e0 END twice,
                CAST(n - 20000 AS decimal(9, 0)) / CAST(100.00 AS decimal(5, 2)) money,
                CAST(n - 20000 AS decimal(38, 3)) * 1000000000000000 wide,
                if(n % 5 > 0, 'kind ' || CAST(n % 20 AS varchar)) kind,
                format('%s é %s', n, n * 31 % 1009) note,
                if(n % 9 > 0, to_utf8(CAST(n AS varchar))) bytes,
                date_add('day', n / 10 - 1000, DATE '1970-01-01') birthday,
                date_add('second', n, TIME '00:00:00.000007') moment,
                if(n % 17 > 0, date_add('second', n, TIMESTAMP '2024-01-01 00:00:00.000999')) seen,
                date_add('second', n, TIMESTAMP '2024-01-01 00:00:00.000999 UTC') instant,
                date_add('second', n, TIMESTAMP '2024-01-01 00:00:00.000999999') fine,
                date_add('second', n, TIMESTAMP '1960-01-01 00:00:00.123456789 UTC') fine_instant,
                CAST(md5(to_utf8(CAST(n AS varchar))) AS uuid) token,
                if(n % 4 > 0, slice(ARRAY[n, NULL, -n], 1, n % 5)) items,
                if(n % 6 > 0, MAP(ARRAY['a', 'b'], ARRAY[n, NULL])) labels,
                if(n % 8 > 0, MAP(ARRAY[n], ARRAY[CAST(ROW(n, 'v') AS row(x bigint, y varchar))])) pairs,
                if(n % 3 > 0, CAST(ROW(nullif(n % 10, 0), if(n % 2 > 0, ROW('deep ' || CAST(n AS varchar)))) AS row(a bigint, b row(c varchar)))) nested
            FROM (SELECT high * 10000 + low n FROM UNNEST(sequence(0, 2)) h(high), UNNEST(sequence(0, 9999)) l(low))
            """;

    private static final List<String> FILTERS = List.of(
            "flag",
            "flag IS DISTINCT FROM true",
            "id BETWEEN 9990 AND 10010",
            "id IN (5, 29999, 70000) OR small = -499",
            "single = 0",
            "single > 7000 OR single IS NULL",
            "twice = 0",
            "twice <> 5",
            "twice IS NOT NULL AND twice < 10",
            "money < -199.5",
            "wide > DECIMAL '9990000000000000000'",
            "kind = 'kind 3' AND note LIKE '%é 1%'",
            "kind NOT LIKE '%1%' AND id < 50",
            "note >= '9990'",
            "bytes = X'3132'",
            "birthday = DATE '1969-12-31'",
            "moment < TIME '00:00:03.000007'",
            "seen = TIMESTAMP '2024-01-01 08:19:59.000999'",
            "instant > TIMESTAMP '2024-01-01 08:19:59.000998 UTC'",
            "fine >= TIMESTAMP '2024-01-01 08:19:59.000999999'",
            "fine_instant <= TIMESTAMP '1960-01-01 00:00:00.123456789 UTC'",
            "token = CAST(md5(X'37') AS uuid)",
            "items IS NULL AND labels IS NOT NULL",
            "nested.a IS NULL AND nested IS NOT NULL",
            "nested.b.c = 'deep 29999' OR nested.a = 4");

    @DataProvider
    public static Object[] formats()
    {
        return new Object[] {"ORC", "AVRO"};
    }

    @Test(dataProvider = "formats")
    public void testTypesAndFilters(String format)
    {
        String table = "read_types_" + format;
        bundled("CREATE TABLE %s WITH (format = '%s', format_version = 3) AS %s".formatted(table, format, ALL_TYPES));
        assertSameRows("SELECT * FROM " + table + " WHERE id % 101 = 0");
        assertSameRows("SELECT nested.b.c, nested.a, nested.b FROM " + table + " WHERE id < 50");
        // A sum reads its integers as bigints, so this column is wanted as two types
        assertSameRows("SELECT sum(small), min(small), count(*) FROM " + table + " WHERE small > 490");
        assertSameRows("SELECT sum(small) FROM " + table + " WHERE small > 490");
        // The union of filters is one query, and the engine's own evaluation is the reference
        String filtered = FILTERS.stream().map(filter -> "SELECT %s, count(*), sum(id) FROM %s WHERE %s".formatted(FILTERS.indexOf(filter), table, filter)).collect(joining(" UNION ALL "));
        List<Object> expected = lake().rows(lake().bundled(), "SELECT %s FROM %s".formatted(
                FILTERS.stream().map(filter -> "count_if(%1$s), sum(if(%1$s, id))".formatted(filter)).collect(joining(", ")), table)).getFirst();
        for (List<Object> row : lake().rows(filtered)) {
            int index = (int) row.getFirst();
            assertThat(row.subList(1, 3)).as(FILTERS.get(index)).isEqualTo(expected.subList(2 * index, 2 * index + 2));
            assertThat((long) row.get(1)).as(FILTERS.get(index)).isPositive();
        }
    }

    @Test(dataProvider = "formats")
    public void testSchemaEvolution(String format)
    {
        String table = "read_evolved_" + format;
        bundled("CREATE TABLE %s (id integer, price real, amount decimal(5, 2), gone varchar, item row(a integer, b varchar), items array(row(a integer, b varchar)), part varchar) WITH (format = '%s', partitioning = ARRAY['part'])".formatted(table, format));
        bundled("INSERT INTO %s VALUES (1, 1.5, 1.25, 'x', (1, 'b'), ARRAY[(2, 'c'), NULL], 'p'), (2, NULL, NULL, NULL, NULL, NULL, NULL)".formatted(table));
        Table iceberg = lake().iceberg().loadTable(TableIdentifier.of("db", table.toLowerCase(ENGLISH)));
        iceberg.updateProperties().set("format-version", "3").commit();
        iceberg.updateSchema()
                .updateColumn("id", Types.LongType.get())
                .updateColumn("price", Types.DoubleType.get())
                .updateColumn("amount", Types.DecimalType.of(30, 2))
                .updateColumn("item.a", Types.LongType.get())
                .renameColumn("item.b", "renamed")
                .deleteColumn("gone")
                .deleteColumn("items.a")
                .addColumn("item", "added", Types.IntegerType.get(), Literal.of(7))
                .addColumn("items", "added", Types.StringType.get(), Literal.of("new"))
                .commit();
        iceberg.updateSchema().addColumn("gone", Types.StringType.get()).moveFirst("item.renamed").commit();

        assertThat(lake().rows("SELECT id, price, CAST(amount AS varchar), gone, json_format(CAST(item AS json)), json_format(CAST(items AS json)), part, item.added FROM " + table + " ORDER BY id")).containsExactly(
                Arrays.asList(1L, 1.5, "1.25", null, "{\"renamed\":\"b\",\"a\":1,\"added\":7}", "[{\"b\":\"c\",\"added\":\"new\"},null]", "p", 7),
                Arrays.asList(2L, null, null, null, null, null, null, null));
        assertThat(lake().value("SELECT id FROM " + table + " WHERE item.added = 7 AND price = 1.5 AND gone IS NULL")).isEqualTo(1L);
        assertThat(lake().value("SELECT id FROM " + table + " WHERE item.added IS NULL")).isEqualTo(2L);
    }

    @Test(dataProvider = "formats")
    public void testDeletesInParts(String format)
    {
        String table = "read_parts_" + format;
        Session smallStripes = Session.builder(lake().bundled()).setCatalogSessionProperty("bundled", "orc_writer_max_stripe_rows", "1000").build();
        lake().rows(smallStripes, "CREATE TABLE %s WITH (format = '%s') AS SELECT orderkey, comment FROM tpch.tiny.orders".formatted(table, format));
        bundled("DELETE FROM " + table + " WHERE orderkey % 7 = 0");
        String query = "SELECT count(*), sum(orderkey), to_hex(checksum(comment)) FROM " + table + " WHERE orderkey > 10";
        Session parts = lake().session("max_split_size", "16kB");
        assertThat(lake().rows(parts, query)).isEqualTo(bundled(query));
        long first = (long) lake().value("SELECT min_by(snapshot_id, committed_at) FROM bundled.db.\"" + table + "$snapshots\"");
        assertThat(lake().rows(parts, "SELECT count(comment), count(DISTINCT orderkey) FROM %s FOR VERSION AS OF %s".formatted(table, first))).containsExactly(List.of(15_000L, 15_000L));
    }

    @Test(dataProvider = "formats")
    public void testDamagedFiles(String format)
            throws IOException
    {
        String table = "read_damaged_" + format;
        bundled("CREATE TABLE %s WITH (format = '%s') AS SELECT name, ARRAY[nationkey] keys FROM tpch.tiny.nation".formatted(table, format));
        Path file = LocalFileIo.path((String) lake().value("SELECT DISTINCT \"$path\" FROM " + table));
        byte[] bytes = Files.readAllBytes(file);
        String query = "SELECT * FROM " + table;

        Files.write(file, Arrays.copyOf(bytes, bytes.length - 20));
        assertFails(query, ICEBERG_BAD_DATA, file);
        Arrays.fill(bytes, bytes.length - 60, bytes.length, (byte) 0x7F);
        Files.write(file, bytes);
        assertFails(query, ICEBERG_BAD_DATA, file);
        Files.delete(file);
        assertFails(query, ICEBERG_MISSING_DATA, file);
    }

    private static void assertFails(String query, ErrorCodeSupplier code, Path file)
    {
        assertTrinoExceptionThrownBy(() -> lake().rows(query)).hasErrorCode(code).hasMessageContaining(file.toString());
    }

    private static void assertSameRows(String query)
    {
        assertThat(lake().runner().execute(query).getMaterializedRows()).isNotEmpty().containsExactlyInAnyOrderElementsOf(lake().runner().execute(lake().bundled(), query).getMaterializedRows());
    }

    private static List<List<Object>> bundled(String sql)
    {
        return lake().rows(lake().bundled(), sql);
    }
}
