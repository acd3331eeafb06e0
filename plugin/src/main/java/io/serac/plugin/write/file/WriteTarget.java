package io.serac.plugin.write.file;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.serac.catalog.CatalogTable;
import io.serac.catalog.Storage;
import io.serac.catalog.TableStorage;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.HiddenColumn;
import io.serac.planner.schema.Layout;
import io.serac.plugin.compatibility.FileDefaults;
import io.serac.plugin.table.WriteProperties;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.type.TypeManager;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.SortOrderParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types.NestedField;

import java.util.List;
import java.util.Map;
import java.util.UUID;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static org.apache.iceberg.TableProperties.OBJECT_STORE_ENABLED;

/// All that a worker needs to write one statement's files, in the table's current schema, spec and sort order.
///
/// @param writeId starts the name of each file, so that those of a failed statement can be found
/// @param properties the table's `write.*` properties
/// @param lineage whether pages end with two more columns: each row's id and last sequence number, or null to inherit
/// @param sketchedIds the columns whose distinct values are counted
public record WriteTarget(
        SchemaTableName name,
        String writeId,
        TableStorage storage,
        String schemaJson,
        Layout layout,
        int sortOrderId,
        String sortOrderJson,
        Map<String, String> properties,
        boolean lineage,
        List<Integer> sketchedIds)
{
    /// Without lineage columns or distinct counts.
    public static WriteTarget of(ConnectorSession session, CatalogTable table)
    {
        table.checkWritable();
        TableMetadata metadata = table.metadata();
        if (metadata.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
            throw new TrinoException(NOT_SUPPORTED, "Table %s is encrypted, which is not supported".formatted(table.name()));
        }
        return new WriteTarget(
                table.name(),
                "%s-%08x".formatted(session.getQueryId(), UUID.randomUUID().hashCode()),
                table.storageHandle(),
                SchemaParser.toJson(metadata.schema()),
                Layout.of(metadata.spec(), metadata.schema(), metadata),
                metadata.defaultSortOrderId(),
                SortOrderParser.toJson(metadata.sortOrder()),
                ImmutableMap.copyOf(Maps.filterKeys(FileDefaults.fillIn(session, metadata.properties()), key -> key.startsWith("write."))),
                false,
                List.of());
    }

    public WriteTarget withLineage(boolean withLineage)
    {
        return new WriteTarget(name, writeId, storage, schemaJson, layout, sortOrderId, sortOrderJson, properties, withLineage, sketchedIds);
    }

    public WriteTarget withSketches(List<Integer> fieldIds)
    {
        return new WriteTarget(name, writeId, storage, schemaJson, layout, sortOrderId, sortOrderJson, properties, lineage, fieldIds);
    }

    /// For rows that need no sorting, or that arrive in the order wanted.
    public WriteTarget unsorted()
    {
        return sortedBy(0, SortOrder.unsorted());
    }

    /// @param orderId what the files' entries record
    public WriteTarget sortedBy(int orderId, SortOrder order)
    {
        return new WriteTarget(name, writeId, storage, schemaJson, layout, orderId, SortOrderParser.toJson(order), properties, lineage, sketchedIds);
    }

    public WriteTarget withWriteId(String id)
    {
        return new WriteTarget(name, id, storage, schemaJson, layout, sortOrderId, sortOrderJson, properties, lineage, sketchedIds);
    }

    public WriteTarget withProperty(String key, String value)
    {
        Map<String, String> changed = ImmutableMap.<String, String>builder().putAll(properties).put(key, value).buildKeepingLast();
        return new WriteTarget(name, writeId, storage, schemaJson, layout, sortOrderId, sortOrderJson, changed, lineage, sketchedIds);
    }

    public Schema schema()
    {
        return SchemaParser.fromJson(schemaJson);
    }

    public SortOrder sortOrder()
    {
        return SortOrderParser.fromJson(schema(), sortOrderJson);
    }

    /// One for each channel of a page.
    public List<NestedField> columns()
    {
        List<NestedField> lineageColumns = lineage ? List.of(MetadataColumns.ROW_ID, MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER) : List.of();
        return ImmutableList.<NestedField>builder().addAll(schema().columns()).addAll(lineageColumns).build();
    }

    /// What a scan must read for its pages to be written again.
    public List<Column> scannedColumns(TypeManager typeManager)
    {
        return columns().stream().map(field -> HiddenColumn.withId(field.fieldId()).map(HiddenColumn::column).orElseGet(() -> Column.of(field, typeManager))).toList();
    }

    public WriteProperties settings()
    {
        return new WriteProperties(name, properties);
    }

    /// The folder that holds all new data files, at some depth.
    public String dataFolder()
    {
        return Storage.locationProvider(storage.location(), withProperty(OBJECT_STORE_ENABLED, "false").properties).newDataLocation("");
    }

    @Override
    public String toString()
    {
        return name.toString();
    }
}
