package io.serac.plugin.write;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Types;
import org.testng.annotations.Test;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.write.Readers.assertQuery;
import static io.serac.plugin.write.Readers.assertTable;
import static io.serac.plugin.write.Readers.count;
import static io.serac.plugin.write.Readers.duckDbRows;
import static io.serac.plugin.write.Readers.icebergRows;
import static io.serac.plugin.write.Readers.rows;
import static io.serac.plugin.write.Readers.run;
import static io.serac.plugin.write.Readers.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

public class TestInserts
{
    private static final String TYPED_ROWS = """
            SELECT n % 2 = 0 b, CAST(n - 3 AS integer) i, n * 3000000007 - 9000000000 l, CAST(n AS real) / 4 r, (n + 1) / -8e0 d,
                CAST(n - 3.25 AS decimal(9, 2)) small, CAST(n * -1234567890123.5 AS decimal(30, 1)) wide, date_add('day', n * 200, DATE '1968-02-29') dt,
                date_add('minute', n, TIME '01:02:03.456789') tm, date_add('hour', n * 999, TIMESTAMP '1969-08-31 23:59:59.999998') ts,
                date_add('hour', n * 999, TIMESTAMP '1969-08-31 23:59:59.999998 Asia/Tokyo') tz, 'ü€' || CAST(n AS varchar) || 'x' s,
                md5(to_big_endian_64(n)) bin, CAST(md5(to_big_endian_64(n)) AS uuid) u, CAST(ROW(n) AS ROW(x bigint)) nested, ARRAY[n] list, MAP(ARRAY['k'], ARRAY[n]) pairs
            FROM UNNEST(sequence(0, 7) || ARRAY[CAST(NULL AS bigint)]) t(n)""";

    @Test
    public void partitionsAsTheBundledConnectorDoes()
    {
        List<String> specs = List.of(
                "'b', 'i', 'l', 'r', 'd', 'small', 'wide', 'dt', 'tm', 'ts', 'tz', 's', 'u', '\"nested.x\"'",
                "'bucket(i, 7)', 'bucket(l, 7)', 'bucket(small, 7)', 'bucket(wide, 7)', 'bucket(dt, 7)', 'bucket(tm, 7)', 'bucket(ts, 7)', 'bucket(tz, 7)', 'bucket(s, 7)', 'bucket(bin, 7)', 'bucket(u, 7)'",
                "'truncate(i, 2)', 'truncate(l, 1000)', 'truncate(small, 30)', 'truncate(wide, 70)', 'truncate(s, 3)', 'truncate(bin, 1)', 'void(b)'",
                "'year(dt)', 'month(ts)', 'day(tz)'",
                "'month(dt)', 'hour(ts)', 'year(tz)'");
        for (String spec : specs) {
            String create = "CREATE OR REPLACE TABLE %s WITH (partitioning = ARRAY[" + spec + "]) AS ";
            run(create.formatted("typed") + TYPED_ROWS, create.formatted("bundled.db.typed_reference") + TYPED_ROWS);
            String files = "SELECT to_hex(checksum(partition)), count(*), sum(record_count) FROM \"%s$files\"";
            assertThat(rows(files.formatted("typed"))).as(spec).isEqualTo(rows(files.formatted("typed_reference")));
            assertQuery("SELECT count(*) FROM (SELECT * FROM typed INTERSECT SELECT * FROM bundled.db.typed_reference)", "9");
            assertThat(icebergRows("typed", Expressions.alwaysTrue())).hasSameElementsAs(icebergRows("typed_reference", Expressions.alwaysTrue()));
            assertThat(duckDbRows("typed", "SELECT count(*), sum(i), min(s), max(nested.x), sum(list[1]) FROM %s")).containsExactly("9|4|ü€0x|7|28");
            assertThat(count("DELETE FROM typed WHERE i % 2 = 0")).isEqualTo(4);
            assertQuery("SELECT count(*) FROM typed", "5");
            run("DROP TABLE typed", "DROP TABLE typed_reference");
        }
    }

