package io.serac.benchmark.query;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/// Times a workload's statement on one engine at a time, compares the answers, and puts the table back.
final class Trial
{
    private final Workload workload;
    private final Step step;
    private final Set<Engine> wrong = EnumSet.noneOf(Engine.class);
    private @Nullable List<List<String>> expected;

    Trial(Workload workload)
    {
        this.workload = workload;
        this.step = workload.step();
    }

    Workload workload()
    {
        return workload;
    }

    /// The engines that gave another answer than the first one given.
    Set<Engine> wrong()
    {
        return wrong;
    }

    Cost runWarm(Sessions sessions, Engine engine, boolean checkChange)
            throws SQLException, IOException
    {
        return run(sessions, engine, sessions.warm(engine, workload), checkChange);
    }

    Cost runCold(Sessions sessions, Engine engine)
            throws SQLException, IOException
    {
        try (Session session = engine.open(sessions.lakehouse(), workload)) {
            return run(sessions, engine, session, false);
        }
    }

    private Cost run(Sessions sessions, Engine engine, Session session, boolean checkChange)
            throws SQLException, IOException
    {
        try {
            return time(sessions, engine, session, checkChange);
        }
        catch (SQLException e) {
            // What the step has left would fail those that follow
            for (String sql : step.after()) {
                try {
                    session.run(fill(sessions, sql));
                }
                catch (SQLException more) {
                    e.addSuppressed(more);
                }
            }
            throw e;
        }
        finally {
            if (step.changes()) {
                sessions.lakehouse().restore(workload.dataset());
            }
        }
    }

    private Cost time(Sessions sessions, Engine engine, Session session, boolean checkChange)
            throws SQLException, IOException
    {
        Lakehouse lakehouse = sessions.lakehouse();
        runUntimed(sessions, session, step.before());
        String sql = fill(sessions, step.sql());
        Cost start = lakehouse.cost();
        List<List<String>> answer = lakehouse.run(workload.client(), session, sql);
        Cost cost = lakehouse.cost().since(start);

        if (!step.changes()) {
            compare(engine, answer);
            return cost;
        }
        if (checkChange) {
            // The bundled connector reads what either has written
            compare(engine, sessions.warm(workload.engines().getFirst(), workload).run(fill(sessions, step.check().orElseThrow())));
        }
        runUntimed(sessions, session, step.after());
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

    private void runUntimed(Sessions sessions, Session session, List<String> statements)
            throws SQLException, IOException
    {
        for (String sql : statements) {
            session.run(fill(sessions, sql));
        }
    }

    private String fill(Sessions sessions, String sql)
            throws IOException
    {
        return sessions.lakehouse().fill(sql, workload.dataset());
    }
}
