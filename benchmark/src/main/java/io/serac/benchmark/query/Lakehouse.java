package io.serac.benchmark.query;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableMap;
import com.google.common.io.Closer;
import io.serac.server.Checkout;
import io.serac.server.Lake;
import io.serac.server.LocalServer;
import io.serac.server.Ports;
import org.apache.iceberg.util.JsonUtil;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

/// The benchmark's tables, and the servers through which engines reach them.
final class Lakehouse
        implements Closeable
{
    static final String SCHEMA = "db";

    private final Closer closer = Closer.create();
    private final Checkout checkout;
    private final double scale;
    private final int port = Ports.anyFree();
    private final LibraryWriter library;
    private final SlowStore store;
    private final LocalServer server;
    private final ProcessHandle serverProcess;
    private final Map<Catalog, Map<String, String>> catalogs = new EnumMap<>(Catalog.class);
    private final Map<String, SavedTable> tables = new HashMap<>();
    private final Set<Catalog> attempted = EnumSet.noneOf(Catalog.class);
    private int sessions;

    Lakehouse(Checkout home, double scale)
            throws Exception
    {
        this.scale = scale;
        checkout = home.withData(home.home().resolve("benchmark/target/data/scale-" + scale));
        Lake lake = Lake.embedded(checkout);
        library = closer.register(new LibraryWriter(database(), warehouse()));
        store = closer.register(new SlowStore(checkout.data().resolve("store"), Duration.ofMillis(20)));
        List<String> options = List.of(
                "-Xms3g", "-Xmx3g", "-Dcatalog.management=dynamic", "-Dcatalog.store=memory", "-Dquery.max-history=20", "-Dquery.min-expire-age=10s", "-Dquery.max-run-time=3m");
        server = closer.register(new LocalServer(checkout, lake, port, options, checkout.home().resolve("benchmark/bundled/target/iceberg")));
        serverProcess = ProcessHandle.current().children().findAny().orElseThrow();
        // The catalogs' servers would outlive an interrupted run
        Runtime.getRuntime().addShutdownHook(new Thread(() -> close(this)));
        require(Catalog.SQLITE);
    }

    boolean isRunning()
    {
        return serverProcess.isAlive();
    }

    long scaled(long count)
    {
        return Math.max(1, Math.round(count * scale));
    }

    LibraryWriter library()
    {
        return library;
    }

    Path database()
    {
        return checkout.data().resolve("catalog.db");
    }

    String warehouse()
    {
        return "file://" + checkout.data().resolve("warehouse");
    }

    Map<String, String> settings(Catalog catalog)
    {
        return requireNonNull(catalogs.get(catalog));
    }

    /// What the server has used so far.
    Cost cost()
    {
        return new Cost(System.nanoTime() / 1e6, serverProcess.info().totalCpuDuration().orElse(Duration.ZERO).toMillis(), store.requests());
    }

    /// Writes the table, unless an earlier run finished doing so.
    void require(Dataset dataset)
            throws IOException, SQLException
    {
        String name = dataset.table();
        if (tables.containsKey(name)) {
            return;
        }
        Path marker = checkout.data().resolve(name + ".written");
        if (!Files.exists(marker)) {
            for (Dataset source : dataset.sources()) {
                require(source);
            }
            Stopwatch stopwatch = Stopwatch.createStarted();
            library.forget(name);
            SavedTable.delete(checkout.data().resolve("store/lake").resolve(name));
            dataset.recipe().write(this);
            String metadataFile = recordedMetadataFile(name);
            saved(name, metadataFile).save();
            Files.writeString(marker, metadataFile);
            System.err.printf("Wrote %s in %s%n", name, stopwatch);
        }
        tables.put(name, saved(name, Files.readString(marker)));
        restore(dataset);
    }

    /// Starts the catalog. All but SQLite get a schema `served`, with a table `tiny`, and a schema `crowded`.
    void require(Catalog catalog)
            throws Exception
    {
        if (catalogs.containsKey(catalog)) {
            return;
        }
        checkState(attempted.add(catalog), "%s did not start", catalog.label());
        // Not under the checkout, which PostgreSQL's user may be unable to enter
        Path scratch = Files.createTempDirectory("serac-benchmark");
        closer.register(() -> SavedTable.delete(scratch));
        catalogs.put(catalog, catalog.start(this, scratch, started -> closer.register(() -> close(started))));
        if (catalog != Catalog.SQLITE) {
            try (Session session = open(catalog.seracOnly() ? "serac" : "iceberg", settings(catalog))) {
                for (String sql : Workloads.furnishing(scaled(30))) {
                    session.run(sql);
                }
            }
        }
    }

    /// Undoes a step, even one that an earlier run left unfinished.
    void restore(Dataset dataset)
            throws IOException, SQLException
    {
        library.forget("target");
        table(dataset).restore(LibraryWriter.url(database()));
    }

    /// Replaces `{table}` and `{location}` with the dataset's, and `{head}` with the id of its current snapshot.
    String fill(String sql, Dataset dataset)
            throws IOException
    {
        String metadataFile = table(dataset).metadataFile();
        String filled = sql.replace("{table}", dataset.table()).replace("{location}", location(metadataFile).replace("'", "''"));
        return sql.contains("{head}") ? filled.replace("{head}", JsonUtil.mapper().readTree(path(metadataFile).toFile()).get("current-snapshot-id").asText()) : filled;
    }

    /// Runs statements on the bundled connector, set up for writing the tables.
    void execute(String... statements)
            throws SQLException
    {
        Map<String, String> settings = new HashMap<>(settings(Catalog.SQLITE));
        // The store takes no multipart uploads
        settings.putAll(Map.of("iceberg.max-partitions-per-writer", "10000", "s3.streaming.part-size", "256MB"));
        try (Session session = open("iceberg", settings)) {
            for (String sql : statements) {
                session.run(sql);
            }
        }
    }

    /// Creates an Iceberg catalog, whose caches are therefore empty, and drops it when the session is closed.
    Session open(String connector, Map<String, String> settings)
            throws SQLException
    {
        Map<String, String> all = new HashMap<>(settings);
        all.putAll(Map.of(
                "iceberg.register-table-procedure.enabled", "true",
                "iceberg.add-files-procedure.enabled", "true",
                "iceberg.expire-snapshots.min-retention", "0s",
                "iceberg.remove-orphan-files.min-retention", "0s"));
        return open(connector + ++sessions, connector, all);
    }

    Session open(String catalog, String connector, Map<String, String> settings)
            throws SQLException
    {
        Map<String, String> properties = ImmutableMap.<String, String>builder()
                .put("fs.local.enabled", "true")
                .put("local.location", "/")
                .put("fs.s3.enabled", "true")
                .put("s3.endpoint", store.endpoint())
                .put("s3.path-style-access", "true")
                .put("s3.region", "us-east-1")
                .put("s3.aws-access-key", "unused")
                .put("s3.aws-secret-key", "unused")
                .putAll(settings)
                .buildKeepingLast();
        String clause = properties.entrySet().stream()
                .map(property -> "\"%s\" = %s".formatted(property.getKey(), Session.quote(property.getValue())))
                .collect(joining(", "));
        Connection connection = server.connect();
        connection.setCatalog(catalog);
        connection.setSchema(SCHEMA);
        Session session = new Session(connection, List.of("DROP CATALOG " + catalog));
        session.run("CREATE CATALOG %s USING %s WITH (%s)".formatted(catalog, connector, clause));
        return session;
    }

    /// Runs a statement in the session's catalog, or for the launcher in a server of its own.
    List<List<String>> run(Workload.Client client, Session session, String sql)
            throws SQLException, IOException
    {
        return switch (client) {
            case JDBC -> session.run(sql);
            case CLI -> output(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-jar", checkout.built("trino-cli.jar").toString(),
                    "--server=http://%s:%s".formatted(Ports.LOOPBACK, port), "--catalog=" + session.connection().getCatalog(), "--schema=" + SCHEMA, "--execute=" + sql);
            case LAUNCHER -> output(checkout.home().resolve("serac").toString(), "sql", "--data=" + checkout.data().resolve("launcher"), "--execute=" + sql);
        };
    }

    @Override
    public synchronized void close()
            throws IOException
    {
        closer.close();
    }

    private List<List<String>> output(String... command)
            throws IOException
    {
        Process process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.appendTo(checkout.log().toFile())).start();
        List<List<String>> lines = process.inputReader().lines().map(List::of).toList();
        checkState(process.onExit().join().exitValue() == 0, "%s failed; see %s", List.of(command), checkout.log());
        return lines;
    }

    Path path(String location)
    {
        return LibraryWriter.path(location.replace("s3:/", checkout.data().resolve("store").toString()));
    }

    String recordedMetadataFile(String table)
            throws SQLException
    {
        try (Session database = new Session(DriverManager.getConnection(LibraryWriter.url(database())), List.of())) {
            return database.run("SELECT metadata_location FROM iceberg_tables WHERE table_name = " + Session.quote(table)).getFirst().getFirst();
        }
    }

    private SavedTable table(Dataset dataset)
    {
        return requireNonNull(tables.get(dataset.table()));
    }

    private SavedTable saved(String name, String metadataFile)
    {
        return new SavedTable(name, metadataFile, path(location(metadataFile)), checkout.data().resolve("saved").resolve(name));
    }

    private static String location(String metadataFile)
    {
        return metadataFile.substring(0, metadataFile.lastIndexOf("/metadata/"));
    }

    private static void close(AutoCloseable service)
    {
        try {
            service.close();
        }
        catch (Exception e) {
            System.err.printf("Cannot stop %s: %s%n", service, e);
        }
    }
}
