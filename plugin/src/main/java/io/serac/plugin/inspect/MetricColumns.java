package io.serac.plugin.inspect;

import io.serac.planner.schema.Column;
import io.serac.planner.schema.IcebergTypes;
import io.trino.spi.type.Type;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types.NestedField;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import static io.trino.spi.type.VarbinaryType.VARBINARY;

/// The fields for which a table's manifests may have metrics.
///
/// @param all the current schema's primitive fields first, then the rest: variants, dropped fields and Iceberg's reserved ones
/// @param current how many of them are in the current schema
record MetricColumns(List<Column> all, int current)
{
    private static final Schema RESERVED = new Schema(
            MetadataColumns.DELETE_FILE_POS,
            MetadataColumns.DELETE_FILE_PATH,
            MetadataColumns.ROW_ID,
            MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER);

    static MetricColumns of(TableMetadata metadata)
    {
        Map<Integer, Column> columns = new LinkedHashMap<>();
        addLeaves(metadata.schema(), metadata.schema().columns(), Optional.empty(), columns);
        int current = columns.size();
        Stream.concat(metadata.schemas().reversed().stream(), Stream.of(RESERVED)).forEach(schema -> addLeaves(schema, schema.columns(), Optional.of(VARBINARY), columns));
        return new MetricColumns(List.copyOf(columns.values()), current);
    }

    List<Column> inSchema()
    {
        return all.subList(0, current);
    }

    /// @param standIn the type for fields, such as variants, that have counts but no bounds of a Trino type
    private static void addLeaves(Schema schema, List<NestedField> fields, Optional<Type> standIn, Map<Integer, Column> columns)
    {
        for (NestedField field : fields) {
            if (field.type().isNestedType()) {
                addLeaves(schema, field.type().asNestedType().fields(), standIn, columns);
            }
            else if (!columns.containsKey(field.fieldId())) {
                IcebergTypes.primitiveToTrino(field.type())
                        .or(() -> standIn)
                        .ifPresent(type -> columns.put(field.fieldId(), new Column(field.fieldId(), List.of(), schema.findColumnName(field.fieldId()), type)));
            }
        }
    }
}
