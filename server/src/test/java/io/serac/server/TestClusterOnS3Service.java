package io.serac.server;

import com.google.common.io.Closer;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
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
                "REST_CATALOG_URI", RestCatalogServer.start("s3://lake", "", closer),
                "S3_ENDPOINT", startStore(folder, closer),
                "AWS_REGION", "us-east-1",
                "AWS_ACCESS_KEY_ID", "dummy",
                "AWS_SECRET_ACCESS_KEY", "dummy"));
    }

    private static String startStore(Path folder, Closer closer)
            throws IOException, InterruptedException
    {
        int port = Ports.anyFree();
        String endpoint = "http://%s:%s".formatted(Ports.LOOPBACK, port);
        List<String> command = List.of(ServiceProcess.installed("moto/bin/moto_server").toString(), "--host", Ports.LOOPBACK, "--port", String.valueOf(port));
        ServiceProcess.start(command, folder.resolve("moto.log"), endpoint, closer);

        HttpURLConnection createBucket = (HttpURLConnection) URI.create(endpoint + "/lake").toURL().openConnection();
        createBucket.setRequestMethod("PUT");
        assertThat(createBucket.getResponseCode()).isEqualTo(200);
        return endpoint;
    }
}
