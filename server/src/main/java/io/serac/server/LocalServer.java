package io.serac.server;

import com.google.common.collect.ImmutableList;
import com.google.common.io.Closer;
import com.google.common.io.MoreFiles;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// A single-node Trino on the loopback interface, with the packaged plugin and the catalogs in `etc/catalog/`.
/// It stops when it is closed, or else when this JVM exits.
public final class LocalServer
        implements Closeable
{
    private final Closer resources = Closer.create();
    private final Lake lake;
    private final int port;
    private final RunDirectory directory;
    private final TrinoProcess process;
    private volatile boolean closed;

    /// Returns when the server takes queries.
    ///
    /// @param jvmOptions they override `etc/jvm.config`, and as system properties `etc/config.properties` too
    /// @param morePlugins folders of plugins to load beside Serac
    public LocalServer(Checkout checkout, Lake lake, int port, List<String> jvmOptions, Path... morePlugins)
            throws IOException
    {
        this.lake = lake;
        this.port = port;
        this.directory = resources.register(RunDirectory.create(checkout));
        Runtime.getRuntime().addShutdownHook(new Thread(this::closeOnExit));

        Path plugins = directory.path().resolve("plugin");
        checkout.unpackPlugin(plugins);
        for (Path plugin : morePlugins) {
            Files.createSymbolicLink(plugins.resolve(plugin.getFileName()), plugin);
        }
        Path catalogs = Files.createDirectory(directory.path().resolve("catalog"));
        for (Path file : MoreFiles.listFiles(checkout.etc().resolve("catalog"))) {
            Files.createSymbolicLink(catalogs.resolve(file.getFileName()), file.endsWith("lake.properties") ? lake.catalogFile() : file);
        }
        // From here, Trino finds all three folders where it looks by default
        Files.createSymbolicLink(directory.path().resolve("etc"), checkout.etc());

        List<String> options = ImmutableList.<String>builder()
                .add("-cp", checkout.built("serac-server.jar").toString())
                .add("-Dcatalog.config-dir=catalog", "-Djava.io.tmpdir=" + directory.path())
                .addAll(jvmOptions)
                .build();
        Map<String, String> environment = new HashMap<>(lake.environment());
        environment.put("SERAC_PORT", String.valueOf(port));
        process = resources.register(new TrinoProcess(directory.path(), options, environment, checkout.log()));
        process.awaitStart();
    }

    public Connection connect()
            throws SQLException
    {
        return TrinoProcess.connect(port);
    }

    /// Offers the server to other launchers, and runs until this JVM is told to exit.
    void serve(Runnable whenOffered)
            throws IOException
    {
        directory.offer(new RunDirectory.Offer(port, lake.identity()));
        whenOffered.run();
        LauncherException failure = process.awaitFailure();
        if (!closed) {
            throw failure;
        }
    }

    @Override
    public synchronized void close()
            throws IOException
    {
        closed = true;
        resources.close();
    }

    private void closeOnExit()
    {
        try {
            close();
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
