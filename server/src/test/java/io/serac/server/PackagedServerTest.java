package io.serac.server;

import com.google.common.io.Closer;
import com.google.common.io.MoreFiles;
import org.testng.annotations.AfterClass;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;
import static io.serac.server.Sql.execute;
import static io.serac.server.Sql.query;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/// Gives a test class a server on the packaged plugin, in which it creates catalogs. No host name but `localhost` resolves there.
abstract class PackagedServerTest
{
    final Closer closer = Closer.create();
    Path folder;
    Connection connection;

    final void createFolder()
            throws IOException
    {
        folder = Files.createTempDirectory("serac-packaged");
        closer.register(() -> MoreFiles.deleteRecursively(folder, ALLOW_INSECURE));
    }

    final void startServer(List<String> moreOptions)
            throws IOException, SQLException
    {
        Path hosts = Files.writeString(folder.resolve("hosts"), "127.0.0.1 localhost " + InetAddress.getLocalHost().getHostName());
        List<String> options = new ArrayList<>(List.of("-Xmx2g", "-XX:TieredStopAtLevel=1", "-Dcatalog.management=dynamic", "-Dcatalog.store=memory", "-Djdk.net.hosts.file=" + hosts));
        options.addAll(moreOptions);
        Checkout checkout = Checkout.current().withData(folder.resolve("data"));
        connection = closer.register(new LocalServer(checkout, Lake.embedded(checkout), Ports.anyFree(), options)).connect();
    }

    @AfterClass(alwaysRun = true)
    public final void stop()
            throws IOException
    {
        closer.close();
    }

    /// A JDBC catalog in SQLite, unless the settings say otherwise, with a schema `db`.
    final void createCatalog(String name, String warehouse, Map<String, String> more)
            throws SQLException
    {
        Map<String, String> settings = new HashMap<>(more);
        if (settings.putIfAbsent("iceberg.catalog.type", "jdbc") == null) {
            Map.of("catalog-name", name, "driver-class", "org.sqlite.JDBC", "connection-url", "jdbc:sqlite:" + folder.resolve(name + ".db"), "default-warehouse-dir", warehouse)
                    .forEach((key, value) -> settings.put("iceberg.jdbc-catalog." + key, value));
        }
        String list = settings.entrySet().stream().map(setting -> "\"%s\" = '%s'".formatted(setting.getKey(), setting.getValue())).collect(joining(", "));
        execute(connection, "CREATE CATALOG %s USING serac WITH (%s)".formatted(name, list), "CREATE SCHEMA %s.db".formatted(name));
    }

    final void assertWritesAndReads(String catalog)
            throws SQLException
    {
        for (String format : List.of("PARQUET", "ORC", "AVRO")) {
            String table = "%s.db.%s".formatted(catalog, format);
            execute(connection,
                    "CREATE TABLE %s WITH (format = '%s') AS SELECT n FROM UNNEST(sequence(1, 100)) AS t(n)".formatted(table, format),
                    "DELETE FROM %s WHERE n > 10".formatted(table));
            assertThat(query(connection, "SELECT sum(n) FROM " + table)).containsExactly("55");
        }
    }
}
