package io.serac.server;

import com.google.common.io.Closer;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.component.LifeCycle;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

import static org.assertj.core.api.Assertions.assertThat;

/// The compose file's catalog file, with Iceberg's REST server, and moto from `.ci/services` as the S3 store.
public class TestClusterOnS3Service
        extends ClusterContract
{
    @Override
    Cluster createCluster(Path folder, Closer closer)
            throws Exception
    {
        return new Cluster(folder, Cluster.dockerFile("catalog/lake.properties"), Map.of(
                "REST_CATALOG_URI", startRestCatalog(closer),
                "S3_ENDPOINT", startStore(folder, closer),
                "AWS_REGION", "us-east-1",
                "AWS_ACCESS_KEY_ID", "dummy",
                "AWS_SECRET_ACCESS_KEY", "dummy"));
    }

    private static String startRestCatalog(Closer closer)
            throws Exception
    {
        InMemoryCatalog tables = closer.register(new InMemoryCatalog());
        tables.initialize("lake", Map.of("warehouse", "s3://lake"));
        ServletContextHandler servlets = new ServletContextHandler();
        servlets.addServlet(new RESTCatalogServlet(new RESTCatalogAdapter(tables)), "/*");
        int port = Ports.anyFree();
        Server server = new Server(new InetSocketAddress(Ports.LOOPBACK, port));
        server.setHandler(servlets);
        server.start();
        closer.register(() -> LifeCycle.stop(server));
        return "http://%s:%s".formatted(Ports.LOOPBACK, port);
    }

    private static String startStore(Path folder, Closer closer)
            throws IOException, InterruptedException
    {
        Path moto = Path.of(System.getenv().getOrDefault("SERAC_SERVICES", System.getProperty("user.home") + "/.cache/serac/services"), "moto/bin/moto_server");
        assertThat(moto).as("run .ci/services first").exists();
        int port = Ports.anyFree();
        String endpoint = "http://%s:%s".formatted(Ports.LOOPBACK, port);
        Path log = folder.resolve("moto.log");
        Process process = new ProcessBuilder(moto.toString(), "--host", Ports.LOOPBACK, "--port", String.valueOf(port)).redirectErrorStream(true).redirectOutput(log.toFile()).start();
        closer.register(() -> process.destroyForcibly().onExit().join());
        while (!Files.readString(log).contains(endpoint)) {
            assertThat(process.isAlive()).as("%s", Files.readString(log)).isTrue();
            Thread.sleep(100);
        }

        HttpURLConnection createBucket = (HttpURLConnection) URI.create(endpoint + "/lake").toURL().openConnection();
        createBucket.setRequestMethod("PUT");
        assertThat(createBucket.getResponseCode()).isEqualTo(200);
        return endpoint;
    }
}
