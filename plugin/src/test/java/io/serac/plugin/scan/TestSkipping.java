package io.serac.plugin.scan;

import io.serac.plugin.read.ForeignTable;
import io.trino.Session;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.Test;

import javax.management.MBeanServer;
import javax.management.ObjectName;

import java.time.OffsetDateTime;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.read.ForeignTable.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/// Ten files of 2,000 rows, a day each; the first five are partitioned by day and the rest by region too.
public class TestSkipping
{
    @BeforeClass
    public void createTable()
    {
        Schema schema = new Schema(optional(1, "id", Types.LongType.get()), optional(2, "ts", Types.TimestampType.withZone()), optional(3, "region", Types.StringType.get()));
        ForeignTable table = ForeignTable.create("days", schema, PartitionSpec.builderFor(schema).day("ts").build(), 2);
        table.table().updateProperties().set("write.parquet.page-row-limit", "100").set("commit.manifest-merge.enabled", "false").commit();
        for (int day = 0; day < 10; day++) {
            if (day == 5) {
                table.table().updateSpec().addField(Expressions.ref("region")).commit();
            }
            OffsetDateTime midnight = OffsetDateTime.parse("2030-01-01T00:00Z").plusDays(day);
            String region = "Region" + day;
            table.append(LongStream.range(day * 2000L, (day + 1) * 2000L).mapToObj(id -> row(id, midnight.plusSeconds(id % 2000), region)).toList());
        }
    }

    @Test
    public void testManifestsAreSkippedUnderEachSpec()
    {
        String plan = analyze("SELECT id FROM days WHERE date(ts) BETWEEN DATE '2030-01-05' AND DATE '2030-01-06'");
        assertThat(metric(plan, "manifestsKept")).isEqualTo(2);
        assertThat(metric(plan, "manifestsSkipped")).isEqualTo(8);
        assertThat(metric(plan, "spec0.filesKept")).isEqualTo(1);
        assertThat(metric(plan, "spec1.filesSkipped")).isEqualTo(4);
    }

    @Test
    public void testFilesAndPagesAreSkippedByStatistics()
    {
        String plan = analyze("SELECT * FROM days WHERE id = 12345");
        assertThat(metric(plan, "filesKept")).isEqualTo(1);
        assertThat(metric(plan, "rowGroupsKept")).isEqualTo(1);
        assertThat(metric(plan, "pagesKept")).isLessThanOrEqualTo(3);
        assertThat(metric(plan, "pagesSkipped")).isGreaterThan(30);
    }

    @Test
    public void testAnyFunctionPrunesIdentityPartitions()
    {
        assertThat(metric(analyze("SELECT id FROM days WHERE lower(region) = 'region7'"), "rowGroupsKept")).isEqualTo(5 + 1);
    }

    @Test
    public void testAggregatesReadOnlyBoundaryFiles()
    {
        assertThat((String) lake().value("EXPLAIN SELECT count(*), min(ts), max(id) FROM days")).contains("filesToRead=0");
        assertThat((String) lake().value("EXPLAIN SELECT count(*), min(ts), max(id) FROM days WHERE id < 5000")).contains("filesToRead=1");
        assertThat(lake().rows("SELECT count(*), max(id) FROM days WHERE id < 5000")).containsExactly(row(5000L, 4999L));
    }

    @Test
    public void testTopNAndLimitReadOneFile()
    {
        // Once for the keys, and once for the winning rows
        assertThat(metric(analyze("SELECT * FROM days ORDER BY ts DESC LIMIT 10"), "rowGroupsKept")).isEqualTo(2);
        assertThat(metric(analyze("SELECT * FROM days LIMIT 10"), "manifestsKept")).isEqualTo(1);
    }

    @Test
    public void testSmallLimitOpensItsFileOnce()
    {
        assertThat(metric(analyzeInSmallSplits("SELECT id FROM days LIMIT 10"), "rowGroupsKept")).isEqualTo(1);
    }

