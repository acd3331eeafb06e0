package io.serac.benchmark.query;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

import static java.util.Objects.requireNonNull;

/// An engine that did not run has no costs, and only some queries have cold ones.
///
/// @param wrong the engines that gave another answer than the first one given
record Result(Workload workload, Map<Engine, Cost> warm, Map<Engine, Cost> cold, Set<Engine> wrong)
{
    /// How many times as fast as the bundled connector Serac is.
    static Optional<Double> speedup(Map<Engine, Cost> costs)
    {
        return Optional.ofNullable(costs.get(Engine.BUNDLED)).map(bundled -> bundled.millis() / requireNonNull(costs.get(Engine.SERAC)).millis());
    }

    static List<Double> speedups(List<Result> results, Function<Result, Map<Engine, Cost>> costs)
    {
        return results.stream().flatMap(result -> speedup(costs.apply(result)).stream()).toList();
    }

    /// Leaves out the groups in which only Serac ran.
    static Map<String, List<Result>> byGroup(List<Result> results)
    {
        return results.stream()
                .filter(result -> speedup(result.warm()).isPresent())
                .collect(Collectors.groupingBy(result -> result.workload().group(), LinkedHashMap::new, Collectors.toList()));
    }

    static double geometricMean(List<Double> speedups)
    {
        return Math.exp(speedups.stream().mapToDouble(Math::log).average().orElseThrow());
    }
}
