package io.serac.plugin.table;

import io.serac.planner.schema.Column;
import io.serac.plugin.connector.Facet;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableSchema;
import io.trino.spi.connector.ConnectorTableVersion;
import io.trino.spi.connector.SchemaTableName;
import org.jspecify.annotations.Nullable;

import java.util.Map;
import java.util.Optional;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

public interface TableFacet
        extends Facet
{
    Tables tables();

    @Override
    default @Nullable ConnectorTableHandle getTableHandle(ConnectorSession session, SchemaTableName name, Optional<ConnectorTableVersion> startVersion, Optional<ConnectorTableVersion> endVersion)
    {
        if (startVersion.isPresent()) {
            throw new TrinoException(NOT_SUPPORTED, "Read table with start version is not supported");
        }
        return transaction().findTable(session, name)
                .map(table -> SeracTableHandle.of(endVersion.map(version -> Versions.resolve(session, table, version)).orElseGet(() -> TableVersion.current(table))))
                .orElse(null);
    }

    @Override
    default SchemaTableName getTableName(ConnectorSession session, ConnectorTableHandle handle)
    {
        return VersionedHandle.version(handle).name();
    }

    @Override
    default ConnectorTableSchema getTableSchema(ConnectorSession session, ConnectorTableHandle handle)
    {
        return tables().schema(VersionedHandle.version(handle));
    }

    @Override
    default Map<String, ColumnHandle> getColumnHandles(ConnectorSession session, ConnectorTableHandle handle)
    {
        return tables().columnHandles(VersionedHandle.version(handle));
    }

    @Override
    default ColumnMetadata getColumnMetadata(ConnectorSession session, ConnectorTableHandle handle, ColumnHandle column)
    {
        return tables().columnMetadata(VersionedHandle.version(handle).schema(), (Column) column);
    }

    @Override
    default Optional<ConnectorTableCredentials> getTableCredentials(ConnectorSession session, ConnectorTableHandle handle)
    {
        return transaction().table(session, getTableName(session, handle)).credentials();
    }
}
