package io.serac.benchmark.query;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.math.Quantiles;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

import static java.lang.Math.ceilDiv;
import static java.util.Objects.requireNonNull;

/// Times one workload on each engine that can run it, in turns, and compares every answer.
final class Race
{
    private static final int MIN_WARM_ROUNDS = 3;
    private static final int MAX_COLD_ROUNDS = 3;

    private final Lakehouse lakehouse;
    private final Workload workload;
    private final List<Engine> engines;
    private final Set<Engine> wrong = EnumSet.noneOf(Engine.class);
    private @Nullable List<List<String>> expected;

    Race(Lakehouse lakehouse, Workload workload)
    {
        this.lakehouse = lakehouse;
        this.workload = workload;
        this.engines = Engine.able(workload);
    }

    /// Runs the workload once on each connector, so that the JVM has seen every kind of query before any is timed.
    void rehearse()
            throws SQLException, IOException
    {
        for (Engine engine : List.of(Engine.BUNDLED, Engine.SERAC)) {
            timeCold(engine);
        }
    }

    Result run(Duration budget)
            throws SQLException, IOException
    {
        Map<Engine, Double> warm = warm(budget);
        return new Result(workload, warm, workload.write().isPresent() ? Map.of() : cold(budget.dividedBy(2)), wrong);
    }

    private Map<Engine, Double> warm(Duration budget)
            throws SQLException, IOException
    {
        Map<Engine, Session> sessions = new EnumMap<>(Engine.class);
        for (Engine engine : engines) {
            sessions.put(engine, engine.open(lakehouse, workload.dataset()));
        }
        ListMultimap<Engine, Double> times = ArrayListMultimap.create();
        Stopwatch stopwatch = Stopwatch.createStarted();
        for (int round = 0; round < MIN_WARM_ROUNDS || stopwatch.elapsed().compareTo(budget) < 0; round++) {
            for (Engine engine : inTurn(round)) {
                times.put(engine, time(engine, requireNonNull(sessions.get(engine))));
            }
        }
        for (Session session : sessions.values()) {
            session.close();
        }
        return Maps.toMap(engines, engine -> Quantiles.median().compute(Lists.reverse(times.get(engine)).subList(0, ceilDiv(times.get(engine).size(), 2))));
    }

    private Map<Engine, Double> cold(Duration budget)
            throws SQLException, IOException
    {
        ListMultimap<Engine, Double> times = ArrayListMultimap.create();
        Stopwatch stopwatch = Stopwatch.createStarted();
        for (int round = 0; round == 0 || (round < MAX_COLD_ROUNDS && stopwatch.elapsed().compareTo(budget) < 0); round++) {
            for (Engine engine : inTurn(round)) {
                times.put(engine, timeCold(engine));
            }
        }
        return Maps.toMap(engines, engine -> Quantiles.median().compute(times.get(engine)));
    }

    /// Whoever runs next pays for the garbage and the compiling that the last one caused, so the order alternates.
    private List<Engine> inTurn(int round)
    {
        return round % 2 == 0 ? engines : engines.reversed();
    }

    private double timeCold(Engine engine)
            throws SQLException, IOException
    {
        try (Session session = engine.open(lakehouse, workload.dataset())) {
            return time(engine, session);
        }
    }

    private double time(Engine engine, Session session)
            throws SQLException
    {
        if (workload.write().isPresent()) {
            lakehouse.library().purge("target");
            for (String sql : workload.write().get().preparation()) {
                session.run(sql);
            }
        }
        long start = System.nanoTime();
        List<List<String>> answer = session.run(workload.sql());
        double milliseconds = (System.nanoTime() - start) / 1e6;

        if (workload.write().isPresent()) {
            answer = session.run(workload.write().get().check());
        }
        if (expected == null) {
            expected = answer;
        }
        if (!answer.equals(expected) && wrong.add(engine)) {
            System.err.printf("%s: %s answered %.500s, not %.500s%n", workload.label(), engine, answer, expected);
        }
        return milliseconds;
    }
}
