package io.serac.benchmark.query;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableMap;
import com.google.common.io.Closer;
import com.google.common.io.MoreFiles;
import io.serac.server.Checkout;
import io.serac.server.Lake;
import io.serac.server.LocalServer;
import io.serac.server.Ports;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;
import static java.util.stream.Collectors.joining;

/// The benchmark's tables, and the server and store through which engines reach them.
final class Lakehouse
        implements Closeable
{
    static final String SCHEMA = "db";

    private final Closer closer = Closer.create();
    private final Path folder;
    private final double scale;
    private final LibraryWriter library;
    private final SlowStore store;
    private final LocalServer server;
    private int catalogs;

    Lakehouse(Checkout checkout, double scale)
            throws IOException
    {
        this.scale = scale;
        Lake lake = Lake.embedded(checkout.withData(checkout.data().resolve("benchmark/scale-" + scale)));
        folder = lake.folder();
        library = closer.register(new LibraryWriter(databaseUrl(), "file://" + folder.resolve("warehouse")));
        store = closer.register(new SlowStore(folder.resolve("store"), Duration.ofMillis(20)));
        List<String> options = List.of("-Xms8g", "-Xmx8g", "-Dcatalog.management=dynamic", "-Dcatalog.store=memory", "-Dquery.max-history=20", "-Dquery.min-expire-age=10s");
        server = closer.register(new LocalServer(checkout, lake, Ports.anyFree(), options, checkout.home().resolve("benchmark/bundled/target/iceberg")));
    }

    long scaled(long count)
    {
        return Math.max(1, Math.round(count * scale));
    }

    LibraryWriter library()
    {
        return library;
    }

    /// Writes the table, unless an earlier run finished doing so.
    void require(Dataset dataset)
            throws IOException, SQLException
    {
        Path marker = folder.resolve(dataset.table() + ".written");
        if (Files.exists(marker)) {
            return;
        }
        for (Dataset source : dataset.sources()) {
            require(source);
        }
        Stopwatch stopwatch = Stopwatch.createStarted();
        library.forget(dataset.table());
        Path remains = folder.resolve("store/lake").resolve(dataset.table());
        if (Files.exists(remains)) {
            MoreFiles.deleteRecursively(remains, ALLOW_INSECURE);
        }
        dataset.recipe().write(this);
        Files.createFile(marker);
        System.err.printf("Wrote %s in %s%n", dataset.table(), stopwatch);
    }

    /// Runs statements on the bundled connector, set up for writing the tables.
    void execute(String... statements)
            throws SQLException
    {
        // The store takes no multipart uploads
        try (Session session = open("iceberg", Map.of("iceberg.max-partitions-per-writer", "10000", "s3.streaming.part-size", "256MB"))) {
            for (String sql : statements) {
                session.run(sql);
            }
        }
    }

    /// Creates a catalog, whose caches are therefore empty, and drops it when the session is closed.
    Session open(String connector, Map<String, String> moreProperties)
            throws SQLException
    {
        Map<String, String> properties = ImmutableMap.<String, String>builder()
                .put("iceberg.catalog.type", "jdbc")
                .put("iceberg.jdbc-catalog.catalog-name", LibraryWriter.CATALOG)
                .put("iceberg.jdbc-catalog.driver-class", "org.sqlite.JDBC")
                .put("iceberg.jdbc-catalog.connection-url", databaseUrl())
                .put("iceberg.jdbc-catalog.default-warehouse-dir", "file://" + folder.resolve("warehouse"))
                .put("fs.local.enabled", "true")
                .put("local.location", "/")
                .put("fs.s3.enabled", "true")
                .put("s3.endpoint", store.endpoint())
                .put("s3.path-style-access", "true")
                .put("s3.region", "us-east-1")
                .put("s3.aws-access-key", "unused")
                .put("s3.aws-secret-key", "unused")
                .putAll(moreProperties)
                .buildOrThrow();
        String settings = properties.entrySet().stream()
                .map(property -> "\"%s\" = %s".formatted(property.getKey(), Session.quote(property.getValue())))
                .collect(joining(", "));
        String catalog = connector + ++catalogs;
        Connection connection = server.connect();
        connection.setCatalog(catalog);
        connection.setSchema(SCHEMA);
        Session session = new Session(connection, List.of("DROP CATALOG " + catalog));
        session.run("CREATE CATALOG %s USING %s WITH (%s)".formatted(catalog, connector, settings));
        return session;
    }

    @Override
    public void close()
            throws IOException
    {
        closer.close();
    }

    private String databaseUrl()
    {
        return "jdbc:sqlite:%scatalog.db?busy_timeout=30000".formatted(folder.toUri());
    }
}
