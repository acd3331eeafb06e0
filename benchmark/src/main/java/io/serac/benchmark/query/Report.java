package io.serac.benchmark.query;

import io.serac.server.TextTable;
import org.jspecify.annotations.Nullable;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/// The results as Markdown.
final class Report
{
    private static final List<String> HEADER = List.of(
            "Shape", "Query", "Bundled", "Serac", "Speed-up", "DuckDB", "Bundled, cold", "Serac, cold", "Speed-up, cold", "DuckDB, cold");

    private Report() {}

    static String markdown(List<Result> results)
    {
        return "%s%nTimes are in milliseconds, and Serac's losses in bold. Speed-up, warm: %s. Cold: %s.%n".formatted(
                new TextTable(HEADER, results.stream().map(Report::row).toList()),
                summary(results, Result::warm),
                summary(results, Result::cold));
    }

    static String ratio(double speedup)
    {
        return String.format(Locale.ROOT, speedup < 1.1 ? "%.2fx" : "%.1fx", speedup);
    }

    private static List<String> row(Result result)
    {
        String name = result.workload().name() + (result.wrong().isEmpty() ? "" : " **WRONG ANSWER: %s**".formatted(result.wrong()));
        return Stream.of(List.of(result.workload().shape(), name), cells(result.warm()), cells(result.cold())).flatMap(List::stream).toList();
    }

    private static List<String> cells(Map<Engine, Double> times)
    {
        String speedup = Result.speedup(times, Engine.SERAC).map(value -> (value < 1 ? "**%s**" : "%s").formatted(ratio(value))).orElse("");
        return List.of(time(times.get(Engine.BUNDLED)), time(times.get(Engine.SERAC)), speedup, time(times.get(Engine.DUCKDB)));
    }

    private static String time(@Nullable Double milliseconds)
    {
        return milliseconds == null ? "" : String.format(Locale.ROOT, milliseconds < 10 ? "%.1f" : "%,.0f", milliseconds);
    }

    private static String summary(List<Result> results, Function<Result, Map<Engine, Double>> times)
    {
        DoubleSummaryStatistics logarithms = results.stream()
                .flatMap(result -> Result.speedup(times.apply(result), Engine.SERAC).stream())
                .mapToDouble(Math::log)
                .summaryStatistics();
        if (logarithms.getCount() == 0) {
            return "not timed";
        }
        return "geometric mean %s, worst %s".formatted(ratio(Math.exp(logarithms.getAverage())), ratio(Math.exp(logarithms.getMin())));
    }
}
