package io.serac.plugin.connector;

import io.serac.planner.schema.IcebergTypes;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnSchema;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.AccessDeniedException;
import org.apache.iceberg.Schema;

import java.util.List;
import java.util.Optional;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.VarbinaryType.VARBINARY;

/// Guards the ways to a table's contents on which Trino applies no row filter or column mask.
public final class TableAccess
{
    private TableAccess() {}

    /// @param accessControl as Trino passes it to a system table or a table function
    @SuppressWarnings("NullAway") // It takes a null context, and no other
    public static void checkCanReadAll(ConnectorAccessControl accessControl, SchemaTableName table, Schema schema)
    {
        // Rules match columns by name, so one that the connector cannot read gets a stand-in for its type
        List<ColumnSchema> columns = schema.columns().stream()
                .map(column -> ColumnSchema.builder().setName(column.name()).setType(IcebergTypes.primitiveToTrino(column.type()).orElse(VARBINARY)).build())
                .toList();
        accessControl.checkCanSelectFromColumns(null, table, Optional.empty(), columns.stream().map(ColumnSchema::getName).collect(toImmutableSet()));
        boolean restricted;
        try {
            restricted = !accessControl.getRowFilters(null, table).isEmpty() || !accessControl.getColumnMasks(null, table, columns).isEmpty();
        }
        catch (TrinoException e) {
            // This is how Trino tells a connector that there is a filter or a mask
            if (!e.getErrorCode().equals(NOT_SUPPORTED.toErrorCode())) {
                throw e;
            }
            restricted = true;
        }
        if (restricted) {
            throw new AccessDeniedException("Cannot inspect table %s, on which you have a row filter or a column mask".formatted(table));
        }
    }
}
