package io.serac.benchmark.query;

import io.serac.server.TextTable;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

import static java.util.stream.Collectors.joining;

/// The results as Markdown: a table of the groups, and one of every statement.
final class Report
{
    private static final List<String> GROUPS = List.of(
            "Group", "Faster / tied / slower", "Geometric mean", "Worst", "Best", "Faster / tied / slower, cold", "Geometric mean, cold", "Worst, cold", "Best, cold");
    private static final List<String> STATEMENTS = List.of(
            "Group", "Statement", "Bundled", "Serac", "Speed-up", "Rounds won", "DuckDB", "Bundled, cold", "Serac, cold", "Speed-up, cold", "Rounds won, cold", "DuckDB, cold");

    private Report() {}

    static String markdown(List<Result> results, Map<Workload, String> failures)
    {
        Map<String, List<Result>> groups = new LinkedHashMap<>(Result.byGroup(results));
        groups.put("all", results);
        return "%s%nTimes are in milliseconds. Ties are in italics, and Serac's losses in bold. What the bundled connector lacks has no speed-up.%n%n%s%s".formatted(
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
        return Stream.of(List.of(group), summary(results, Result::warm), summary(results, Result::cold)).flatMap(List::stream).toList();
    }

    private static List<String> summary(List<Result> results, Function<Result, Rounds> rounds)
    {
        List<Double> speedups = Result.speedups(results, rounds);
        if (speedups.isEmpty()) {
            return List.of("", "", "", "");
        }
        long wins = results.stream().map(rounds).filter(Rounds::isWin).count();
        long losses = results.stream().map(rounds).filter(Rounds::isLoss).count();
        return List.of(
                "%s / %s / %s".formatted(wins, speedups.size() - wins - losses, losses),
                ratio(Result.geometricMean(speedups)),
                ratio(Collections.min(speedups)),
                ratio(Collections.max(speedups)));
    }

    private static List<String> row(Result result)
    {
        Set<Engine> wrong = result.trial().wrong();
        String name = result.workload().name() + (wrong.isEmpty() ? "" : " **WRONG ANSWER: %s**".formatted(wrong));
        return Stream.of(List.of(result.workload().group(), name), cells(result.warm()), cells(result.cold())).flatMap(List::stream).toList();
    }

    private static List<String> cells(Rounds rounds)
    {
        return List.of(
                time(rounds, Engine.BUNDLED),
                time(rounds, Engine.SERAC),
                rounds.speedup().map(speedup -> (rounds.isWin() ? "%s" : rounds.isLoss() ? "**%s**" : "*%s*").formatted(ratio(speedup))).orElse(""),
                rounds.speedup().map(_ -> "%s of %s".formatted(rounds.won(), rounds.costs().size())).orElse(""),
                time(rounds, Engine.DUCKDB));
    }

    private static String time(Rounds rounds, Engine engine)
    {
        return rounds.median(engine).map(cost -> String.format(Locale.ROOT, cost.millis() < 10 ? "%.1f" : "%,.0f", cost.millis())).orElse("");
    }
}
