package io.serac.catalog.hive;

import io.serac.catalog.CatalogTable;
import io.serac.catalog.HiveMetastoreServer;
import io.serac.catalog.TestingCatalog;
import io.serac.catalog.backend.ObjectName;
import io.trino.hive.thrift.metastore.GetTableRequest;
import io.trino.hive.thrift.metastore.Table;
import io.trino.spi.connector.SchemaTableName;
import org.testng.annotations.Test;

import java.io.IOException;
import java.util.Map;

import static io.serac.catalog.TestingCatalog.append;
import static io.serac.catalog.TestingCatalog.assertFails;
import static io.serac.catalog.TestingCatalog.definition;
import static io.serac.catalog.TestingCatalog.with;
import static io.serac.catalog.TestingSession.SESSION;
import static io.serac.common.SeracErrorCode.ICEBERG_COMMIT_ERROR;
import static org.assertj.core.api.Assertions.assertThat;

public class TestHiveService
        extends ThriftContract
{
    @Override
    protected Map<String, String> start()
            throws Exception
    {
        int port = HiveMetastoreServer.start(root, this::closeLater);
        return Map.of("iceberg.catalog.type", "hive_metastore", "hive.metastore.uri", "thrift://127.0.0.1:" + port, "hive.metastore.username", "trino", "hive.metastore.thrift.client.read-timeout", "20s", "hive.metastore.thrift.txn-lock-max-wait", "20s");
    }

    @Test
    public void testCommitWaitsForLock()
    {
        SchemaTableName name = server.newName();
        server.create(name);
        TestingCatalog impatient = newServer(with(properties, "hive.metastore.thrift.txn-lock-max-wait", "100ms"));
        Runnable unlock = clients().lock(SESSION, new ObjectName(name.getSchemaName(), name.getTableName()));
        assertFails(ICEBERG_COMMIT_ERROR, () -> append(impatient.load(name).table(), 1)).hasMessageContaining("txn-lock-max-wait");
        append(newServer(with(properties, "iceberg.hive-catalog.locking-enabled", "false")).load(name).table(), 2);
        unlock.run();
        append(impatient.load(name).table(), 4);
        assertThat(server.rows(name)).isEqualTo(6);
    }

    @Test
    public void testRecord()
    {
        SchemaTableName name = server.newName();
        CatalogTable table = server.create(name, definition(Map.of("engine.hive.enabled", "true", "comment", "sales")));
        assertThat(record(name).getParameters()).containsEntry("storage_handler", "org.apache.iceberg.mr.hive.HiveIcebergStorageHandler");
        assertThat(record(name).getSd().getSerdeInfo().getSerializationLib()).endsWith(".HiveIcebergSerDe");

        table.table().updateProperties().set("engine.hive.enabled", "false").commit();
        assertThat(record(name).getTableType()).isEqualTo("EXTERNAL_TABLE");
        assertThat(record(name).getParameters())
                .doesNotContainKey("storage_handler")
                .containsEntry("table_type", "ICEBERG")
                .containsEntry("comment", "sales")
                .containsEntry("previous_metadata_location", table.metadata().metadataFileLocation());
        assertThat(catalog.loadTable(SESSION, new SchemaTableName(name.getSchemaName(), name.getTableName() + " "))).isEmpty();
    }

    @Test
    public void testAddresses()
            throws IOException
    {
        String closed = "thrift://127.0.0.1:" + closedPort();
        assertNamesSetting("hive.metastore.uri", closed, "hive.metastore.uri");
        assertThat(newServer(with(properties, "hive.metastore.uri", closed + "," + properties.get("hive.metastore.uri"))).catalog().listNamespaces(SESSION)).contains("default");
    }

    private Table record(SchemaTableName name)
    {
        return clients().call(SESSION, "load", name, client -> client.getTableReq(new GetTableRequest(name.getSchemaName(), name.getTableName())).getTable());
    }
}
