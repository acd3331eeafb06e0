package io.serac.plugin.table;

import com.google.inject.Inject;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.HiddenColumn;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ColumnSchema;
import io.trino.spi.connector.ConnectorTableSchema;
import io.trino.spi.type.TypeManager;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Locale.ENGLISH;

/// Describes a table's columns to Trino, which knows them by lower-case names.
public record Tables(TypeManager typeManager)
{
    @Inject
    public Tables {}

    /// The top-level columns, without the hidden ones.
    public List<Column> columns(Schema schema)
    {
        return schema.columns().stream().map(this::column).toList();
    }

    public Map<String, ColumnHandle> columnHandles(TableVersion version)
    {
        Map<String, ColumnHandle> handles = new LinkedHashMap<>();
        for (Column column : columns(version.schema())) {
            if (handles.put(column.name().toLowerCase(ENGLISH), column) instanceof Column twin) {
                throw new TrinoException(NOT_SUPPORTED, "Table %s has columns '%s' and '%s', which differ only in letter case".formatted(version.name(), twin.name(), column.name()));
            }
        }
        HiddenColumn.ofFormatVersion(version.formatVersion()).forEach(hidden -> handles.putIfAbsent(hidden.column().name(), hidden.column()));
        return handles;
    }

    public ConnectorTableSchema schema(TableVersion version)
    {
        return new ConnectorTableSchema(version.name(), columnHandles(version).values().stream()
                .map(Column.class::cast)
                .map(column -> ColumnSchema.builder().setName(column.name()).setType(column.type()).setHidden(column.hidden().isPresent()).build())
                .toList());
    }

    /// With the hidden columns.
    public List<ColumnMetadata> columnMetadata(TableVersion version)
    {
        Schema schema = version.schema();
        return columnHandles(version).values().stream().map(column -> columnMetadata(schema, (Column) column)).toList();
    }

    /// Without the hidden columns.
    public List<ColumnMetadata> columnMetadata(Schema schema)
    {
        return columns(schema).stream().map(column -> columnMetadata(schema, column)).toList();
    }

    public ColumnMetadata columnMetadata(Schema schema, Column column)
    {
        ColumnMetadata.Builder metadata = ColumnMetadata.builder().setName(column.name()).setType(column.type());
        NestedField field = schema.findField(column.id());
        if (field == null) {
            return metadata.setHidden(true).build();
        }
        return metadata.setNullable(field.isOptional() || !column.parents().isEmpty())
                .setComment(Optional.ofNullable(field.doc()))
                .setDefaultValue(DefaultValues.toSql(field))
                .build();
    }

    private Column column(NestedField field)
    {
        try {
            return Column.of(field, typeManager);
        }
        catch (TrinoException e) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot read column '%s': %s".formatted(field.name(), e.getRawMessage()), e);
        }
    }
}
