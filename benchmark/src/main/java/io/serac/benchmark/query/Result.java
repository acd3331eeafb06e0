package io.serac.benchmark.query;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// A workload's races. Only some queries have a cold one.
record Result(Trial trial, Race warmRace, Optional<Race> coldRace)
{
    static Result start(Workload workload)
    {
        Trial trial = new Trial(workload);
        return new Result(trial, new Race(trial, false), workload.step().timedCold() ? Optional.of(new Race(trial, true)) : Optional.empty());
    }

    Workload workload()
    {
        return trial.workload();
    }

    Stream<Race> races()
    {
        return Stream.concat(Stream.of(warmRace), coldRace.stream());
    }

    Rounds warm()
    {
        return warmRace.rounds();
    }

    Rounds cold()
    {
        return coldRace.map(Race::rounds).orElse(Rounds.NONE);
    }

    static List<Double> speedups(List<Result> results, Function<Result, Rounds> rounds)
    {
        return results.stream().flatMap(result -> rounds.apply(result).speedup().stream()).toList();
    }

    /// Leaves out the groups in which only Serac ran.
    static Map<String, List<Result>> byGroup(List<Result> results)
    {
        return results.stream()
                .filter(result -> result.warm().speedup().isPresent())
                .collect(Collectors.groupingBy(result -> result.workload().group(), LinkedHashMap::new, Collectors.toList()));
    }

    static double geometricMean(List<Double> speedups)
    {
        return Math.exp(speedups.stream().mapToDouble(Math::log).average().orElseThrow());
    }
}
