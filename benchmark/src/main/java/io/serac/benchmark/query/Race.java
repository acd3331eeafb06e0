package io.serac.benchmark.query;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Table;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

import static java.util.Objects.requireNonNull;

/// Times workloads on each engine that can run them, in turns, and compares the answers.
final class Race
{
    private static final int MIN_WARM_ROUNDS = 3;
    private static final int MAX_COLD_ROUNDS = 3;
    // Statements that use this up in fewer rounds need no more to warm up
    private static final Duration LONG = Duration.ofSeconds(5);

    private final Lakehouse lakehouse;
    private final Table<Engine, Catalog, Session> connectors;
    private final Workload workload;
    private final Step step;
    private final List<Engine> engines;
    private final Set<Engine> wrong = EnumSet.noneOf(Engine.class);
    private @Nullable List<List<String>> expected;

    /// @param connectors the warm sessions, which races share and add to
    Race(Lakehouse lakehouse, Table<Engine, Catalog, Session> connectors, Workload workload)
    {
        this.lakehouse = lakehouse;
        this.connectors = connectors;
        this.workload = workload;
        this.step = workload.step();
        this.engines = workload.engines();
    }

    /// Runs a scan or a copy once on each connector. Otherwise only the bundled one, which wrote the tables, would have compiled code.
    void rehearse()
            throws SQLException, IOException
    {
        for (Engine engine : engines) {
            if (engine != Engine.DUCKDB && (engines.contains(Engine.DUCKDB) || step.sql().startsWith("CREATE TABLE target"))) {
                run(engine, connector(engine), false);
            }
        }
    }

    Result run(Duration budget)
            throws SQLException, IOException
    {
        Map<Engine, Cost> warm = warm(budget);
        return new Result(workload, warm, step.timedCold() ? cold(budget.dividedBy(2)) : Map.of(), wrong);
    }

    private Map<Engine, Cost> warm(Duration budget)
            throws SQLException, IOException
    {
        ListMultimap<Engine, Cost> costs = ArrayListMultimap.create();
        try (Session duckDb = engines.contains(Engine.DUCKDB) ? Engine.DUCKDB.open(lakehouse, workload) : null) {
            Stopwatch stopwatch = Stopwatch.createStarted();
            for (int round = 0; stopwatch.elapsed().compareTo(round < MIN_WARM_ROUNDS ? LONG.plus(budget) : budget) < 0; round++) {
                for (Engine engine : inTurn(round)) {
                    costs.put(engine, run(engine, engine == Engine.DUCKDB ? requireNonNull(duckDb) : connector(engine), round == 0));
                }
            }
        }
        return Maps.toMap(engines, engine -> Cost.median(costs.get(engine).subList(Math.ceilDiv(costs.get(engine).size() - 1, 3), costs.get(engine).size())));
    }

    private Map<Engine, Cost> cold(Duration budget)
            throws SQLException, IOException
    {
        ListMultimap<Engine, Cost> costs = ArrayListMultimap.create();
        Stopwatch stopwatch = Stopwatch.createStarted();
        for (int round = 0; round == 0 || (round < MAX_COLD_ROUNDS && stopwatch.elapsed().compareTo(budget) < 0); round++) {
            for (Engine engine : inTurn(round)) {
                try (Session session = engine.open(lakehouse, workload)) {
                    costs.put(engine, run(engine, session, false));
                }
            }
        }
        return Maps.toMap(engines, engine -> Cost.median(costs.get(engine)));
    }

    /// Whoever runs next pays for the garbage and the compiling that the last one caused, so the order alternates.
    private List<Engine> inTurn(int round)
    {
        return round % 2 == 0 ? engines : engines.reversed();
    }

    private Session connector(Engine engine)
            throws SQLException, IOException
    {
        if (!connectors.contains(engine, workload.catalog())) {
            connectors.put(engine, workload.catalog(), engine.open(lakehouse, workload));
        }
        return requireNonNull(connectors.get(engine, workload.catalog()));
    }

    private Cost run(Engine engine, Session session, boolean checkChange)
            throws SQLException, IOException
    {
        try {
            return time(engine, session, checkChange);
        }
        catch (SQLException e) {
            // What the step has left would fail those that follow
            for (String sql : step.after()) {
                try {
                    session.run(fill(sql));
                }
                catch (SQLException more) {
                    e.addSuppressed(more);
                }
            }
            throw e;
        }
        finally {
            if (step.changes()) {
                lakehouse.restore(workload.dataset());
            }
        }
    }

    private Cost time(Engine engine, Session session, boolean checkChange)
            throws SQLException, IOException
    {
        runUntimed(session, step.before());
        String sql = fill(step.sql());
        Cost start = lakehouse.cost();
        List<List<String>> answer = lakehouse.run(workload.client(), session, sql);
        Cost cost = lakehouse.cost().since(start);

        if (!step.changes()) {
            compare(engine, answer);
            return cost;
        }
        if (checkChange) {
            // The bundled connector reads what either has written
            compare(engine, connector(engines.getFirst()).run(fill(step.check().orElseThrow())));
        }
        runUntimed(session, step.after());
        return cost;
    }

    private void compare(Engine engine, List<List<String>> answer)
    {
        if (expected == null) {
            expected = answer;
        }
        if (!answer.equals(expected) && wrong.add(engine)) {
            System.err.printf("%s: %s answered %.500s, not %.500s%n", workload.label(), engine, answer, expected);
        }
    }

    private void runUntimed(Session session, List<String> statements)
            throws SQLException, IOException
    {
        for (String sql : statements) {
            session.run(fill(sql));
        }
    }

    private String fill(String sql)
            throws IOException
    {
        return lakehouse.fill(sql, workload.dataset());
    }
}
