package io.serac.benchmark.query;

import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static java.util.Objects.requireNonNull;

/// Times in milliseconds. An engine that did not run has none, and writes have no cold times.
///
/// @param wrong the engines that gave another answer than the bundled connector's first
record Result(Workload workload, Map<Engine, Double> warm, Map<Engine, Double> cold, Set<Engine> wrong)
{
    /// How many times as fast as the bundled connector.
    static Optional<Double> speedup(Map<Engine, Double> times, Engine engine)
    {
        return Optional.ofNullable(times.get(engine)).map(time -> requireNonNull(times.get(Engine.BUNDLED)) / time);
    }
}
