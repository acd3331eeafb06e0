package io.serac.plugin.write;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import io.airlift.log.Logger;
import io.trino.testing.QueryFailedException;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import java.util.stream.IntStream;

import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.write.Readers.assertQuery;
import static io.serac.plugin.write.Readers.assertTable;
import static io.serac.plugin.write.Readers.count;
import static io.serac.plugin.write.Readers.filesUnder;
import static io.serac.plugin.write.Readers.rows;
import static io.serac.plugin.write.Readers.run;
import static io.serac.plugin.write.Readers.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

public class TestConcurrentWrites
{
    private static final String MERGE = "MERGE INTO %%s t USING (VALUES (%s, '%s')) s(k, shop) ON t.k = s.k WHEN NOT MATCHED THEN INSERT VALUES (s.k, s.shop, 0)";
    private static final String SNAPSHOT = "extra_properties = MAP(ARRAY['write.update.isolation-level', 'write.merge.isolation-level'], ARRAY['snapshot', 'snapshot'])";
    private static final String COPIED = "format_version = 1";
    private static final String VECTORS = "format_version = 3";
    private static final String PLAIN = "format_version = 2";
    private static final AtomicInteger TABLES = new AtomicInteger();

    /// The table's properties, a statement, the one that overtakes it, whether the first still commits, and `sum(k), sum(v)` after both.
    @DataProvider
    public static Object[][] races()
    {
        return new Object[][] {
                {PLAIN, MERGE.formatted(77, "x"), MERGE.formatted(77, "y"), false, "87|0"},
                {PLAIN, MERGE.formatted(77, "x"), MERGE.formatted(78, "y"), true, "165|0"},
                {SNAPSHOT, MERGE.formatted(77, "x"), MERGE.formatted(77, "y"), true, "164|0"},
                {PLAIN, "UPDATE %s SET v = v + 1 WHERE k = 1", "UPDATE %s SET v = v + 10 WHERE k = 2", true, "10|11"},
                {VECTORS, "UPDATE %s SET v = v + 1 WHERE k = 1", "UPDATE %s SET v = v + 10 WHERE k = 2", true, "10|11"},
                {COPIED, "UPDATE %s SET v = v + 1 WHERE k = 1", "UPDATE %s SET v = v + 10 WHERE k = 2", false, "10|10"},
                {SNAPSHOT, "UPDATE %s SET v = v + 1 WHERE k = 1", "UPDATE %s SET v = v + 10 WHERE k = 1", false, "10|10"},
                {VECTORS, "UPDATE %s SET v = v + 1 WHERE k = 1", "DELETE FROM %s WHERE k = 1", false, "9|0"},
                {PLAIN, "UPDATE %s SET v = v + 1 WHERE k = 1", "INSERT INTO %s VALUES (1, 'b', 0)", false, "11|0"},
                {PLAIN, "UPDATE %s SET v = v + 1 WHERE k = 1", "INSERT INTO %s VALUES (5, 'a', 0)", true, "15|1"},
                {PLAIN, "UPDATE %s SET v = v + 1 WHERE k = 2", "INSERT INTO %s VALUES (0, 'a', 0), (5, 'a', 0)", true, "15|1"},
                {PLAIN, "UPDATE %s SET v = v + 1 WHERE k = 2", "INSERT INTO %s VALUES (0, 'a', 0), (2, 'a', 0)", false, "12|0"},
                {VECTORS, "UPDATE %s SET v = v + 1 WHERE k IN (1, 3)", "UPDATE %s SET v = v + 10 WHERE k IN (2, 4)", true, "10|22"},
                {PLAIN, "UPDATE %s SET v = v + 1 WHERE k = 2 AND v = 0", "UPDATE %s SET k = 2 WHERE k IN (1, 3)", false, "10|0"},
                {PLAIN, "DELETE FROM %s WHERE k = 3", "TRUNCATE TABLE %s", false, "null|null"},
                {PLAIN, "DELETE FROM %s WHERE shop = 'a'", "INSERT INTO %s VALUES (5, 'a', 0), (6, 'b', 0)", true, "6|0"},
                {PLAIN, "DELETE FROM %s WHERE k <= 4", "INSERT INTO %s VALUES (4, 'a', 0), (6, 'a', 0)", false, "20|0"},
                {PLAIN, "DELETE FROM %1$s WHERE k = (SELECT max(k) - 2 FROM %1$s)", "DELETE FROM %s WHERE k = 4", false, "6|0"},
                {PLAIN, "INSERT INTO %s VALUES (5, 'a', NULL)", "ALTER TABLE %s ADD COLUMN extra integer", true, "15|0"},
                {PLAIN, "INSERT INTO %s VALUES (5, 'a', 1)", "CREATE OR REPLACE TABLE %s AS SELECT 1 k, 2 shop, 3 v", false, "1|3"},
        };
    }

