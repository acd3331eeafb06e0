package io.serac.plugin.commit;

import io.serac.plugin.TestingLake;
import org.testng.annotations.Test;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.ddl.Statements.load;
import static io.serac.plugin.ddl.Statements.run;
import static org.assertj.core.api.Assertions.assertThat;

public class TestCommits
{
    /// Each catalog queues its own commits, as each of two servers would.
    @Test
    public void testTwoServersAddingColumns()
            throws Exception
    {
        lake().runner().createCatalog("commit_rival", "serac", TestingLake.catalogProperties(lake().root()));
        run("CREATE TABLE commit_raced (k integer)");
        List<Callable<List<List<Object>>>> statements = IntStream.range(0, 24)
                .mapToObj(index -> "ALTER TABLE %s.db.commit_raced ADD COLUMN c%s date".formatted(index % 2 == 0 ? "lake" : "commit_rival", index))
                .<Callable<List<List<Object>>>>map(sql -> () -> lake().rows(sql))
                .toList();
        try (ExecutorService clients = Executors.newFixedThreadPool(6)) {
            for (Future<?> statement : clients.invokeAll(statements)) {
                statement.get();
            }
        }
        assertThat(load("commit_raced").schema().columns()).hasSize(25);
    }
}
