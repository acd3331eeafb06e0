package io.serac.plugin.read;

import io.serac.plugin.TestingLake;
import io.trino.server.testing.TestingTrinoServer;
import org.testng.SkipException;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.ddl.Statements.lines;
import static io.serac.plugin.ddl.Statements.run;
import static io.trino.testing.assertions.Assert.assertEventually;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/// A query that ends early leaves no open file, no working thread, no reserved memory and nothing on the disk.
public class TestStoppedQueries
{
    private static final Path DESCRIPTORS = Path.of("/proc/self/fd");
    private static final String ENDLESS = "CROSS JOIN UNNEST(sequence(1, 10000)) a(x) CROSS JOIN UNNEST(sequence(1, 10000)) b(y)";

    private Path folder;

    @BeforeClass
    public void createTables()
            throws IOException
    {
        if (!Files.isDirectory(DESCRIPTORS)) {
            throw new SkipException("Only Linux lists a process's open files");
        }
        folder = Files.createDirectories(lake().root().resolve("stopped/spill")).getParent().toRealPath();
        Map<String, String> properties = new HashMap<>(TestingLake.catalogProperties(lake().root()));
        properties.put("serac.write-buffer-size", "1MB");
        properties.put("iceberg.sorted-writing.local-staging-path", folder.resolve("spill").toString());
        lake().runner().createCatalog("stopped", "serac", properties);
        for (String format : formats()) {
            // Its files are too large to be fetched whole
            run("CREATE TABLE stopped.db.stopped_%1$s WITH (format = '%1$s', location = 'file://%2$s/%1$s', partitioning = ARRAY['returnflag']) AS SELECT orderkey, returnflag, comment FROM tpch.tiny.lineitem"
                    .formatted(format, folder));
            run("DELETE FROM stopped.db.stopped_%s WHERE orderkey %% 100 = 1".formatted(format));
        }
    }

    @DataProvider
    public String[] formats()
    {
        return new String[] {"PARQUET", "ORC", "AVRO"};
    }

    @Test(dataProvider = "formats")
    public void testLimit(String format)
    {
        for (String rest : List.of("LIMIT 1", "WHERE length(comment) > 12 LIMIT 1", "ORDER BY orderkey LIMIT 1")) {
            assertThat(lines("SELECT comment FROM stopped.db.stopped_%s %s".formatted(format, rest))).hasSize(1);
            assertNothingHeld();
        }
        assertThat(lines("SELECT file_path FROM stopped.db.\"stopped_%s$files\" LIMIT 1".formatted(format))).hasSize(1);
        assertNothingHeld();
    }

    @Test(dataProvider = "formats")
    public void testCancelledScan(String format)
    {
        String count = "SELECT count(*) FROM stopped.db.stopped_" + format;
        List<String> before = lines(count);
        cancelOnceOpen(count + " " + ENDLESS + " WHERE length(comment) + x + y = 0", folder.resolve(format));
        assertThat(lines(count)).isEqualTo(before);
    }

    @Test
    public void testCancelledSortedWrite()
            throws IOException
    {
        run("CREATE TABLE stopped.db.stopped_sorted (k bigint, comment varchar) WITH (sorted_by = ARRAY['k'], location = 'file://%s/sorted')".formatted(folder));
        cancelOnceOpen("INSERT INTO stopped.db.stopped_sorted SELECT x * y, comment FROM stopped.db.stopped_parquet " + ENDLESS, folder.resolve("spill"));
        assertThat(folder.resolve("spill")).isEmptyDirectory();
        assertThat(folder.resolve("sorted/data")).doesNotExist();
    }

    private void cancelOnceOpen(String sql, Path awaited)
    {
        TestingTrinoServer server = lake().runner().getCoordinator();
        CompletableFuture<Void> query = CompletableFuture.runAsync(() -> run(sql));
        try {
            assertEventually(() -> assertThat(openFiles()).anyMatch(file -> file.startsWith(awaited)));
        }
        finally {
            server.getDispatchManager().getQueries().stream().filter(info -> info.getQuery().equals(sql)).forEach(info -> server.getDispatchManager().cancelQuery(info.getQueryId()));
        }
        assertThatThrownBy(query::join).hasMessageContaining("canceled");
        assertNothingHeld();
    }

    private void assertNothingHeld()
    {
        assertEventually(() -> {
            assertThat(openFiles()).noneMatch(file -> file.startsWith(folder));
            assertThat(lake().runner().getCoordinator().getLocalMemoryManager().getMemoryPool().getReservedBytes()).isZero();
            Thread.getAllStackTraces().forEach((thread, stack) -> {
                if (thread != Thread.currentThread()) {
                    assertThat(stack).as(thread.getName()).noneMatch(frame -> frame.getClassName().startsWith("io.serac."));
                }
            });
        });
    }

    private static List<Path> openFiles()
    {
        List<Path> files = new ArrayList<>();
        for (File descriptor : requireNonNull(DESCRIPTORS.toFile().listFiles())) {
            try {
                files.add(Files.readSymbolicLink(descriptor.toPath()));
            }
            catch (IOException _) {
                // Closed since it was listed
            }
        }
        return files;
    }
}