    @Test(dataProvider = "races")
    public void conflictsOnlyWhenItMust(String properties, String statement, String overtaking, boolean commits, String sums)
    {
        String name = "raced_" + TABLES.incrementAndGet();
        run("CREATE TABLE %s WITH (partitioning = ARRAY['shop'], %s) AS SELECT CAST(k AS integer) k, VARCHAR 'a' shop, 0 v FROM UNNEST(sequence(1, 4)) t(k)".formatted(name, properties));
        Set<Path> kept = new HashSet<>(filesUnder(table(name).location()));
        Runnable race = () -> overtaken(statement.formatted(name), () -> {
            List<Path> before = filesUnder(table(name).location());
            run(overtaking.formatted(name));
            filesUnder(table(name).location()).stream().filter(file -> !before.contains(file)).forEach(kept::add);
        });
        if (commits) {
            race.run();
        }
        else {
            assertThatThrownBy(race::run).hasMessageContaining("retry");
            assertThat(filesUnder(table(name).location())).hasSameElementsAs(kept);
        }
        assertQuery("SELECT sum(k), sum(v) FROM " + name, sums);
    }

    @Test
    public void replacementKeepsTheHistoryThatGrewMeanwhile()
    {
        run("CREATE TABLE supplanted AS SELECT 1 k", "INSERT INTO supplanted VALUES 2");
        overtaken("CREATE OR REPLACE TABLE supplanted WITH (format_version = 3, partitioning = ARRAY['added']) AS SELECT 9 k, 8 added", () -> {
            run("INSERT INTO supplanted VALUES 3", "ALTER TABLE supplanted EXECUTE create_tag('late')");
            lake().rows(lake().session("expire_snapshots_min_retention", "0s"), "ALTER TABLE supplanted EXECUTE expire_snapshots(retention_threshold => '0s')");
        });
        assertTable("supplanted", "9|8");
        assertQuery("SELECT k FROM supplanted FOR VERSION AS OF 'late'", "1", "2", "3");
        assertThat(table("supplanted").snapshots()).hasSize(2);
        assertThat(rows("SELECT \"$row_id\" FROM supplanted")).containsExactly("0");

        assertThatThrownBy(() -> overtaken("CREATE OR REPLACE TABLE supplanted WITH (format_version = 3) AS SELECT 7 other", () -> run("ALTER TABLE supplanted ADD COLUMN rival date"))).hasMessageContaining("retry");
        assertTable("supplanted", "9|8|null");
    }

    @Test
    public void lostRaceLogsNoWarning()
    {
        run("CREATE TABLE outrun AS SELECT * FROM (VALUES 1, 2) t(k)");
        ByteArrayOutputStream warnings = new ByteArrayOutputStream();
        Handler handler = new StreamHandler(warnings, new SimpleFormatter());
        handler.setLevel(Level.WARNING);
        handler.setFilter(record -> record.getLoggerName().matches("(io\\.serac|org\\.apache\\.iceberg)\\..*"));
        java.util.logging.Logger.getLogger("").addHandler(handler);
        try {
            for (String statement : List.of("INSERT INTO outrun VALUES 3", "DELETE FROM outrun WHERE k = 1", "ALTER TABLE outrun EXECUTE optimize", "CREATE OR REPLACE TABLE outrun AS TABLE outrun", "ALTER TABLE outrun ADD COLUMN v date")) {
                overtaken(statement, () -> run("INSERT INTO outrun VALUES 10"));
            }
        }
        finally {
            java.util.logging.Logger.getLogger("").removeHandler(handler);
        }
        handler.flush();
        assertThat(warnings.toString(UTF_8)).isEmpty();
        assertQuery("SELECT sum(k), count(v) FROM outrun", "45|0");
    }

    @Test
    public void deleteDoesNotMissRowsThatCompactionMoved()
    {
        run("CREATE TABLE compacted AS SELECT * FROM (VALUES 1, 2) t(k)", "INSERT INTO compacted VALUES 3, 4");
        assertThatThrownBy(() -> overtaken("DELETE FROM compacted WHERE k = 3", () -> run("ALTER TABLE bundled.db.compacted EXECUTE optimize")))
                .hasMessageContaining("removed or rewritten");
        assertTable("compacted", "1", "2", "3", "4");
    }

    @Test
    public void losesNoInsertOfManyClientsAndWritesLittleMetadata()
    {
        run("CREATE TABLE crowded (client integer, n integer)");
        inParallel(32, client -> IntStream.range(0, 10).forEach(n -> run("INSERT INTO crowded VALUES (%s, %s)".formatted(client, 10 * client + n))));
        assertQuery("SELECT count(*), count(DISTINCT n) FROM crowded", "320|320");
        long bytes = filesUnder(table("crowded").location() + "/metadata").stream().mapToLong(file -> file.toFile().length()).sum();
        Logger.get(getClass()).info("320 INSERTs left %s bytes of metadata", bytes);
        // The bundled connector leaves 166 MB
        assertThat(bytes).isLessThan(166_000_000 / 5);
    }

