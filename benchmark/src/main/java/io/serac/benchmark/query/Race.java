package io.serac.benchmark.query;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

import static java.util.Comparator.comparingInt;

/// One workload's rounds, with warm caches or with empty ones. They are run two at a time, between those of other races,
/// so that no statement has all of its rounds while the JVM is still compiling.
final class Race
{
    // The fewest that can decide a race
    private static final int MIN_COMPARED_ROUNDS = 6;
    private static final int MIN_LONE_ROUNDS = 2;

    private final Trial trial;
    private final boolean cold;
    private final List<Map<Engine, Cost>> costs = new ArrayList<>();
    private Duration spent = Duration.ZERO;

    Race(Trial trial, boolean cold)
    {
        this.trial = trial;
        this.cold = cold;
    }

    Workload workload()
    {
        return trial.workload();
    }

    /// Warm races leave out their first two rounds, or their first quarter.
    Rounds rounds()
    {
        int warmUp = cold || costs.size() <= 2 ? 0 : Math.max(2, costs.size() / 8 * 2);
        return new Rounds(List.copyOf(costs.subList(warmUp, costs.size())));
    }

    boolean hasBegun()
    {
        return !costs.isEmpty();
    }

    /// Races take turns until each has the rounds that could decide it. After that they share the time.
    static Comparator<Race> urgency()
    {
        return Comparator.<Race>comparingInt(race -> race.lacksRounds() ? race.costs.size() : Integer.MAX_VALUE).thenComparing(race -> race.lacksRounds() ? Duration.ZERO : race.spent);
    }

    /// @param least how long any race goes on
    /// @param most how long a close one does
    boolean isOver(Duration least, Duration most)
    {
        return !lacksRounds() && spent.compareTo(isCompared() && !rounds().isDecided() ? Comparators.max(least, most) : least) >= 0;
    }

    /// Whoever runs next pays for the garbage and the compiling that the last one caused, so the order alternates, as does who begins.
    void runTwoRounds(Sessions sessions)
            throws SQLException, IOException
    {
        Stopwatch stopwatch = Stopwatch.createStarted();
        List<Engine> first = costs.size() % 4 == 0 ? workload().engines() : workload().engines().reversed();
        for (List<Engine> order : List.of(first, first.reversed())) {
            Map<Engine, Cost> round = new EnumMap<>(Engine.class);
            for (Engine engine : order) {
                round.put(engine, cold ? trial.runCold(sessions, engine) : trial.runWarm(sessions, engine, costs.isEmpty()));
            }
            costs.add(round);
        }
        spent = spent.plus(stopwatch.elapsed());
    }

    @Override
    public String toString()
    {
        return "%s%s  %s".formatted(workload().label(), cold ? ", cold" : "", rounds());
    }

    private boolean lacksRounds()
    {
        if (isCompared()) {
            return rounds().costs().size() < MIN_COMPARED_ROUNDS;
        }
        // A new process each time gains nothing from a warm-up
        return costs.size() < (workload().client() == Workload.Client.LAUNCHER ? 1 : 2) * MIN_LONE_ROUNDS;
    }

    private boolean isCompared()
    {
        return workload().engines().contains(Engine.BUNDLED);
    }
}