    @Test
    public void testListsWithoutPageIndexAreNotReadAgainByEachPart()
    {
        lake().runner().execute("CREATE TABLE bundled.db.unindexed_lists AS SELECT orderkey, ARRAY[comment, clerk] AS texts FROM tpch.tiny.orders");
        long files = (long) lake().value("SELECT count(*) FROM \"unindexed_lists$files\"");
        String lists = "SELECT count(texts[2]) FROM unindexed_lists";
        assertThat(lake().rows(lake().session("max_split_size", "1kB"), lists)).containsExactly(row(15_000L));
        assertThat(metric(analyzeInSmallSplits(lists), "rowGroupsKept")).isEqualTo(files);
        assertThat(metric(analyzeInSmallSplits("SELECT sum(orderkey) FROM unindexed_lists"), "rowGroupsKept")).isGreaterThan(files);
    }

    @Test
    public void testDynamicFilterSkipsFiles()
    {
        Schema schema = new Schema(optional(1, "id", Types.LongType.get()));
        ForeignTable.create("tens", schema, PartitionSpec.builderFor(schema).truncate("id", 10).build(), 2).append(LongStream.range(0, 400).mapToObj(id -> row(id)).toList());
        String sql = "EXPLAIN ANALYZE VERBOSE SELECT sum(id) FROM tens JOIN (SELECT nationkey + 100 AS id FROM tpch.tiny.nation) USING (id)";
        Session waiting = lake().session("dynamic_filtering_wait_timeout", "1m");
        Session exchanging = Session.builder(waiting).setCatalogSessionProperty("lake", "single_worker_execution_enabled", "false").build();
        assertThat(metric((String) lake().rows(exchanging, sql).getFirst().getFirst(), "filesKept")).isEqualTo(3);
        assertThat(metric((String) lake().rows(waiting, sql).getFirst().getFirst(), "rowGroupsKept")).isEqualTo(3);
    }

    @Test
    public void testStatisticsReflectTheFilter()
    {
        List<List<Object>> statistics = lake().rows("SHOW STATS FOR (SELECT id FROM days WHERE id >= 3000 AND id < 7000)");
        assertThat(statistics.getFirst().subList(5, 7)).containsExactly("3000", "7000");
        assertThat(statistics.getLast().get(4)).isEqualTo(4000.0);
    }

    @Test
    public void testPartitionFilterCanBeRequired()
    {
        Session required = lake().session("query_partition_filter_required", "true");
        assertThatThrownBy(() -> lake().rows(required, "SELECT count(*) FROM days")).hasMessageContaining("Filter required for db.days on at least one of the partition columns: ts, region");
        assertThat(lake().rows(required, "SELECT count(*) FROM days WHERE lower(region) = 'region1'")).containsExactly(row(2000L));
    }

    @Test
    public void testCachesAreInJmx()
            throws Exception
    {
        lake().rows("SELECT sum(id) FROM days");
        lake().rows("SELECT sum(id) FROM days");
        MBeanServer server = java.lang.management.ManagementFactory.getPlatformMBeanServer();
        assertThat((double) server.getAttribute(getOnlyElement(server.queryNames(new ObjectName("serac*:type=ManifestCache,name=lake"), null)), "HitRate")).isPositive();
        assertThat((long) server.getAttribute(getOnlyElement(server.queryNames(new ObjectName("serac*:type=ReadCaches,name=lake"), null)), "Footers.RetainedBytes")).isPositive();
        assertThat((long) server.getAttribute(getOnlyElement(server.queryNames(new ObjectName("serac*:type=Commits,name=lake"), null)), "KeptFiles.RetainedBytes")).isPositive();
    }

    static String analyze(String sql)
    {
        return (String) lake().value("EXPLAIN ANALYZE VERBOSE " + sql);
    }

    private static String analyzeInSmallSplits(String sql)
    {
        return (String) lake().rows(lake().session("max_split_size", "1kB"), "EXPLAIN ANALYZE VERBOSE " + sql).getFirst().getFirst();
    }

    static long metric(String plan, String name)
    {
        Matcher matcher = Pattern.compile("'" + Pattern.quote(name) + "' = [^0-9]*([0-9]+)").matcher(plan);
        assertThat(matcher.find()).as("%s in %s", name, plan).isTrue();
        return Long.parseLong(matcher.group(1));
    }
}
