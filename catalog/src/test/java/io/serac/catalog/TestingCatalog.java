package io.serac.catalog;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Streams;
import com.google.inject.Injector;
import com.google.inject.Module;
import io.airlift.bootstrap.Bootstrap;
import io.airlift.bootstrap.LifeCycleManager;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.filesystem.local.LocalFileSystemConfig;
import io.trino.filesystem.local.LocalFileSystemFactory;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.NodeVersion;
import io.trino.spi.TrinoException;
import io.trino.spi.catalog.CatalogName;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

import static io.serac.catalog.TestingSession.SESSION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/// The catalog module as one server would run it, and shorthands for tests. Data files are named but never written.
public final class TestingCatalog
        implements AutoCloseable
{
    public static final Schema SCHEMA = new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));

    private final Injector injector;

    public TestingCatalog(Map<String, String> properties, Module fileSystem)
    {
        Module context = binder -> {
            binder.bind(CatalogName.class).toInstance(new CatalogName("lake"));
            binder.bind(ViewTranslator.class).toInstance(new TestingViewTranslator());
            binder.bind(NodeVersion.class).toInstance(new NodeVersion("483"));
        };
        injector = new Bootstrap(new CatalogModule(), fileSystem, context)
                .doNotInitializeLogging()
                .quiet()
                .setRequiredConfigurationProperties(properties)
                .initialize();
    }

    /// A file system in which `file:///x` is `root/x`.
    public static Module disk(Path root)
    {
        return binder -> {
            binder.bind(LocalFileSystemConfig.class).toInstance(new LocalFileSystemConfig().setLocation(root));
            binder.bind(TrinoFileSystemFactory.class).toInstance(new LocalFileSystemFactory(root));
        };
    }

    public static Map<String, String> sqlite(Path root)
    {
        return Map.of(
                "iceberg.catalog.type", "jdbc",
                "iceberg.jdbc-catalog.catalog-name", "lake",
                "iceberg.jdbc-catalog.driver-class", "org.sqlite.JDBC",
                "iceberg.jdbc-catalog.connection-url", "jdbc:sqlite:" + root.resolve("catalog.db"),
                "iceberg.jdbc-catalog.default-warehouse-dir", "file:///warehouse");
    }

    public static Map<String, String> hadoop(String warehouse)
    {
        return Map.of("iceberg.catalog.type", "hadoop", "iceberg.hadoop-catalog.warehouse", warehouse);
    }

    public static Map<String, String> with(Map<String, String> properties, String key, String value)
    {
        return ImmutableMap.<String, String>builder().putAll(properties).put(key, value).buildKeepingLast();
    }

    public static TableDefinition definition(Map<String, String> properties)
    {
        return new TableDefinition(SCHEMA, PartitionSpec.unpartitioned(), SortOrder.unsorted(), Optional.empty(), properties);
    }

    public static TableDefinition definitionAt(String location, Map<String, String> properties)
    {
        return new TableDefinition(SCHEMA, PartitionSpec.unpartitioned(), SortOrder.unsorted(), Optional.of(location), properties);
    }

    public static void append(Table table, long rows)
    {
        DataFile file = DataFiles.builder(table.spec())
                .withPath(table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet"))
                .withFileSizeInBytes(1)
                .withRecordCount(rows)
                .build();
        table.newFastAppend().appendFile(file).commit();
    }

    /// Counts through the manifests, so it fails when one is gone.
    public static long rows(Table table)
    {
        return Streams.stream(table.newScan().planFiles()).mapToLong(task -> task.file().recordCount()).sum();
    }

    public static AbstractThrowableAssert<?, ? extends Throwable> assertFails(ErrorCodeSupplier code, ThrowingCallable call)
    {
        return assertThatThrownBy(call).isInstanceOfSatisfying(TrinoException.class, e -> assertThat(e.getErrorCode()).as("%s", e.getMessage()).isEqualTo(code.toErrorCode()));
    }

    public <T> T get(Class<T> type)
    {
        return injector.getInstance(type);
    }

    public SeracCatalog catalog()
    {
        return get(SeracCatalog.class);
    }

    public String newSchema()
    {
        String schema = "s" + UUID.randomUUID().toString().replace("-", "");
        catalog().createNamespace(SESSION, schema, Optional.empty());
        return schema;
    }

    /// An unused name in a schema of its own.
    public SchemaTableName newName()
    {
        return new SchemaTableName(newSchema(), "orders");
    }

    public CatalogTable create(SchemaTableName name, TableDefinition definition)
    {
        catalog().createTable(SESSION, name, definition).commitTransaction();
        return load(name);
    }

    public CatalogTable create(SchemaTableName name)
    {
        return create(name, definition(Map.of()));
    }

    public CatalogTable load(SchemaTableName name)
    {
        return catalog().loadTable(SESSION, name).orElseThrow();
    }

    public long rows(SchemaTableName name)
    {
        return rows(load(name).table());
    }

    @Override
    public void close()
    {
        get(LifeCycleManager.class).stop();
    }
}
