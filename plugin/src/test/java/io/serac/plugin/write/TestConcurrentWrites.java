package io.serac.plugin.write;

import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

import static io.serac.plugin.write.Readers.assertQuery;
import static io.serac.plugin.write.Readers.assertTable;
import static io.serac.plugin.write.Readers.count;
import static io.serac.plugin.write.Readers.filesUnder;
import static io.serac.plugin.write.Readers.rows;
import static io.serac.plugin.write.Readers.run;
import static io.serac.plugin.write.Readers.table;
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
    public void deleteDoesNotMissRowsThatCompactionMoved()
    {
        run("CREATE TABLE compacted AS SELECT * FROM (VALUES 1, 2) t(k)", "INSERT INTO compacted VALUES 3, 4");
        assertThatThrownBy(() -> overtaken("DELETE FROM compacted WHERE k = 3", () -> run("ALTER TABLE bundled.db.compacted EXECUTE optimize")))
                .hasMessageContaining("removed or rewritten");
        assertTable("compacted", "1", "2", "3", "4");
    }

    @Test
    public void losesNoInsertOfManyClients()
    {
        run("CREATE TABLE crowded (client integer, n integer)");
        // Two catalogs take no turns with each other, like two servers
        List<String> catalogs = List.of("lake", HookedDriver.catalog());
        inParallel(32, client -> IntStream.range(0, 3).forEach(n -> run("INSERT INTO %s.db.crowded VALUES (%s, %s)".formatted(catalogs.get(client % 2), client, n))));
        assertQuery("SELECT count(*), count(DISTINCT (client, n)) FROM crowded", "96|96");
        assertThat(filesUnder(table("crowded").location())).filteredOn(file -> file.toString().endsWith(".stats")).hasSize(96);
    }

    @Test
    public void losesNoUpdateOfDifferentRows()
    {
        run("CREATE TABLE counters WITH (format_version = 3) AS SELECT k, 0 v FROM UNNEST(sequence(0, 9)) t(k)");
        inParallel(4, client -> IntStream.range(0, 4).forEach(_ -> assertThat(count("UPDATE counters SET v = v + 1 WHERE k = " + client)).isEqualTo(1)));
        assertQuery("SELECT count(*), sum(v) FROM counters", "10|16");
        assertThat(rows("SELECT record_count FROM \"counters$files\" WHERE content = 1")).containsExactly("4");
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
