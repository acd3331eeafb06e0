package io.serac.plugin.scan;

import io.serac.plugin.SeracPlugin;
import io.serac.plugin.TestingLake;
import io.trino.Session;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.QueryRunner;
import org.testng.annotations.AfterClass;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.Test;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

import static io.trino.testing.TestingSession.testSessionBuilder;
import static org.assertj.core.api.Assertions.assertThat;

/// On three nodes, where a row in the wrong bucket would miss its match.
public class TestBucketExecution
{
    private static final List<String> KEYS = List.of("n", "text", "day", "price", "wide", "moment", "id");

    private QueryRunner runner;

    @BeforeClass
    public void start()
            throws Exception
    {
        Session session = testSessionBuilder().setCatalog("buckets").setSchema("db").setSystemProperty("join_distribution_type", "PARTITIONED").build();
        runner = DistributedQueryRunner.builder(session).setWorkerCount(2).build();
        runner.installPlugin(new SeracPlugin());
        runner.createCatalog("buckets", "serac", TestingLake.catalogProperties(Files.createTempDirectory(Path.of("target").toAbsolutePath(), "buckets")));
        runner.execute("CREATE SCHEMA db");
        runner.execute("""
                CREATE TABLE plain AS
                SELECT n, 'é' || CAST(n AS varchar) AS text, date_add('day', n, DATE '1969-11-01') AS day, CAST(n AS decimal(9, 2)) AS price,
                    CAST(n AS decimal(30, 2)) AS wide, CAST(from_unixtime(n) AS timestamp(6) with time zone) AS moment, CAST(md5(to_big_endian_64(n)) AS uuid) AS id
                FROM (SELECT nullif(n, 5) AS n FROM UNNEST(sequence(-100, 199)) AS t (n))""");
    }

    @AfterClass(alwaysRun = true)
    public void stop()
    {
        runner.close();
        runner = null;
    }

    @Test
    public void testOtherSideIsBroughtToTheBuckets()
    {
        for (String key : KEYS) {
            runner.execute("CREATE TABLE by_%1$s WITH (partitioning = ARRAY['bucket(%1$s, 5)']) AS SELECT * FROM plain".formatted(key));
            check("SELECT count(*) FROM by_%1$s JOIN plain USING (%1$s)".formatted(key), "bucket[5]", 3, 299);
        }
    }

    @Test
    public void testBucketCountsThatDivideEachOther()
    {
        runner.execute("CREATE TABLE evolved WITH (partitioning = ARRAY['bucket(n, 8)']) AS SELECT * FROM plain WHERE n < 0");
        runner.execute("ALTER TABLE evolved SET PROPERTIES partitioning = ARRAY['year(day)', 'bucket(text, 3)', 'bucket(n, 12)']");
        runner.execute("INSERT INTO evolved SELECT * FROM plain WHERE n >= 0 OR n IS NULL");
        runner.execute("INSERT INTO evolved SELECT * FROM plain WHERE n < 0");
        runner.execute("CREATE TABLE finer WITH (partitioning = ARRAY['bucket(n, 16)']) AS SELECT * FROM plain");
        runner.execute("DELETE FROM finer WHERE n = 17");
        check("SELECT count(*) FROM (SELECT n FROM evolved GROUP BY n)", "bucket[4]", 2, 300);
        check("SELECT count(*) FROM evolved LEFT JOIN finer USING (n) WHERE finer.day IS NULL", "bucket[4]", 2, 2);

        runner.execute("ALTER TABLE evolved SET PROPERTIES partitioning = ARRAY[]");
        runner.execute("INSERT INTO evolved SELECT * FROM plain");
        check("SELECT count(*) FROM (SELECT n FROM evolved GROUP BY n)", "SOURCE", 3, 300);
    }

    private void check(String sql, String partitioning, int stages, long expected)
    {
        String plan = (String) runner.execute("EXPLAIN " + sql).getOnlyValue();
        assertThat(plan).contains(partitioning).contains("Fragment " + (stages - 1)).doesNotContain("Fragment " + stages);
        assertThat(runner.execute(sql).getOnlyValue()).as(sql).isEqualTo(expected);
    }
}
