package io.serac.catalog.hadoop;

import com.google.inject.Module;
import io.opentelemetry.api.OpenTelemetry;
import io.serac.catalog.CatalogContract;
import io.serac.catalog.Service;
import io.serac.catalog.TestingCatalog;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.filesystem.s3.S3FileSystemConfig;
import io.trino.filesystem.s3.S3FileSystemFactory;
import io.trino.filesystem.s3.S3FileSystemStats;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

import static org.assertj.core.api.Assertions.assertThat;

public class TestHadoopOnS3Service
        extends CatalogContract
{
    private S3FileSystemFactory s3;

    @Override
    protected Map<String, String> start()
            throws Exception
    {
        String endpoint = closeLater(Service.moto(root)).awaitAddress();
        try (HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            HttpRequest createBucket = HttpRequest.newBuilder(URI.create(endpoint + "/lake")).PUT(HttpRequest.BodyPublishers.noBody()).build();
            assertThat(client.send(createBucket, HttpResponse.BodyHandlers.discarding()).statusCode()).isEqualTo(200);
        }
        S3FileSystemConfig config = new S3FileSystemConfig().setEndpoint(endpoint).setRegion("us-east-1").setPathStyleAccess(true).setAwsAccessKey("dummy").setAwsSecretKey("dummy");
        s3 = new S3FileSystemFactory(OpenTelemetry.noop(), config, new S3FileSystemStats());
        closeLater(s3::destroy);
        return TestingCatalog.hadoop("s3://lake");
    }

    @Override
    protected Module fileSystem()
    {
        return binder -> binder.bind(TrinoFileSystemFactory.class).toInstance(s3::create);
    }

    @Override
    protected String elsewhere()
    {
        return "s3://lake/elsewhere/" + UUID.randomUUID();
    }

    @Override
    protected Set<Feature> features()
    {
        return EnumSet.of(Feature.MIXED_CASE);
    }
}
