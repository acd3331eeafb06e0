package io.serac.catalog.hive;

import com.google.inject.Module;
import io.serac.catalog.TestingCatalog;
import io.serac.catalog.backend.ObjectName;
import io.trino.hive.thrift.metastore.AddPartitionsRequest;
import io.trino.hive.thrift.metastore.FieldSchema;
import io.trino.hive.thrift.metastore.Partition;
import io.trino.hive.thrift.metastore.SerDeInfo;
import io.trino.hive.thrift.metastore.StorageDescriptor;
import io.trino.hive.thrift.metastore.Table;
import io.trino.spi.connector.SchemaTableName;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;

import static io.serac.catalog.TestingSession.SESSION;

public abstract class ThriftContract
        extends HiveStyleContract
{
    /// The metastore creates folders too, so paths must be real.
    @Override
    protected Module fileSystem()
    {
        return TestingCatalog.disk(Path.of("/"));
    }

    @Override
    protected String elsewhere()
    {
        return "file://" + root.resolve("elsewhere/" + UUID.randomUUID());
    }

    @Override
    protected void createHiveTable(SchemaTableName name, String location)
    {
        Table table = ThriftTables.empty(new ObjectName(name.getSchemaName(), name.getTableName()), "hive");
        ThriftTables.makeExternal(table);
        table.setPartitionKeys(List.of(new FieldSchema("day", "string", null)));
        table.setSd(storage(location));
        Partition partition = new Partition(List.of("monday"), name.getSchemaName(), name.getTableName(), 0, 0, storage(location + "/day=monday"), Map.of());
        String hiveCatalog = server.get(HiveCatalogConfig.class).getCatalogName().orElse(null);
        clients().run(SESSION, "create", name, client -> {
            client.createTable(table.setCatName(hiveCatalog));
            client.addPartitionsReq(new AddPartitionsRequest(name.getSchemaName(), name.getTableName(), List.of(partition.setCatName(hiveCatalog)), false).setCatName(hiveCatalog));
        });
    }

    final ThriftClients clients()
    {
        return server.get(ThriftClients.class);
    }

    private static StorageDescriptor storage(String location)
    {
        StorageDescriptor storage = new StorageDescriptor();
        storage.setCols(List.of(new FieldSchema("id", "bigint", null)));
        storage.setLocation(location);
        storage.setSerdeInfo(new SerDeInfo("parquet", PARQUET_SERDE, Map.of()));
        return storage;
    }
}
