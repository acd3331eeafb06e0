package io.serac.server;

import com.google.common.io.Closer;
import com.google.common.io.MoreFiles;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;

/// Independent servers on one lake. Each has the catalogs `lake`, in SQLite, and `folder`, a Hadoop catalog.
final class Rivals
        implements Closeable
{
    static final List<String> CATALOGS = List.of("lake", "folder");

    private final Checkout checkout = Checkout.current();
    private final Closer closer = Closer.create();
    private final Path home = Files.createTempDirectory("serac-rivals");

    record Server(TrinoProcess process, int port)
    {
        Connection connect()
                throws SQLException
        {
            Connection connection = TrinoProcess.connect(port);
            Sql.execute(connection, "SET SESSION lake.expire_snapshots_min_retention = '0s'", "SET SESSION folder.expire_snapshots_min_retention = '0s'");
            return connection;
        }
    }

    Rivals()
            throws IOException
    {
        closer.register(() -> MoreFiles.deleteRecursively(home, ALLOW_INSECURE));
        checkout.unpackPlugin(home.resolve("plugin"));
        Files.createSymbolicLink(home.resolve("etc"), checkout.etc());
        Path catalogs = Files.createDirectory(home.resolve("catalog"));
        Files.copy(checkout.etc().resolve("catalog/lake.properties"), catalogs.resolve("lake.properties"));
        Files.copy(checkout.etc().resolve("warehouse.properties"), catalogs.resolve("folder.properties"));
    }

    Server start()
            throws IOException
    {
        int port = Ports.anyFree();
        Map<String, String> environment = new HashMap<>(Lake.warehouse(checkout, Files.createDirectories(home.resolve("lake"))).environment());
        environment.put("SERAC_PORT", String.valueOf(port));
        List<String> options = List.of(
                "-Xmx2g",
                "-XX:TieredStopAtLevel=1",
                "--class-path=" + checkout.built("serac-server.jar"),
                "-Dcatalog.config-dir=catalog",
                "-Djava.io.tmpdir=" + home);
        TrinoProcess process = new TrinoProcess(home, options, environment, checkout.built("rivals.log"));
        closer.register(process::kill);
        process.awaitStart();
        return new Server(process, port);
    }

    /// A file or folder that a server has named.
    static Path path(String location)
    {
        return Path.of(location.replaceFirst("^file:", ""));
    }

    @Override
    public void close()
            throws IOException
    {
        closer.close();
    }
}
