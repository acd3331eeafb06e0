package io.serac.plugin.table;

import io.serac.catalog.CatalogTable;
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

    default CatalogTable table(ConnectorSession session, ConnectorTableHandle handle)
    {
        return transaction().table(session, VersionedHandle.version(handle).name());
    }

    @Override
    default @Nullable ConnectorTableHandle getTableHandle(ConnectorSession session, SchemaTableName name, Optional<ConnectorTableVersion> startVersion, Optional<ConnectorTableVersion> endVersion)
    {
        if (startVersion.isPresent()) {
            throw new TrinoException(NOT_SUPPORTED, "Read table with start version is not supported");
        }
        Optional<CatalogTable> found;
        try {
            found = transaction().findTable(session, name);
        }
        catch (TrinoException e) {
            return UnreadableTableHandle.of(name, e);
        }
        return found
                .map(table -> SeracTableHandle.of(endVersion.map(version -> Versions.resolve(session, table, version)).orElseGet(() -> TableVersion.current(table))))
                .orElse(null);
    }

    @Override
    default SchemaTableName getTableName(ConnectorSession session, ConnectorTableHandle handle)
    {
        return handle instanceof UnreadableTableHandle unreadable ? unreadable.name() : VersionedHandle.version(handle).name();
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
    default Optional<Object> getInfo(ConnectorSession session, ConnectorTableHandle handle)
    {
        return Optional.of(InputInfo.of(table(session, handle).metadata(), VersionedHandle.version(handle)));
    }

    @Override
    default Optional<ConnectorTableCredentials> getTableCredentials(ConnectorSession session, ConnectorTableHandle handle)
    {
        return table(session, handle).credentials();
    }
}
