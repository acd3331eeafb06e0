package io.serac.server;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

import static io.serac.server.SharedServerTest.TIME_LIMIT;
import static io.serac.server.Sql.execute;
import static io.serac.server.Sql.query;
import static org.assertj.core.api.Assertions.assertThat;

/// Repeats one kind of statement on a table of its own, and knows what the table must hold.
///
/// After `n` steps its keys are 1 to `10 * (n + 1)`, in four partitions. A `MERGE` also writes `n` into every row.
final class Workload
{
    enum Kind
    {
        INSERT, MERGE, OPTIMIZE, EXPIRY
    }

    private final String catalog;
    private final Kind kind;
    private final String table;
    private long steps;
    private final Semaphore expiries = new Semaphore(0);
    private Kind running;
    private volatile long lastExpiryNanos;

    Workload(String catalog, Kind kind)
    {
        this.catalog = catalog;
        this.kind = kind;
        table = "%s.db.killed_%s".formatted(catalog, kind);
        running = kind;
    }

    void create(Connection connection)
            throws SQLException
    {
        execute(connection, "CREATE TABLE %s WITH (partitioning = ARRAY['bucket(k, 4)']) AS SELECT k, BIGINT '0' v FROM UNNEST(sequence(1, 10)) t(k)".formatted(table));
    }

    void repeat(Connection connection)
            throws SQLException
    {
        switch (kind) {
            case INSERT -> step(connection, "INSERT INTO %s SELECT k, 0 FROM UNNEST(sequence(10 * %2$s + 1, 10 * %2$s + 10)) t(k)");
            case OPTIMIZE -> execute(connection, "ALTER TABLE %s EXECUTE optimize(rewrite_all => true)".formatted(table));
            case MERGE, EXPIRY -> {
                running = Kind.MERGE;
                step(connection, """
                        MERGE INTO %s t USING (SELECT k FROM UNNEST(sequence(1, 10 * %2$s + 10)) t(k)) s ON t.k = s.k
                        WHEN MATCHED THEN UPDATE SET v = %2$s WHEN NOT MATCHED THEN INSERT VALUES (s.k, %2$s)""");
            }
        }
        if (kind == Kind.EXPIRY) {
            running = kind;
            long start = System.nanoTime();
            expiries.release();
            execute(connection, "ALTER TABLE %s EXECUTE expire_snapshots(retention_threshold => '0s')".formatted(table));
            lastExpiryNanos = System.nanoTime() - start;
        }
    }

    /// Returns when the next expiry is about this far along. They are so short that a random moment seldom falls in one.
    void awaitExpiry(double progress)
            throws InterruptedException
    {
        expiries.drainPermits();
        assertThat(expiries.tryAcquire(TIME_LIMIT, TimeUnit.MILLISECONDS)).isTrue();
        TimeUnit.NANOSECONDS.sleep((long) (lastExpiryNanos * progress));
    }

    /// Checks that the table is wholly before or after the statement that was cut off, and that all its snapshots have their files.
    ///
    /// @return what became of that statement
    String verify(Connection connection)
            throws SQLException
    {
        String found = query(connection, "SELECT count(*), count(DISTINCT k), max(k), min(v), max(v) FROM " + table).getFirst();
        boolean changesRows = running == Kind.INSERT || running == Kind.MERGE;
        assertThat(found).as(table).isIn(expected(steps), expected(changesRows ? steps + 1 : steps));
        boolean committed = !found.equals(expected(steps));
        steps += committed ? 1 : 0;

        String files = "SELECT file_path FROM %1$s$all_files\" UNION SELECT path FROM %1$s$all_manifests\" UNION SELECT manifest_list FROM %1$s$snapshots\"";
        assertThat(query(connection, files.formatted("%s.db.\"killed_%s".formatted(catalog, kind)))).isNotEmpty().allSatisfy(file -> assertThat(Rivals.path(file)).exists());
        return running + (committed ? ", committed" : "");
    }

    private void step(Connection connection, String sql)
            throws SQLException
    {
        execute(connection, sql.formatted(table, steps + 1));
        steps++;
    }

    private String expected(long step)
    {
        return "%1$s,%1$s,%1$s,%2$s,%2$s".formatted(10 * step + 10, kind == Kind.MERGE || kind == Kind.EXPIRY ? step : 0);
    }
}
