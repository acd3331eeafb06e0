package io.serac.plugin.scan;

import io.trino.Session;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.scan.RandomTable.COLUMNS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/// Every shortcut must give what the engine gives when the connector does nothing but read.
public class TestPushdownEquivalence
{
    private static final int QUERIES = 12;

    private static final Map<Long, RandomTable> TABLES = new ConcurrentHashMap<>();

    @DataProvider
    public Object[] seeds()
    {
        return LongStream.range(0, Long.getLong("seeds", 3)).boxed().toArray();
    }

    private static RandomTable table(long seed)
    {
        RandomTable table = TABLES.computeIfAbsent(seed, RandomTable::new);
        // Each test gets the same queries whichever others run
        table.random().setSeed(seed);
        return table;
    }

    @Test(dataProvider = "seeds")
    public void testPlainScanGivesTheLiveRows(long seed)
    {
        RandomTable table = table(seed);
        assertThat(lake().rows(plain(), "SELECT id FROM %s ORDER BY id".formatted(table.name())).stream().map(List::getFirst)).containsExactlyElementsOf(table.liveIds());
    }

    @Test(dataProvider = "seeds")
    public void testFilters(long seed)
    {
        RandomTable table = table(seed);
        check(3 * QUERIES, () -> "SELECT count(*), checksum((id, s, r, tags)) FROM %s WHERE %s".formatted(table.name(), predicate(table, 2)));
    }

    @Test(dataProvider = "seeds")
    public void testAggregates(long seed)
    {
        RandomTable table = table(seed);
        // Adding zero makes the two zeros, which tie, look alike
        check(2 * QUERIES, () -> {
            String column = table.pick(COLUMNS);
            String tail = column.equals("x") || column.equals("r.f") ? " + 0" : "";
            String aggregates = table.pick(List.of("count(*), min(%1$s)%2$s, max(%1$s)%2$s", "count(%1$s)", "max(%1$s)%2$s", "min(%1$s)%2$s")).formatted(column, tail);
            return "SELECT %s FROM %s WHERE %s".formatted(aggregates, table.name(), table.pick(List.of("true", "id > " + table.literal("id"), predicate(table, 0))));
        });
    }

    @Test(dataProvider = "seeds")
    public void testTopN(long seed)
    {
        RandomTable table = table(seed);
        check(2 * QUERIES, () -> {
            String column = table.pick(COLUMNS);
            String rest = "FROM %s WHERE %s ORDER BY %s %s %s".formatted(
                    table.name(),
                    table.pick(List.of("true", predicate(table, 0))),
                    column,
                    table.pick(List.of("ASC", "DESC")),
                    table.pick(List.of("", "NULLS FIRST")));
            int limit = table.pick(List.of(1, 7, 300));
            return table.random().nextBoolean()
                    ? "SELECT id, s, tags %s, id LIMIT %s".formatted(rest, limit)
                    : "SELECT count(*), checksum(c%s) FROM (SELECT %s AS c %s LIMIT %s)".formatted(column.equals("x") || column.equals("r.f") ? " + 0" : "", column, rest, limit);
        });
    }

    @Test(dataProvider = "seeds")
    public void testLimit(long seed)
    {
        RandomTable table = table(seed);
        check(QUERIES / 2, () -> "SELECT count(DISTINCT id) FROM (SELECT id FROM %s WHERE %s LIMIT %s)".formatted(table.name(), predicate(table, 0), table.pick(List.of(1, 400, 2000))));
    }

    @Test(dataProvider = "seeds")
    public void testDynamicFilters(long seed)
    {
        RandomTable table = table(seed);
        check(QUERIES, () -> "SELECT count(*), checksum(a.id) FROM %1$s a JOIN (SELECT * FROM %1$s WHERE id BETWEEN %2$s AND %2$s + 3) b ON a.%3$s %4$s b.%3$s".formatted(
                table.name(),
                table.literal("id"),
                table.pick(COLUMNS),
                table.pick(List.of("=", "=", "<", "IS NOT DISTINCT FROM"))));
    }

    @Test(dataProvider = "seeds")
    public void testProjections(long seed)
    {
        RandomTable table = table(seed);
        check(QUERIES / 2, () -> "SELECT sum(n), sum(r.i), %s, checksum((id, cardinality(tags), contains(tags, %s))) FROM %s WHERE %s".formatted(
                table.pick(List.of("max(n)", "count(r)")),
                table.literal("s"),
                table.name(),
                predicate(table, 0)));
    }

    private static void check(int count, Supplier<String> queries)
    {
        Stream.generate(queries).limit(count).forEach(sql -> assertThat(lake().runner().execute(sql).getMaterializedRows())
                .as(sql)
                .isEqualTo(lake().runner().execute(plain(), sql).getMaterializedRows()));
    }

    static Session plain()
    {
        return Session.builder(lake().session("pushdown_enabled", "false")).setCatalogSessionProperty("lake", "projection_pushdown_enabled", "false").build();
    }

    private static String predicate(RandomTable table, int depth)
    {
        String column = table.pick(COLUMNS);
        String not = table.pick(List.of("", "", "NOT "));
        return switch (table.random().nextInt(depth > 0 ? 14 : 9)) {
            case 0, 1, 2 -> "%s %s %s".formatted(column, table.pick(List.of("=", "<>", "<", "<=", ">", ">=", "IS DISTINCT FROM")), table.literal(column));
            case 3 -> "%s %sBETWEEN %s AND %s".formatted(column, not, table.literal(column), table.literal(column));
            case 4 -> "%s %sIN (%s)".formatted(column, not, Stream.generate(() -> table.literal(column)).limit(table.pick(List.of(2, 9))).collect(joining(", ")));
            case 5 -> "%s IS %sNULL".formatted(table.pick(List.of(column, "r", "tags")), not);
            case 6 -> "s %sLIKE %s".formatted(not, table.pick(List.of("'a%'", "'%b'", "'%long%1'", "'a!%%' ESCAPE '!'", "'b_%'", "'€%'", "'%'", "'a-long-text-that-out%'")));
            case 7 -> "%s %s %s".formatted(table.pick(List.of("year(ts) - 1970", "year(d) - 1970", "cardinality(tags)", "length(s)", "CAST(b AS integer)")), table.pick(List.of("=", "<", ">")), table.random().nextInt(2));
            case 8 -> not + table.pick(List.of(
                    "year(ts) = 1969",
                    "starts_with(s, %s)".formatted(table.pick(List.of("''", "'a'", "'a%'", "'b_'", "'€'", table.literal("s")))),
                    "date(ts) >= date(%s)".formatted(table.literal("ts")),
                    "date_trunc('month', ts) = TIMESTAMP '1969-12-01 00:00 UTC'",
                    "contains(tags, %s)".formatted(table.literal("s"))));
            default -> "%s(%s %s %s)".formatted(not, predicate(table, depth - 1), table.pick(List.of("AND", "OR")), predicate(table, depth - 1));
        };
    }
}