    @Test
    public void floorsTimesAndNumbers()
    {
        for (String unit : List.of("hour", "day", "month", "year")) {
            run("CREATE TABLE by_%1$s WITH (partitioning = ARRAY['%1$s(ts)']) AS SELECT * FROM (VALUES TIMESTAMP '1969-12-31 23:30:00', TIMESTAMP '1970-01-01 00:30:00') t(ts)".formatted(unit));
            assertThat(partitions("by_" + unit)).containsExactlyInAnyOrder("-1", "0");
            assertQuery("SELECT count(*) FROM by_%s WHERE ts < TIMESTAMP '1970-01-01 00:00:00'".formatted(unit), "1");
        }
        run("CREATE TABLE by_nanos WITH (format_version = 3, partitioning = ARRAY['day(ts)', 'hour(tz)', 'bucket(ts, 1000)']) "
                + "AS SELECT TIMESTAMP '1969-12-31 23:59:59.999999999' ts, TIMESTAMP '1970-01-01 09:59:59.999999999 Asia/Tokyo' tz");
        assertThat(partitions("by_nanos")).containsExactly("-1,0," + Transforms.<Long>bucket(1000).bind(Types.TimestampNanoType.withoutZone()).apply(-1L));

        run("CREATE TABLE floored (n bigint, d decimal(4, 1)) WITH (partitioning = ARRAY['truncate(n, 25)', 'truncate(d, 10)'])", "INSERT INTO floored (n) VALUES -7, -25, -26");
        assertThat(partitions("floored")).containsExactlyInAnyOrder("-25,null", "-50,null");
        assertQuery("SELECT n FROM floored WHERE n = -26", "-26");
        assertThatThrownBy(() -> run("INSERT INTO floored (n) VALUES -9223372036854775808")).hasMessageContaining("'n_trunc' is out of range");
        assertThatThrownBy(() -> run("INSERT INTO floored (d) VALUES -999.9")).hasMessageContaining("'d_trunc' is out of range");
    }

    @Test
    public void keepsOddPartitionValues()
    {
        List<String> values = List.of("a/b", "c d", "e+f", "50%", "", "..", "warehouse-eu-central-0042", "長".repeat(400));
        run("CREATE TABLE odd (\"9 lives#\" varchar) WITH (partitioning = ARRAY['\"9 lives#\"'])", "INSERT INTO odd VALUES NULL, '" + String.join("', '", values) + "'");
        for (String value : values) {
            assertQuery("SELECT * FROM odd WHERE \"9 lives#\" = '%s'".formatted(value), value);
            assertThat(icebergRows("odd", Expressions.equal("9 lives#", value))).containsExactly(value);
        }
        assertQuery("SELECT * FROM odd WHERE \"9 lives#\" IS NULL", "null");
        assertThat(icebergRows("odd", Expressions.isNull("9 lives#"))).hasSize(1);
        run("CREATE TABLE zeros WITH (partitioning = ARRAY['x']) AS SELECT * FROM (VALUES 0e0, -0e0, nan(), nan()) t(x)");
        assertThat(partitions("zeros")).containsExactlyInAnyOrder("0.0", "-0.0", "NaN");
        run("DELETE FROM zeros WHERE is_nan(x)");
        assertTable("zeros", "0.0", "-0.0");
    }

    @Test
    public void writesBoundsThatLoseNoRow()
            throws CharacterCodingException
    {
        run("CREATE TABLE bounded (s varchar)");
        List<String> values = List.of("€".repeat(10), "😀".repeat(20), "a".repeat(15) + (char) 0xD7FF + "tail", Character.toString(Character.MAX_CODE_POINT).repeat(20));
        values.forEach(value -> run("INSERT INTO bounded VALUES '%s'".formatted(value)));
        for (String value : values) {
            assertQuery("SELECT * FROM bounded WHERE s = '%s'".formatted(value), value);
            assertThat(icebergRows("bounded", Expressions.equal("s", value))).containsExactly(value);
        }
        for (DataFile file : files("bounded")) {
            for (ByteBuffer bound : Iterables.concat(file.lowerBounds().values(), requireNonNullElse(file.upperBounds(), Map.<Integer, ByteBuffer>of()).values())) {
                assertThat(UTF_8.newDecoder().decode(bound.duplicate()).codePoints().count()).isLessThanOrEqualTo(16);
            }
        }

        run("CREATE TABLE wide_bounds AS SELECT CAST(prefix || '000000-0000-0000-0000-000000000001' AS uuid) u, CAST(-12.5 AS decimal(6, 1)) d, CAST(0.95 AS decimal(38, 38)) w "
                + "FROM (VALUES '1f', '7a', 'c4') t(prefix)");
        assertQuery("SELECT count(*) FROM wide_bounds WHERE u >= UUID '1f000000-0000-0000-0000-000000000001' AND d < 0 AND w > CAST(0.9 AS decimal(38, 38))", "3");
        assertQuery("SELECT count(*) FROM wide_bounds WHERE u = UUID 'c4000000-0000-0000-0000-000000000001'", "1");
    }

