package io.serac.plugin.scan;

import com.google.common.collect.HashMultiset;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.util.List;

import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.read.ForeignTable.row;
import static org.assertj.core.api.Assertions.assertThat;

/// The scan's own date functions give what the engine's give, and spare it the files that they should.
public class TestCalendarFunctions
{
    private static final List<String> FUNCTIONS = List.of(
            "date_trunc('hour', ts)", "date_trunc('DAY', ts)", "date_trunc('week', ts)", "date_trunc('month', ts)", "date_trunc('quarter', ts)", "date_trunc('year', ts)",
            "date(ts)", "year(ts)", "quarter(ts)", "month(ts)", "day_of_month(ts)", "dow(ts)", "extract(HOUR FROM ts)");

    @DataProvider
    public Object[][] types()
    {
        return new Object[][] {
                {"calendar_local", "timestamp(6)", "-0300-02-27"},
                {"calendar_zoned", "timestamp(6) with time zone", "1582-10-01"},
                {"calendar_local_nanos", "timestamp(9)", "1900-02-27"},
                {"calendar_zoned_nanos", "timestamp(9) with time zone", "2100-02-27"}};
    }

    @Test(dataProvider = "types")
    public void testSameAsTheEngine(String table, String type, String farDay)
    {
        lake().runner().execute("CREATE TABLE %s (n bigint, ts %s) WITH (format_version = 3)".formatted(table, type));
        for (String unit : List.of("hour", "day", "month", "year", "void")) {
            lake().runner().execute("ALTER TABLE %s SET PROPERTIES partitioning = ARRAY['%s(ts)']".formatted(table, unit));
            lake().runner().execute("""
                    INSERT INTO %s
                    SELECT n, CAST(date_add('millisecond', nullif(n, 3) * 40 * 60 * 1000 - n %% 2, start) AS %s)
                    FROM UNNEST(sequence(-4, 4) || ARRAY[-3, 100, 2000]) AS steps (n), (VALUES TIMESTAMP '1970-01-01 00:00:00.000 UTC', TIMESTAMP '2024-04-01 00:00 UTC', TIMESTAMP '%s 00:00 UTC') AS days (start)
                    """.formatted(table, type, farDay));
        }
        lake().runner().execute("DELETE FROM %s WHERE n = 2".formatted(table));
        check("SELECT n, %s FROM %s".formatted(String.join(", ", FUNCTIONS), table));
        check("SELECT date(ts), year(ts), count(*) FROM %s WHERE month(ts) <> 3 GROUP BY 1, 2".formatted(table));
        check("SELECT a.n, b.n FROM %1$s a JOIN %1$s b ON date(a.ts) = date(b.ts) WHERE b.n = 1".formatted(table));
        for (String condition : List.of(
                "date(ts) IN (DATE '1969-12-31', DATE '2024-04-01') OR year(ts) NOT BETWEEN 1000 AND 2050",
                "date_trunc('week', ts) > TIMESTAMP '2024-03-25 00:00 UTC' OR date_trunc('quarter', ts) <= TIMESTAMP '1969-10-01 00:00 UTC'",
                "date_trunc('hour', ts) <> TIMESTAMP '2024-04-01 05:45 +05:45' AND NOT (date_trunc('day', ts) = TIMESTAMP '1970-01-01 00:01 UTC')",
                "year(ts) < 90000 AND date(ts) > DATE '-99999-01-01' AND hour(ts) < 2",
                "date(ts) IS NOT DISTINCT FROM DATE '2024-03-31' OR date(ts) IS NULL",
                "date(ts) IS DISTINCT FROM DATE '2024-03-31'")) {
            check("SELECT n, ts FROM %s WHERE %s".formatted(table, condition));
        }
    }

    @Test
    public void testPartitionsAnswerWithoutTheirFiles()
    {
        lake().runner().execute("""
                CREATE TABLE calendar_days WITH (partitioning = ARRAY['day(ts)', 'odd']) AS
                SELECT n, n % 2 AS odd, date_add('hour', n, TIMESTAMP '2030-01-31 00:00:00.000000 UTC') AS ts FROM UNNEST(sequence(0, 71)) AS hours (n)""");
        lake().runner().execute("DELETE FROM calendar_days WHERE n = 70");
        String counts = "SELECT month(ts), odd, count(*) FROM calendar_days GROUP BY 1, 2";
        assertThat(lake().rows(counts)).containsExactlyInAnyOrder(row(1L, 0L, 12L), row(1L, 1L, 12L), row(2L, 0L, 23L), row(2L, 1L, 24L));
        assertThat(TestSkipping.metric(TestSkipping.analyze(counts), "rowGroupsKept")).isZero();
        assertThat(TestSkipping.metric(TestSkipping.analyze("SELECT n FROM calendar_days WHERE date(ts) IN (DATE '2030-01-31', DATE '2030-02-02')"), "filesKept")).isEqualTo(4);
        String joined = "SELECT sum(n) FROM calendar_days JOIN (SELECT max(date_add('day', regionkey, DATE '2030-01-27')) AS day FROM tpch.tiny.region) ON date(ts) = day";
        assertThat(TestSkipping.metric(TestSkipping.analyze(joined), "rowGroupsKept")).isEqualTo(2);
    }

    private static void check(String sql)
    {
        assertThat(HashMultiset.create(lake().rows(sql))).as(sql).isNotEmpty().isEqualTo(HashMultiset.create(lake().rows(TestPushdownEquivalence.plain(), sql)));
    }
}
