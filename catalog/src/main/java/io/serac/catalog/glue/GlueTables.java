package io.serac.catalog.glue;

import com.google.common.base.Strings;
import io.serac.catalog.HiveTable;
import io.serac.catalog.TableStorage;
import io.serac.catalog.backend.ObjectName;
import io.serac.catalog.backend.StoredMetadata;
import io.serac.catalog.hive.HiveColumns;
import io.serac.catalog.hive.HiveEntry;
import software.amazon.awssdk.services.glue.model.Column;
import software.amazon.awssdk.services.glue.model.Partition;
import software.amazon.awssdk.services.glue.model.SerDeInfo;
import software.amazon.awssdk.services.glue.model.StorageDescriptor;
import software.amazon.awssdk.services.glue.model.Table;
import software.amazon.awssdk.services.glue.model.TableInput;

import java.util.List;
import java.util.Optional;

/// Builds and reads Glue's table records.
final class GlueTables
{
    private static final int MAX_NAME_LENGTH = 255;
    private static final int MAX_TYPE_LENGTH = 131_072;

    private GlueTables() {}

    static TableInput.Builder copy(Table table)
    {
        return TableInput.builder()
                .name(table.name())
                .owner(table.owner())
                .description(table.description())
                .tableType(table.tableType())
                .parameters(table.parameters())
                .storageDescriptor(table.storageDescriptor())
                .viewOriginalText(table.viewOriginalText())
                .viewExpandedText(table.viewExpandedText());
    }

    static TableInput view(ObjectName name, HiveEntry view)
    {
        return TableInput.builder()
                .name(name.name())
                .owner(view.owner().orElse(null))
                .tableType(HiveEntry.VIRTUAL_VIEW)
                .parameters(view.parameters())
                .viewOriginalText(view.viewText().orElseThrow())
                .viewExpandedText(view.expandedViewText())
                .build();
    }

    /// The record of `current` after a commit. Columns beyond Glue's limits are left out of it.
    static TableInput after(Table current, StoredMetadata.OfTable next)
    {
        List<Column> columns = HiveColumns.of(next.metadata().schema()).stream()
                .filter(column -> column.name().length() <= MAX_NAME_LENGTH && column.type().length() <= MAX_TYPE_LENGTH)
                .map(column -> Column.builder().name(column.name()).type(column.type()).comment(column.comment().orElse(null)).build())
                .toList();
        return copy(current)
                .tableType(HiveEntry.EXTERNAL_TABLE)
                .parameters(HiveEntry.parametersAfter(current.parameters(), next))
                .storageDescriptor(storage -> storage.location(TableStorage.of(next.metadata()).location()).columns(columns))
                .build();
    }

    static HiveEntry entry(Table table)
    {
        return HiveEntry.of(table.parameters(), table.owner(), table.viewOriginalText());
    }

    static HiveTable hiveTable(Table table, List<Partition> partitions)
    {
        Optional<StorageDescriptor> storage = Optional.ofNullable(table.storageDescriptor());
        return new HiveTable(
                columns(storage.map(StorageDescriptor::columns).orElse(List.of())),
                columns(table.partitionKeys()),
                table.parameters(),
                storage.map(StorageDescriptor::numberOfBuckets).orElse(0) > 0,
                storage.filter(value -> !Strings.isNullOrEmpty(value.location())).map(GlueTables::folder),
                partitions.stream().map(partition -> new HiveTable.Partition(partition.values(), folder(partition.storageDescriptor()))).toList());
    }

    private static List<HiveTable.Column> columns(List<Column> columns)
    {
        return columns.stream().map(column -> new HiveTable.Column(column.name(), column.type(), Optional.ofNullable(column.comment()))).toList();
    }

    private static HiveTable.Folder folder(StorageDescriptor storage)
    {
        return new HiveTable.Folder(storage.location(), Optional.ofNullable(storage.serdeInfo()).map(SerDeInfo::serializationLibrary).orElse(""));
    }
}
