package io.serac.catalog.hive;

import com.google.common.base.Strings;
import io.serac.catalog.HiveTable;
import io.serac.catalog.TableStorage;
import io.serac.catalog.backend.CommitRejectedException;
import io.serac.catalog.backend.ObjectName;
import io.serac.catalog.backend.StoredMetadata;
import io.trino.hive.thrift.metastore.FieldSchema;
import io.trino.hive.thrift.metastore.Partition;
import io.trino.hive.thrift.metastore.SerDeInfo;
import io.trino.hive.thrift.metastore.StorageDescriptor;
import io.trino.hive.thrift.metastore.Table;
import org.apache.iceberg.TableProperties;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/// Builds and reads the metastore's table records.
final class ThriftTables
{
    private static final String STORAGE_HANDLER = "storage_handler";
    private static final String ICEBERG_CLASS = "org.apache.iceberg.mr.hive.HiveIceberg";

    private ThriftTables() {}

    static Table empty(ObjectName name, String owner)
    {
        Table table = new Table();
        setName(table, name);
        table.setOwner(owner);
        table.setParameters(new HashMap<>());
        table.setPartitionKeys(List.of());
        return table;
    }

    static void setName(Table table, ObjectName name)
    {
        // The metastore would create such a table, and then fail every change to it
        if (name.namespace().contains(".") || name.name().contains(".")) {
            throw new CommitRejectedException(NOT_SUPPORTED, "In a Hive metastore a name cannot hold a dot: \"%s\".\"%s\"".formatted(name.namespace(), name.name()));
        }
        table.setDbName(name.namespace());
        table.setTableName(name.name());
    }

    static Table view(ObjectName name, HiveEntry view)
    {
        Table table = empty(name, view.owner().orElseThrow());
        table.setTableType(HiveEntry.VIRTUAL_VIEW);
        table.setSd(storage(List.of(new FieldSchema("dummy", "string", null))));
        setView(table, view);
        return table;
    }

    static void setView(Table table, HiveEntry view)
    {
        view.owner().ifPresent(table::setOwner);
        table.setParameters(view.parameters());
        table.setViewOriginalText(view.viewText().orElseThrow());
        table.setViewExpandedText(view.expandedViewText());
    }

    /// Points a record at a metadata file.
    static void update(Table table, StoredMetadata.OfTable next)
    {
        // Hive's own tables have the handler without the property
        boolean forHive = next.metadata().propertyAsBoolean(TableProperties.ENGINE_HIVE_ENABLED, table.getParameters().containsKey(STORAGE_HANDLER));
        // A migrated table keeps its partition keys, which the metastore will not change
        Set<String> keys = table.getPartitionKeys().stream().map(FieldSchema::getName).collect(toImmutableSet());
        StorageDescriptor storage = storage(HiveColumns.of(next.metadata().schema()).stream()
                .filter(column -> !keys.contains(column.name()))
                .map(column -> new FieldSchema(column.name(), column.type(), column.comment().orElse(null)))
                .toList());
        storage.setLocation(TableStorage.of(next.metadata()).location());
        storage.setInputFormat(forHive ? ICEBERG_CLASS + "InputFormat" : "org.apache.hadoop.mapred.FileInputFormat");
        storage.setOutputFormat(forHive ? ICEBERG_CLASS + "OutputFormat" : "org.apache.hadoop.mapred.FileOutputFormat");
        storage.getSerdeInfo().setSerializationLib(forHive ? ICEBERG_CLASS + "SerDe" : "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe");
        table.setSd(storage);
        table.setParameters(HiveEntry.parametersAfter(table.getParameters(), next));
        table.getParameters().compute(STORAGE_HANDLER, (_, _) -> forHive ? ICEBERG_CLASS + "StorageHandler" : null);
        makeExternal(table);
    }

    /// The metastore moves a managed table's folder when the table is renamed.
    static void makeExternal(Table table)
    {
        table.setTableType(HiveEntry.EXTERNAL_TABLE);
        table.putToParameters("EXTERNAL", "TRUE");
    }

    static HiveEntry entry(Table table)
    {
        return HiveEntry.of(table.getParameters(), table.getOwner(), table.getViewOriginalText());
    }

    static HiveTable hiveTable(Table table, List<Partition> partitions)
    {
        return new HiveTable(
                columns(table.getSd().getCols()),
                columns(table.getPartitionKeys()),
                table.getParameters(),
                table.getSd().getNumBuckets() > 0,
                Optional.of(table.getSd()).filter(storage -> !Strings.isNullOrEmpty(storage.getLocation())).map(ThriftTables::folder),
                partitions.stream().map(partition -> new HiveTable.Partition(partition.getValues(), folder(partition.getSd()))).toList());
    }

    private static List<HiveTable.Column> columns(List<FieldSchema> fields)
    {
        return fields.stream().map(field -> new HiveTable.Column(field.getName(), field.getType(), Optional.ofNullable(field.getComment()))).toList();
    }

    private static HiveTable.Folder folder(StorageDescriptor storage)
    {
        return new HiveTable.Folder(storage.getLocation(), Strings.nullToEmpty(storage.getSerdeInfo().getSerializationLib()));
    }

    private static StorageDescriptor storage(List<FieldSchema> columns)
    {
        StorageDescriptor storage = new StorageDescriptor();
        storage.setCols(columns);
        storage.setSerdeInfo(new SerDeInfo());
        storage.getSerdeInfo().setParameters(Map.of());
        storage.setParameters(Map.of());
        return storage;
    }
}
