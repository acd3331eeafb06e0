package io.serac.plugin.table;

import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.SchemaTableName;

import java.util.stream.Stream;

import static io.serac.common.SeracErrorCode.ICEBERG_INVALID_METADATA;
import static io.serac.common.SeracErrorCode.ICEBERG_MISSING_METADATA;

/// A table whose metadata is missing or damaged. It can be renamed and dropped; any other use fails with the reason.
public record UnreadableTableHandle(SchemaTableName name, TrinoException reason)
        implements VersionedHandle
{
    /// Rethrows a failure that is not the table's own, such as the catalog's being down.
    static UnreadableTableHandle of(SchemaTableName name, TrinoException failure)
    {
        if (Stream.of(ICEBERG_MISSING_METADATA, ICEBERG_INVALID_METADATA).noneMatch(code -> code.toErrorCode().equals(failure.getErrorCode()))) {
            throw failure;
        }
        return new UnreadableTableHandle(name, failure);
    }

    /// For a use that would otherwise only say that it does not support such a handle.
    public static void checkReadable(ConnectorTableHandle handle)
    {
        if (handle instanceof UnreadableTableHandle unreadable) {
            throw unreadable.reason();
        }
    }

    @Override
    public TableVersion version()
    {
        throw reason;
    }
}
