package io.serac.catalog.glue;

import com.fasterxml.jackson.databind.JsonNode;
import io.serac.catalog.CatalogTable;
import io.serac.catalog.Interposer;
import io.serac.catalog.Interposer.Request;
import io.serac.catalog.Interposer.Response;
import io.serac.catalog.Service;
import io.serac.catalog.TestingCatalog;
import io.serac.catalog.hive.HiveStyleContract;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.util.JsonUtil;
import org.testng.annotations.Test;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.model.Column;
import software.amazon.awssdk.services.glue.model.StorageDescriptor;

import java.io.IOException;
import java.util.Map;
import java.util.function.Function;

import static io.serac.catalog.TestingCatalog.append;
import static io.serac.catalog.TestingCatalog.with;
import static org.assertj.core.api.Assertions.assertThat;

public class TestGlueService
        extends HiveStyleContract
{
    private String moto;
    private volatile boolean loseNextAnswer;

    @Override
    protected Map<String, String> start()
            throws Exception
    {
        moto = closeLater(Service.moto(root)).awaitAddress();
        return Map.of(
                "iceberg.catalog.type", "glue",
                "hive.metastore.glue.endpoint-url", closeLater(new Interposer(moto, this::enforceRules)).address(),
                "hive.metastore.glue.sts.endpoint", moto,
                "hive.metastore.glue.region", "us-east-1",
                "hive.metastore.glue.aws-access-key", "dummy",
                "hive.metastore.glue.aws-secret-key", "dummy",
                "hive.metastore.glue.max-error-retries", "1",
                "hive.metastore.glue.default-warehouse-dir", "file:///warehouse");
    }

    /// Adds two rules of Glue that moto lacks: it checks keys, and an update's version.
    private Response enforceRules(Request request, Function<Request, Response> glue)
    {
        if (request.headers().get("authorization").contains("Credential=wrong")) {
            return error(400, "UnrecognizedClientException");
        }
        if (!request.headers().get("x-amz-target").equals("AWSGlue.UpdateTable")) {
            return glue.apply(request);
        }
        JsonNode update = JsonUtil.parse(request.body(), node -> node);
        String lookup = JsonUtil.mapper().createObjectNode().put("DatabaseName", update.get("DatabaseName").asText()).put("Name", update.at("/TableInput/Name").asText()).toString();
        String current = glue.apply(new Request("POST", "/", with(request.headers(), "x-amz-target", "AWSGlue.GetTable"), lookup)).body();
        if (update.has("VersionId") && !update.get("VersionId").equals(JsonUtil.parse(current, node -> node.at("/Table/VersionId")))) {
            return error(400, "ConcurrentModificationException");
        }
        Response response = glue.apply(request);
        if (loseNextAnswer) {
            loseNextAnswer = false;
            return error(500, "InternalServiceException");
        }
        return response;
    }

    @Override
    protected void createHiveTable(SchemaTableName name, String location)
    {
        StorageDescriptor storage = StorageDescriptor.builder()
                .location(location)
                .columns(Column.builder().name("id").type("bigint").build())
                .serdeInfo(serde -> serde.serializationLibrary(PARQUET_SERDE))
                .build();
        try (GlueClient glue = GlueClients.create(server.get(GlueCatalogConfig.class))) {
            glue.createTable(request -> request.databaseName(name.getSchemaName())
                    .tableInput(table -> table.name(name.getTableName()).storageDescriptor(storage).partitionKeys(Column.builder().name("day").type("string").build())));
            glue.createPartition(request -> request.databaseName(name.getSchemaName()).tableName(name.getTableName())
                    .partitionInput(partition -> partition.values("monday").storageDescriptor(storage.toBuilder().location(location + "/day=monday").build())));
        }
    }

    @Test
    public void testRepeatedRequestCommitsOnce()
    {
        CatalogTable table = server.create(server.newName());
        loseNextAnswer = true;
        append(table.table(), 1);
        assertThat(loseNextAnswer).isFalse();
        assertThat(otherServer.rows(table.name())).isEqualTo(1);
    }

    @Test
    public void testAssumedRole()
    {
        CatalogTable table = server.create(server.newName());
        TestingCatalog assuming = newServer(with(properties, "hive.metastore.glue.iam-role", "arn:aws:iam::123456789012:role/lake"));
        assertThat(assuming.load(table.name()).identity()).isEqualTo(table.identity());
    }

    @Test
    public void testWrongSettings()
            throws IOException
    {
        assertNamesSetting("hive.metastore.glue.aws-access-key", "wrong-secret", "aws-access-key");
        assertNamesSetting("hive.metastore.glue.endpoint-url", "http://127.0.0.1:" + closedPort(), "endpoint-url");
    }

    private static Response error(int status, String type)
    {
        return new Response(status, "{\"__type\": \"%s\", \"Message\": \"refused\"}".formatted(type));
    }
}
