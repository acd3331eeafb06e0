package io.serac.plugin.read;

import com.google.common.util.concurrent.Futures;
import io.serac.plugin.TestingLake;
import org.testng.annotations.Test;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.ddl.Statements.lines;
import static io.serac.plugin.ddl.Statements.run;
import static org.assertj.core.api.Assertions.assertThat;

/// No cache gives an answer from another table, or from part of one.
public class TestCachedTables
{
    /// A Hadoop catalog names metadata files by their number alone, so the new table's have the old ones' paths.
    @Test
    public void testTableCreatedAgainInTheSameFolder()
    {
        String table = lake().hadoopCatalog() + ".db.reborn";
        run("CREATE TABLE %s AS SELECT 1 AS k".formatted(table));
        assertThat(lines("SELECT * FROM " + table)).containsExactly("1");
        run("DROP TABLE " + table, "CREATE TABLE %s AS SELECT 'a' AS name, 2 AS n".formatted(table));
        assertThat(lines("SELECT * FROM " + table)).containsExactly("a|2");
    }

    /// Here the server under test sees neither the drop nor the creation.
    @Test
    public void testTableCreatedAgainByAnotherServer()
    {
        String table = lake().hadoopCatalog() + ".db.reborn_elsewhere";
        lake().runner().createCatalog("other_hadoop", "serac", TestingLake.hadoopProperties(lake().root()));
        run("CREATE TABLE %s AS SELECT 1 AS a".formatted(table));
        assertThat(lines("SELECT * FROM " + table)).containsExactly("1");
        run("DROP TABLE other_hadoop.db.reborn_elsewhere", "CREATE TABLE other_hadoop.db.reborn_elsewhere AS SELECT 2 AS b");
        assertThat(lines("SELECT b FROM " + table)).containsExactly("2");
    }

    @Test
    public void testTinyCachesBesideQueriesThatStopEarly()
    {
        Map<String, String> properties = new HashMap<>(TestingLake.catalogProperties(lake().root()));
        Stream.of("manifest", "footer", "delete").forEach(cache -> properties.put("serac.%s-cache.max-size".formatted(cache), "8kB"));
        lake().runner().createCatalog("tiny_caches", "serac", properties);
        List<String> tables = List.of("tiny_caches.db.evicted0", "tiny_caches.db.evicted1");
        for (String table : tables) {
            run("CREATE TABLE %s (k bigint) WITH (partitioning = ARRAY['bucket(k, 8)'])".formatted(table));
            IntStream.range(0, 4).forEach(_ -> run("INSERT INTO %s SELECT * FROM UNNEST(sequence(1, 50))".formatted(table)));
            run("DELETE FROM %s WHERE k %% 10 = 0".formatted(table));
        }
        try (ExecutorService clients = Executors.newFixedThreadPool(4)) {
            IntStream.range(0, 16).mapToObj(round -> clients.submit(() -> {
                String table = tables.get(round % 2);
                assertThat(lines("SELECT k FROM %s LIMIT 1".formatted(table))).hasSize(1);
                assertThat(lines("SELECT count(*) FROM " + table)).containsExactly("180");
            })).toList().forEach(Futures::getUnchecked);
        }
    }
}
