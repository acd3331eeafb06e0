package io.serac.benchmark.query;

import io.serac.server.TextTable;
import org.jspecify.annotations.Nullable;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

import static java.util.stream.Collectors.joining;

/// The results as Markdown: a table of the groups, and one of every statement.
final class Report
{
    private static final List<String> GROUPS = List.of("Group", "Statements", "Geometric mean", "Worst", "Best", "Geometric mean, cold", "Worst, cold", "Best, cold");
    private static final List<String> STATEMENTS = List.of(
            "Group", "Statement", "Bundled", "Serac", "Speed-up", "DuckDB", "Bundled, cold", "Serac, cold", "Speed-up, cold", "DuckDB, cold");

    private Report() {}

    static String markdown(List<Result> results, Map<Workload, String> failures)
    {
        Map<String, List<Result>> groups = new LinkedHashMap<>(Result.byGroup(results));
        groups.put("all", results);
        return "%s%nTimes are in milliseconds, and Serac's losses in bold. What the bundled connector lacks has no speed-up.%n%n%s%s".formatted(
                new TextTable(GROUPS, groups.entrySet().stream().map(group -> summary(group.getKey(), group.getValue())).toList()),
                new TextTable(STATEMENTS, results.stream().map(Report::row).toList()),
                failures.entrySet().stream().map(failure -> "%n**FAILED** %s: %s%n".formatted(failure.getKey().label(), failure.getValue())).collect(joining()));
    }

    static String ratio(double speedup)
    {
        return String.format(Locale.ROOT, speedup < 1.1 ? "%.2fx" : "%.1fx", speedup);
    }

    private static List<String> summary(String group, List<Result> results)
    {
        List<Double> warm = Result.speedups(results, Result::warm);
        return Stream.of(List.of(group, String.valueOf(warm.size())), range(warm), range(Result.speedups(results, Result::cold))).flatMap(List::stream).toList();
    }

    private static List<String> range(List<Double> speedups)
    {
        if (speedups.isEmpty()) {
            return List.of("", "", "");
        }
        return Stream.of(Result.geometricMean(speedups), Collections.min(speedups), Collections.max(speedups)).map(Report::marked).toList();
    }

    private static List<String> row(Result result)
    {
        String name = result.workload().name() + (result.wrong().isEmpty() ? "" : " **WRONG ANSWER: %s**".formatted(result.wrong()));
        return Stream.of(List.of(result.workload().group(), name), cells(result.warm()), cells(result.cold())).flatMap(List::stream).toList();
    }

    private static List<String> cells(Map<Engine, Cost> costs)
    {
        return List.of(time(costs.get(Engine.BUNDLED)), time(costs.get(Engine.SERAC)), Result.speedup(costs).map(Report::marked).orElse(""), time(costs.get(Engine.DUCKDB)));
    }

    private static String marked(double speedup)
    {
        return (speedup < 1 ? "**%s**" : "%s").formatted(ratio(speedup));
    }

    private static String time(@Nullable Cost cost)
    {
        return cost == null ? "" : String.format(Locale.ROOT, cost.millis() < 10 ? "%.1f" : "%,.0f", cost.millis());
    }
}