    @Test
    public void obeysMetricsModesAndParquetProperties()
    {
        run("""
                CREATE TABLE tuned WITH (compression_codec = 'GZIP', parquet_bloom_filter_columns = ARRAY['d'], extra_properties = MAP(
                    ARRAY['write.metadata.metrics.default', 'write.metadata.metrics.column.a', 'write.metadata.metrics.column.b', 'write.metadata.metrics.column.c'],
                    ARRAY['truncate(2)', 'none', 'counts', 'full']))
                AS SELECT s a, s b, s c, s d FROM (VALUES 'the quick brown fox jumps') t(s)""");
        DataFile file = files("tuned").getFirst();
        assertThat(file.valueCounts()).containsOnlyKeys(2, 3, 4);
        assertThat(Maps.transformValues(file.upperBounds(), bound -> UTF_8.decode(bound.duplicate()).toString())).isEqualTo(Map.of(3, "the quick brown fox jumps", 4, "ti"));
        assertThat(duckDbRows("tuned", "SELECT path_in_schema, compression FROM parquet_metadata('" + file.location().substring("file://".length()) + "') WHERE bloom_filter_offset > 0"))
                .containsExactly("d|GZIP");
    }

    @Test
    public void sortsAndRollsFilesBeyondItsBuffer()
    {
        run("CREATE TABLE %s.db.sorted WITH (sorted_by = ARRAY['comment DESC', 'orderkey'], target_max_file_size = '200kB') AS SELECT orderkey, comment FROM tpch.tiny.lineitem".formatted(HookedDriver.catalog()));
        assertQuery("SELECT count(*), sum(orderkey), sum(length(comment)) FROM sorted", rows("SELECT count(*), sum(orderkey), sum(length(comment)) FROM tpch.tiny.lineitem").getFirst());
        assertThat(duckDbRows("sorted", "SELECT count(*) FROM (SELECT comment > lag(comment) OVER (PARTITION BY filename ORDER BY file_row_number) AS wrong FROM %s) WHERE wrong")).containsExactly("0");
        assertThat(files("sorted")).hasSizeGreaterThan(1).allMatch(file -> file.fileSizeInBytes() < 240 << 10 && file.sortOrderId() == 1);
        assertThat(files("sorted")).filteredOn(file -> file.fileSizeInBytes() < 160 << 10).hasSizeLessThan(2);
    }

    @Test
    public void writesOneFileForEachOfManyPartitions()
    {
        run("CREATE TABLE %s.db.many WITH (partitioning = ARRAY['partkey']) AS SELECT partkey, orderkey, comment FROM tpch.tiny.lineitem".formatted(HookedDriver.catalog()));
        assertThat(files("many")).hasSize(2000);
        assertThat(rows("SELECT count(*), sum(partkey * orderkey) FROM many")).isEqualTo(rows("SELECT count(*), sum(partkey * orderkey) FROM tpch.tiny.lineitem"));
    }

    @Test
    public void replacesATableFromItself()
    {
        run("CREATE TABLE replaced AS SELECT * FROM (VALUES (1, 'a'), (2, 'b')) t(k, v)",
                "CREATE OR REPLACE TABLE replaced WITH (partitioning = ARRAY['odd']) AS SELECT v, k % 2 = 1 odd FROM replaced");
        assertTable("replaced", "a|true", "b|false");
        assertThat(count("SELECT count(*) FROM \"replaced$snapshots\"")).isEqualTo(2);
    }

    @Test
    public void computesBucketsInSql()
    {
        String calls = Stream.of("i", "l", "small", "wide", "dt", "ts", "tz", "s", "bin").map("%%1$s.system.bucket(%s, 1000)"::formatted).collect(Collectors.joining(", "));
        assertThat(rows("SELECT " + calls.formatted("lake") + " FROM (" + TYPED_ROWS + ")")).hasSameElementsAs(rows("SELECT " + calls.formatted("bundled") + " FROM (" + TYPED_ROWS + ")"));
        assertThatThrownBy(() -> lake().value("SELECT lake.system.bucket(1, 0)")).hasMessageContaining("buckets");
    }

    private static List<DataFile> files(String name)
    {
        return Streams.stream(table(name).newScan().includeColumnStats().planFiles()).map(FileScanTask::file).toList();
    }

    private static List<String> partitions(String name)
    {
        return files(name).stream()
                .map(DataFile::partition)
                .map(tuple -> IntStream.range(0, tuple.size()).mapToObj(index -> String.valueOf(tuple.get(index, Object.class))).collect(Collectors.joining(",")))
                .toList();
    }
}
