package io.serac.server;

import com.google.common.io.Closer;
import com.google.common.io.MoreFiles;
import org.testng.annotations.AfterClass;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;
import static io.serac.server.SharedServerTest.TIME_LIMIT;
import static io.serac.server.Sql.execute;
import static io.serac.server.Sql.query;
import static org.assertj.core.api.Assertions.assertThat;

/// What must hold when handles, splits and commit fragments cross between processes.
public abstract class ClusterContract
{
    private static final String ORDERS = "SELECT orderkey, custkey, totalprice, orderdate, comment FROM tpch.tiny.orders";

    private final Closer closer = Closer.create();
    private Cluster cluster;
    private Connection connection;

    /// @param closer takes whatever must be stopped afterwards
    abstract Cluster createCluster(Path folder, Closer closer)
            throws Exception;

    @BeforeClass(timeOut = TIME_LIMIT)
    public void start()
            throws Exception
    {
        Path folder = Files.createTempDirectory("serac-cluster");
        closer.register(() -> MoreFiles.deleteRecursively(folder, ALLOW_INSECURE));
        cluster = closer.register(createCluster(folder, closer));
        cluster.start();
        connection = cluster.connect();
        execute(connection, "CREATE SCHEMA db", "USE lake.db");
    }

    @AfterClass(alwaysRun = true)
    public void stop()
            throws IOException
    {
        closer.close();
    }

    @Test(timeOut = TIME_LIMIT)
    public void testWorkIsSpread()
            throws SQLException
    {
        // A table this small would otherwise be one split
        execute(connection, "SET SESSION lake.max_split_size = '16kB'");
        assertRunsOnBothWorkers("CREATE TABLE orders WITH (partitioning = ARRAY['bucket(custkey, 16)']) AS " + ORDERS, "physical_written_bytes");
        assertRunsOnBothWorkers("SELECT checksum(comment) FROM orders", "physical_input_bytes");
        assertSameRows("TABLE orders", ORDERS);

        execute(connection, "MERGE INTO orders USING tpch.tiny.customer c ON orders.custkey = c.custkey AND c.nationkey < 5 WHEN MATCHED THEN DELETE");
        String remaining = ORDERS + " WHERE custkey IN (SELECT custkey FROM tpch.tiny.customer WHERE nationkey >= 5)";
        assertSameRows("TABLE orders", remaining);

        // Each group of files is rewritten by the split that reads it, where Trino counts no written bytes
        assertRunsOnBothWorkers("ALTER TABLE orders EXECUTE optimize", "physical_input_bytes");
        assertThat(query(connection, "SELECT content, count(*) FROM \"orders$files\" GROUP BY 1")).containsExactly("0,16");
        assertSameRows("TABLE orders", remaining);
    }

    /// Only here is the plugin in a class loader of its own, in which the engine's JSON reader cannot find a class by name.
    @Test(timeOut = TIME_LIMIT)
    public void testEveryKindOfPushdownReachesTheWorkers()
            throws SQLException
    {
        String source = """
                SELECT orderkey, CAST(comment AS varchar) AS text, CAST(orderdate AS timestamp(6)) AS ts, ARRAY[custkey % 7] AS tags, CAST(ROW(shippriority) AS ROW(rank integer)) AS extra
                FROM tpch.tiny.orders""";
        execute(connection, "CREATE TABLE pushed AS " + source);
        for (String query : List.of(
                "SELECT orderkey, month(ts), cardinality(tags), contains(tags, 3), extra.rank FROM %s WHERE day(ts) = 3 AND (text LIKE '%%fox%%' OR orderkey < 9000)",
                "SELECT * FROM (SELECT orderkey, text FROM %s ORDER BY orderkey DESC LIMIT 5)",
                "SELECT count(*), max(orderkey) AS orderkey, min(text) FROM %s")) {
            assertSameRows(query.formatted("pushed"), query.formatted("(%s)".formatted(source)));
        }
    }

    /// Runs last, because the worker stays dead.
    @Test(timeOut = TIME_LIMIT, priority = 1)
    public void testWorkerKilledDuringInsert()
            throws Exception
    {
        String source = "SELECT orderkey, linenumber, partkey, comment FROM tpch.\"sf0.1\".lineitem";
        String insert = "INSERT INTO items " + source;
        execute(connection, "CREATE TABLE items WITH (partitioning = ARRAY['bucket(orderkey, 8)']) AS %s WITH NO DATA".formatted(source));

        try (Connection retrying = cluster.connect();
                ExecutorService executor = Executors.newSingleThreadExecutor()) {
            execute(retrying, "USE lake.db", "SET SESSION retry_policy = 'TASK'");
            Future<?> inserting = executor.submit(() -> {
                execute(retrying, insert);
                return null;
            });
            // Stage 0 commits and stage 1 writes
            List<String> writers = List.of();
            while (writers.isEmpty() && !inserting.isDone()) {
                writers = query(connection, "SELECT node_id " + tasksOf(insert) + " AND t.state = 'RUNNING' AND stage_id LIKE '%.1' AND processed_input_rows > 0");
            }
            writers.stream().findFirst().ifPresent(cluster::kill);
            inserting.get();
            assertThat(writers).as("workers that were seen writing").isNotEmpty();

            assertThat(query(retrying, "SELECT count(*) FROM \"items$snapshots\" WHERE element_at(summary, 'added-records') IS NOT NULL")).containsExactly("1");
            String digest = "SELECT count(*), to_hex(checksum((orderkey, linenumber, partkey, CAST(comment AS varchar)))) FROM (%s)";
            assertThat(query(retrying, digest.formatted("TABLE items"))).isEqualTo(query(retrying, digest.formatted(source)));
        }
    }

    private void assertRunsOnBothWorkers(String sql, String measure)
            throws SQLException
    {
        execute(connection, sql);
        assertThat(query(connection, "SELECT DISTINCT node_id %s AND %s > 0".formatted(tasksOf(sql), measure))).as(sql).containsAll(Cluster.WORKERS);
    }

    private void assertSameRows(String actual, String expected)
            throws SQLException
    {
        assertThat(query(connection, actual + " ORDER BY orderkey")).isNotEmpty().isEqualTo(query(connection, expected + " ORDER BY orderkey"));
    }

    private static String tasksOf(String sql)
    {
        return "FROM system.runtime.tasks t JOIN system.runtime.queries USING (query_id) WHERE query = '%s'".formatted(sql.replace("'", "''"));
    }
}
