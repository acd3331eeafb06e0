package io.serac.plugin.write;

import io.serac.plugin.LocalFileIo;
import io.trino.Session;
import io.trino.testing.QueryFailedException;
import org.testng.annotations.Test;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.write.Readers.assertQuery;
import static io.serac.plugin.write.Readers.assertTable;
import static io.serac.plugin.write.Readers.filesUnder;
import static io.serac.plugin.write.Readers.run;
import static io.serac.plugin.write.Readers.table;
import static io.trino.testing.assertions.Assert.assertEventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

public class TestFailedWrites
{
    @Test
    public void leavesNoFileAfterAFailureMidway()
    {
        run("CREATE TABLE midway WITH (target_max_file_size = '4kB', partitioning = ARRAY['bucket(k, 2)']) AS SELECT k, k v FROM UNNEST(sequence(1, 9000)) t(k)");
        List<Path> before = filesUnder(table("midway").location());
        String failing = "SELECT orderkey, 1 / (orderkey - 60000) FROM tpch.tiny.lineitem";
        for (String statement : List.of(
                "INSERT INTO midway " + failing,
                "CREATE OR REPLACE TABLE midway WITH (target_max_file_size = '4kB') AS SELECT * FROM (%s) t(k, v)".formatted(failing),
                "UPDATE midway SET v = 1 / (k - 9000)",
                "MERGE INTO midway t USING (%s) s(k, v) ON t.k = -s.k WHEN NOT MATCHED THEN INSERT VALUES (s.k, s.v)".formatted(failing))) {
            assertThatThrownBy(() -> run(statement)).hasMessageContaining("Division by zero");
            assertEventually(() -> assertThat(filesUnder(table("midway").location())).as(statement).isEqualTo(before));
        }
        assertQuery("SELECT count(*), sum(k - v) FROM midway", "9000|0");
    }

    @Test
    public void leavesNoFileAfterCancellation()
    {
        run("CREATE TABLE cancelled WITH (target_max_file_size = '4kB') AS SELECT BIGINT '1' k, VARCHAR 'first' text");
        String location = table("cancelled").location();
        File data = LocalFileIo.path(location).resolve("data").toFile();
        List<Path> before = filesUnder(location);
        String endless = "INSERT INTO cancelled SELECT a * b * c, CAST(a + b AS varchar) FROM UNNEST(sequence(2, 9999)) x(a), UNNEST(sequence(a, 9999)) y(b), UNNEST(sequence(b, 9999)) z(c)";
        CompletableFuture<Void> running = CompletableFuture.runAsync(() -> run(endless), Thread.ofPlatform()::start);
        try {
            assertEventually(() -> assertThat(data.list()).hasSizeGreaterThan(2));
        }
        finally {
            kill(endless);
        }
        assertThatThrownBy(running::join).hasMessageContaining("killed");
        assertEventually(() -> assertThat(filesUnder(location)).isEqualTo(before));
        assertTable("cancelled", "1|first");
    }

    /// The engine rolls the statement back and interrupts its thread, while the catalog takes the commit all the same.
    @Test
    public void keepsTheFilesOfACommitThatCancellationCameTooLateFor()
    {
        run("CREATE TABLE belated AS SELECT 1 k");
        String statement = "INSERT INTO belated VALUES 2";
        assertThatThrownBy(() -> HookedDriver.execute(statement, swap -> {
            swap.call();
            CompletableFuture.runAsync(() -> kill(statement), Thread.ofPlatform()::start);
            assertThatThrownBy(() -> new CountDownLatch(1).await(1, TimeUnit.MINUTES)).isInstanceOf(InterruptedException.class);
            Thread.currentThread().interrupt();
            throw new SQLException("interrupted");
        })).hasMessageContaining("killed");
        // This commit waits for the end of that one
        run("INSERT INTO %s.db.belated VALUES 3".formatted(HookedDriver.catalog()));
        assertTable("belated", "1", "2", "3");
    }

    @Test
    public void namesARequiredFieldThatIsNull()
    {
        run("CREATE TABLE strict (geo ROW(lat double))");
        table("strict").updateSchema().allowIncompatibleChanges().requireColumn("geo.lat").commit();
        run("INSERT INTO strict VALUES ROW(CAST(NULL AS ROW(lat double)))");
        assertThatThrownBy(() -> run("INSERT INTO strict SELECT CAST(ROW(NULL) AS ROW(lat double))")).hasMessageContaining("geo.lat");
        table("strict").updateProperties().set("write.parquet.compression-codec", "papyrus").commit();
        assertThatThrownBy(() -> run("INSERT INTO strict SELECT NULL")).hasMessageContainingAll("write.parquet.compression-codec", "papyrus");
    }

    @Test
    public void removesItsFilesWhenTheCommitFails()
            throws IOException
    {
        run("CREATE TABLE blocked AS SELECT 1 k");
        Path manifestList = Path.of(table("blocked").currentSnapshot().manifestListLocation().substring("file://".length()));
        Path away = Files.move(manifestList, lake().root().resolve("away.avro"));
        List<Path> before = filesUnder(table("blocked").location());
        for (String policy : List.of("NONE", "QUERY")) {
            Session session = Session.builder(lake().runner().getDefaultSession()).setSystemProperty("retry_policy", policy).setSystemProperty("retry_initial_delay", "1ms").build();
            assertThatThrownBy(() -> lake().rows(session, "INSERT INTO %s.db.blocked VALUES 2, 3".formatted(HookedDriver.catalog()))).hasMessageContaining("blocked");
            assertEventually(() -> assertThat(filesUnder(table("blocked").location())).isEqualTo(before));
        }
        Files.move(away, manifestList);
        assertTable("blocked", "1");
    }

    @Test
    public void deletesNothingWhenTheOutcomeIsUnknown()
    {
        HookedDriver.Hook appliedThenLost = swap -> {
            swap.call();
            throw HookedDriver.goDown();
        };
        for (String statement : List.of("CREATE TABLE unknown AS SELECT * FROM (VALUES 1, 2) t(k)", "INSERT INTO unknown VALUES 3", "UPDATE unknown SET k = 4 WHERE k = 1")) {
            assertThatThrownBy(() -> HookedDriver.execute(statement, appliedThenLost))
                    .isInstanceOfSatisfying(QueryFailedException.class, e -> assertThat(e.getCause()).hasFieldOrPropertyWithValue("failureInfo.errorInfo.name", "ICEBERG_COMMIT_STATE_UNKNOWN"));
        }
        assertTable("unknown", "2", "3", "4");
    }

    @Test
    public void keepsACreatedTableThatAnotherWriterBuiltOn()
    {
        HookedDriver.execute("CREATE TABLE built_on AS SELECT 1 k", swap -> {
            swap.call();
            run("INSERT INTO built_on VALUES 2");
            throw new SQLException("timed out");
        });
        assertTable("built_on", "1", "2");
    }

    @Test
    public void removesTheFilesOfACreationThatLost()
    {
        String location = "file://" + lake().root().resolve("lost");
        assertThatThrownBy(() -> HookedDriver.execute("CREATE TABLE contested WITH (location = '%s') AS SELECT 1 k".formatted(location), swap -> {
            run("CREATE TABLE contested AS SELECT 2 k");
            return swap.call();
        })).hasMessageContaining("already exists");
        assertThat(filesUnder(location)).isEmpty();
        assertTable("contested", "2");
    }

    private static void kill(String statement)
    {
        run("CALL system.runtime.kill_query('%s')".formatted(lake().value("SELECT query_id FROM system.runtime.queries WHERE query = '%s'".formatted(statement))));
    }
}