    @Test
    public void keepsJustTheInsertsThatSucceeded()
    {
        run("CREATE TABLE impatient (n integer) WITH (max_commit_retry = 1)");
        Set<String> succeeded = ConcurrentHashMap.newKeySet();
        // Two catalogs take no turns with each other, like two servers
        List<String> catalogs = List.of("lake", HookedDriver.catalog());
        inParallel(6, client -> IntStream.range(20 * client, 20 * client + 20)
                .filter(n -> commits("INSERT INTO %s.db.impatient VALUES %s".formatted(catalogs.get(client % 2), n)))
                .forEach(n -> succeeded.add(Integer.toString(n))));
        assertThat(succeeded).isNotEmpty();
        assertQuery("SELECT n FROM impatient", succeeded.toArray(String[]::new));
    }

    @Test
    public void losesNoUpdateOfDifferentRows()
    {
        for (int version = 2; version <= 3; version++) {
            String name = "counters_" + version;
            run("CREATE TABLE %s WITH (format_version = %s) AS SELECT k, 0 v FROM UNNEST(sequence(0, 9)) t(k)".formatted(name, version));
            // Each client's keys lie between those of the others
            inParallel(4, client -> IntStream.range(0, 4).forEach(_ -> assertThat(count("UPDATE %s SET v = v + 1 WHERE k IN (%s, %s)".formatted(name, client, client + 4))).isEqualTo(2)));
            assertQuery("SELECT count(*), sum(v) FROM " + name, "10|32");
            assertThat(rows("SELECT record_count FROM \"%s$files\" WHERE content = 1".formatted(name))).containsExactly("8");
        }
    }

    @DataProvider
    public static Object[][] compactions()
    {
        return new Object[][] {{2, false}, {3, true}};
    }

    @Test(dataProvider = "compactions")
    public void matchesAModelBesideCompaction(int formatVersion, boolean partialProgress)
    {
        String name = "churned_" + TABLES.incrementAndGet();
        run("CREATE TABLE %s WITH (format_version = %s, partitioning = ARRAY['bucket(k, 3)']) AS SELECT k, 0 v FROM UNNEST(sequence(0, 29)) t(k)".formatted(name, formatVersion));
        Map<Integer, Integer> model = new HashMap<>();
        IntStream.range(0, 30).forEach(k -> model.put(k, 0));
        AtomicBoolean done = new AtomicBoolean();
        Multiset<String> outcomes = ConcurrentHashMultiset.create();
        Runnable changes = () -> {
            Random random = new Random(formatVersion);
            for (int step = 1; step <= Integer.getInteger("serac.changes", 12); step++) {
                int k = random.nextInt(30);
                boolean deletes = model.containsKey(k) && random.nextBoolean();
                boolean committed = commits(deletes
                        ? "DELETE FROM %s WHERE k = %s".formatted(name, k)
                        : "MERGE INTO %s t USING (VALUES (%s, %s)) s(k, v) ON t.k = s.k WHEN MATCHED THEN UPDATE SET v = s.v WHEN NOT MATCHED THEN INSERT VALUES (s.k, s.v)".formatted(name, k, step));
                outcomes.add(committed ? "change" : "failed change");
                if (committed && deletes) {
                    model.remove(k);
                }
                else if (committed) {
                    model.put(k, step);
                }
            }
        };
        inParallel(2, client -> {
            try {
                if (client == 0) {
                    changes.run();
                }
                while (client == 1 && !done.get()) {
                    outcomes.add(commits("ALTER TABLE %s EXECUTE optimize(partial_progress => %s)".formatted(name, partialProgress)) ? "optimize" : "failed optimize");
                }
            }
            finally {
                done.set(true);
            }
        });
        Logger.get(getClass()).info("With partial_progress => %s: %s", partialProgress, outcomes);
        assertThat(outcomes).contains("change");
        assertThat(partialProgress && outcomes.contains("failed optimize")).isFalse();
        assertTable(name, model.entrySet().stream().map(row -> row.getKey() + "|" + row.getValue()).toArray(String[]::new));
    }

    /// The only failure allowed is one that says to retry.
    private static boolean commits(String sql)
    {
        try {
            run(sql);
            return true;
        }
        catch (QueryFailedException e) {
            assertThat(e).hasMessageContaining("retry the statement");
            return false;
        }
    }

    /// Lets `other` commit just before the statement would have.
    private static void overtaken(String statement, Runnable other)
    {
        HookedDriver.execute(statement, swap -> {
            other.run();
            return swap.call();
        });
    }

    private static void inParallel(int clients, IntConsumer client)
    {
        try (ExecutorService threads = Executors.newFixedThreadPool(clients)) {
            IntStream.range(0, clients).mapToObj(index -> CompletableFuture.runAsync(() -> client.accept(index), threads)).toList().forEach(CompletableFuture::join);
        }
    }
}
