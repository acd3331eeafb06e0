package io.serac.plugin.scan;

import com.google.common.collect.HashMultiset;
import io.serac.plugin.TestingLake;
import io.trino.Session;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.util.List;

import static io.serac.plugin.TestingLake.lake;
import static org.assertj.core.api.Assertions.assertThat;

/// Plans without exchanges give what plans with them give.
public class TestSingleWorker
{
    @BeforeClass
    public void createTables()
    {
        lake().runner().createCatalog("second_lake", "serac", TestingLake.catalogProperties(lake().root()));
        lake().runner().execute("CREATE TABLE sole_orders WITH (partitioning = ARRAY['orderstatus']) AS SELECT orderkey, nullif(custkey, 7) AS custkey, orderstatus FROM tpch.tiny.orders");
        lake().runner().execute("CREATE TABLE sole_customer AS SELECT custkey, nullif(nationkey, 3) AS nationkey FROM tpch.tiny.customer");
        lake().runner().execute("CREATE TABLE sole_empty (custkey bigint)");
    }

    @DataProvider
    public Object[] queries()
    {
        return new Object[] {
                "SELECT nationkey, count(*) FROM sole_orders JOIN sole_customer USING (custkey) GROUP BY 1",
                "SELECT count(*), count(orderkey), count(nationkey) FROM sole_orders o FULL JOIN sole_customer c ON o.custkey = c.custkey",
                "SELECT count(*) FROM sole_orders o RIGHT JOIN sole_customer c ON o.custkey < c.custkey AND o.orderkey < 9",
                "SELECT custkey IN (SELECT nationkey FROM sole_customer), count(*) FROM sole_orders GROUP BY 1",
                "SELECT count(*) FROM sole_customer c WHERE NOT EXISTS (SELECT 1 FROM sole_orders o WHERE o.custkey = c.custkey)",
                "SELECT count(*) FROM sole_orders o WHERE orderkey > (SELECT avg(orderkey) FROM sole_orders i WHERE i.custkey = o.custkey)",
                "SELECT custkey, count(*) FROM (SELECT custkey FROM sole_orders UNION ALL SELECT custkey FROM tpch.tiny.customer UNION ALL VALUES 1) GROUP BY 1",
                "SELECT count(*) FROM sole_customer JOIN (SELECT custkey FROM sole_orders UNION ALL SELECT custkey FROM sole_empty UNION ALL VALUES 1) USING (custkey)",
                "SELECT custkey FROM sole_customer EXCEPT SELECT custkey FROM sole_orders",
                "SELECT max(n) FROM (SELECT custkey, count(*) AS n FROM sole_orders GROUP BY 1 UNION ALL SELECT nationkey, count(*) FROM sole_customer GROUP BY 1)",
                "SELECT orderstatus, count(DISTINCT custkey), count(*) FROM sole_orders GROUP BY GROUPING SETS (orderstatus, ())",
                "SELECT custkey, count(*) FROM sole_empty GROUP BY ROLLUP (custkey)",
                "SELECT sum(place) FROM (SELECT rank() OVER (PARTITION BY custkey ORDER BY orderkey) + row_number() OVER (ORDER BY orderkey) AS place FROM sole_orders)",
                "SELECT count(*) FROM sole_orders JOIN tpch.tiny.customer USING (custkey)",
                "SELECT count(*) FROM tpch.tiny.lineitem JOIN sole_orders USING (orderkey)",
                "SELECT count(*) FROM sole_orders JOIN second_lake.db.sole_customer USING (custkey)",
                "SELECT count(*) FROM sole_orders JOIN (VALUES 1, 2) AS v (custkey) USING (custkey) LEFT JOIN sole_empty USING (custkey)",
                "SELECT count(*) FROM sole_orders WHERE \"$path\" IN (SELECT file_path FROM \"sole_orders$files\")",
                "SELECT count(*) FROM sole_orders JOIN (SELECT max(custkey) - 1 AS custkey FROM sole_customer) USING (custkey)",
                "SELECT count(*) FROM sole_orders LEFT JOIN (SELECT * FROM sole_customer WHERE custkey < 0 AND custkey > 5) USING (custkey)",
                "SELECT orderkey FROM sole_orders JOIN (SELECT * FROM sole_customer ORDER BY custkey LIMIT 5) USING (custkey)"};
    }

    @Test(dataProvider = "queries")
    public void testSameAnswer(String sql)
    {
        List<List<Object>> expected = lake().rows(lake().session("single_worker_execution_enabled", "false"), sql);
        for (String distribution : List.of("PARTITIONED", "BROADCAST")) {
            Session session = Session.builder(lake().runner().getDefaultSession()).setSystemProperty("join_distribution_type", distribution).build();
            assertThat(HashMultiset.create(lake().rows(session, sql))).isEqualTo(HashMultiset.create(expected));
        }
    }

    @Test
    public void testOnlyTheResultIsExchanged()
    {
        String explain = "EXPLAIN SELECT nationkey, count(*) FROM sole_orders JOIN sole_customer USING (custkey) GROUP BY 1";
        assertThat((String) lake().value(explain)).contains("single worker").doesNotContain("Fragment 2");
        assertThat((String) lake().runner().execute(lake().session("single_worker_execution_enabled", "false"), explain).getOnlyValue()).contains("Fragment 2");
    }

    @Test
    public void testTableWithManyFilesKeepsItsExchanges()
    {
        lake().runner().execute("""
                CREATE TABLE sole_many WITH (partitioning = ARRAY['regionkey'], extra_properties = MAP(ARRAY['read.split.open-file-cost'], ARRAY['16000000']))
                AS SELECT * FROM tpch.tiny.nation""");
        assertThat((String) lake().value("EXPLAIN SELECT name, count(*) FROM sole_many GROUP BY 1")).doesNotContain("single worker");
        assertThat((String) lake().value("EXPLAIN SELECT custkey, count(*) FROM sole_orders GROUP BY 1")).contains("single worker");
    }
}
