package io.serac.server;

import com.google.common.io.Closer;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// A coordinator and two workers as separate processes, on the packaged plugin and the files in `docker/etc/`.
/// System properties move them from their containers' addresses to loopback ports.
final class Cluster
        implements Closeable
{
    static final List<String> WORKERS = List.of("worker-1", "worker-2");

    private final Checkout checkout = Checkout.current();
    private final Closer closer = Closer.create();
    private final Map<String, TrinoProcess> nodes = new HashMap<>();
    private final int port = Ports.anyFree();
    private final Path folder;
    private final Path lakeFile;
    private final Map<String, String> environment;

    /// @param variables those that the catalog file refers to
    Cluster(Path folder, Path lakeFile, Map<String, String> variables)
            throws IOException
    {
        this.folder = folder;
        this.lakeFile = lakeFile;
        this.environment = new HashMap<>(variables);
        environment.put("EXCHANGE_DIRECTORY", folder.resolve("exchange").toString());
    }

    static Path dockerFile(String name)
    {
        return Checkout.current().home().resolve("docker/etc").resolve(name);
    }

    void start()
            throws IOException, SQLException, InterruptedException
    {
        checkout.unpackPlugin(folder.resolve("plugin"));
        startNode("coordinator", "coordinator.properties", port);
        for (String worker : WORKERS) {
            startNode(worker, "worker.properties", 0);
        }
        for (TrinoProcess node : nodes.values()) {
            node.awaitStart();
        }
        try (Connection connection = connect()) {
            Sql.await(connection, "SELECT count(*) FROM system.runtime.nodes WHERE state = 'active'", "3");
        }
    }

    Connection connect()
            throws SQLException
    {
        return TrinoProcess.connect(port);
    }

    void kill(String node)
    {
        nodes.get(node).kill();
    }

    @Override
    public void close()
            throws IOException
    {
        closer.close();
    }

    private void startNode(String name, String configFile, int nodePort)
            throws IOException
    {
        Path home = folder.resolve(name);
        Path etc = Files.createDirectories(home.resolve("etc/catalog")).getParent();
        Files.copy(checkout.etc().resolve("jvm.config"), etc.resolve("jvm.config"));
        Files.copy(dockerFile(configFile), etc.resolve("config.properties"));
        Files.copy(dockerFile("exchange-manager.properties"), etc.resolve("exchange-manager.properties"));
        Files.copy(dockerFile("catalog/tpch.properties"), etc.resolve("catalog/tpch.properties"));
        Files.copy(lakeFile, etc.resolve("catalog/lake.properties"));
        List<String> options = List.of(
                "-Xmx2g",
                "-XX:TieredStopAtLevel=1",
                // The tests' class path adds Trino's exchange plugin, which its image also has
                "--class-path=" + System.getProperty("java.class.path"),
                "-Dplugin.dir=../plugin",
                "-Dnode.id=" + name,
                "-Dnode.environment=test",
                "-Dnode.bind-ip=" + Ports.LOOPBACK,
                "-Dnode.internal-address=" + Ports.LOOPBACK,
                "-Dhttp-server.http.port=" + nodePort,
                "-Ddiscovery.uri=http://%s:%s".formatted(Ports.LOOPBACK, port),
                "-Dquery.remote-task.max-error-duration=15s");
        Path log = Files.createDirectories(checkout.built("cluster-logs")).resolve(name + ".log");
        nodes.put(name, closer.register(new TrinoProcess(home, options, environment, log)));
    }
}
