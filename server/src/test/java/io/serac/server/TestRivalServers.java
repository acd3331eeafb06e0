package io.serac.server;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import com.google.common.io.MoreFiles;
import io.airlift.log.Logger;
import io.serac.server.Rivals.Server;
import org.testng.annotations.AfterClass;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.serac.server.SharedServerTest.TIME_LIMIT;
import static io.serac.server.Sql.execute;
import static io.serac.server.Sql.query;
import static org.assertj.core.api.Assertions.assertThat;

/// Servers in processes of their own write to the same tables, and one of them gets killed.
public class TestRivalServers
{
    private static final Logger log = Logger.get(TestRivalServers.class);
    private static final int CLIENTS = 32;
    private static final int INSERTS = Integer.getInteger("serac.inserts", 1);
    private static final int KILLS = Integer.getInteger("serac.kills", 2);

    private Rivals rivals;
    private Server survivor;
    private Server victim;

    @BeforeClass(timeOut = TIME_LIMIT)
    public void start()
            throws Exception
    {
        rivals = new Rivals();
        survivor = rivals.start();
        victim = rivals.start();
        try (Connection connection = survivor.connect()) {
            execute(connection, "CREATE SCHEMA lake.db", "CREATE SCHEMA folder.db");
        }
    }

    @AfterClass(alwaysRun = true)
    public void stop()
            throws IOException
    {
        rivals.close();
    }

    @DataProvider
    public static Object[] catalogs()
    {
        return Rivals.CATALOGS.toArray();
    }

    @Test(dataProvider = "catalogs")
    public void testNoInsertFailsOrIsLost(String catalog)
            throws Exception
    {
        String table = catalog + ".db.\"crowd";
        try (Connection connection = survivor.connect();
                ExecutorService threads = Executors.newCachedThreadPool()) {
            execute(connection, "CREATE TABLE %s\" (client integer, n integer)".formatted(table));
            List<Callable<Boolean>> clients = IntStream.range(0, CLIENTS).<Callable<Boolean>>mapToObj(client -> () -> {
                try (Connection own = (client % 2 == 0 ? survivor : victim).connect()) {
                    for (int n = 0; n < INSERTS; n++) {
                        execute(own, "INSERT INTO %s\" VALUES (%s, %s)".formatted(table, client, n));
                    }
                }
                return true;
            }).toList();
            for (Future<Boolean> client : threads.invokeAll(clients, TIME_LIMIT * INSERTS, TimeUnit.MILLISECONDS)) {
                client.get();
            }
            assertThat(query(connection, "SELECT count(*), count(DISTINCT (client, n)) FROM %s\"".formatted(table))).containsExactly("%1$s,%1$s".formatted(CLIENTS * INSERTS));

            List<Path> files = MoreFiles.listFiles(Rivals.path(query(connection, "SELECT manifest_list FROM %s$snapshots\"".formatted(table)).getFirst()).getParent());
            long bytes = files.stream().mapToLong(file -> file.toFile().length()).sum();
            log.info("%s INSERTs into %s: %s bytes of metadata, %s versions, %s statistics files", CLIENTS * INSERTS, catalog, bytes, count(files, ".json"), count(files, ".stats"));
        }
    }

    @Test(priority = 1)
    public void testKilledServerLeavesTablesWhole()
            throws Exception
    {
        List<Workload> workloads = Rivals.CATALOGS.stream().flatMap(catalog -> Stream.of(Workload.Kind.values()).map(kind -> new Workload(catalog, kind))).toList();
        Multiset<String> cutOff = TreeMultiset.create();
        Random random = new Random(Long.getLong("serac.seed", 1));
        try (Connection connection = survivor.connect()) {
            for (Workload workload : workloads) {
                workload.create(connection);
            }
            for (int kill = 1; kill <= KILLS; kill++) {
                killDuring(kill == 1 ? victim : rivals.start(), workloads, random.nextDouble(), kill % 2 == 0);
                for (Workload workload : workloads) {
                    cutOff.add(workload.verify(connection));
                }
                log.info("Statements cut off by %s kills: %s", kill, cutOff);
            }
        }
    }

    /// Waits until each workload has been round once, as a new JVM spends seconds loading classes before it writes anything.
    private static void killDuring(Server server, List<Workload> workloads, double moment, boolean inExpiry)
            throws Exception
    {
        CountDownLatch warm = new CountDownLatch(workloads.size());
        AtomicBoolean killed = new AtomicBoolean();
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            List<Future<Boolean>> clients = workloads.stream().map(workload -> threads.submit(() -> {
                try (Connection connection = server.connect()) {
                    try {
                        workload.repeat(connection);
                    }
                    finally {
                        warm.countDown();
                    }
                    while (true) {
                        workload.repeat(connection);
                    }
                }
                catch (Exception e) {
                    // When it is interrupted after the kill, the driver may throw an undeclared InterruptedException
                    assertThat(killed).as("%s", e).isTrue();
                    return true;
                }
            })).toList();
            boolean warmedUp = warm.await(TIME_LIMIT, TimeUnit.MILLISECONDS);
            try {
                if (inExpiry) {
                    workloads.getLast().awaitExpiry(moment);
                }
                else {
                    Thread.sleep((long) (1000 * moment));
                }
            }
            finally {
                killed.set(true);
                server.process().kill();
                // The driver would try to reach the server for two minutes
                threads.shutdownNow();
            }
            for (Future<Boolean> client : clients) {
                client.get();
            }
            assertThat(warmedUp).isTrue();
        }
    }

    private static long count(List<Path> files, String suffix)
    {
        return files.stream().filter(file -> file.toString().endsWith(suffix)).count();
    }
}
