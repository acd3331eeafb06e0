package io.serac.plugin.ddl;

import io.serac.plugin.table.TableFacet;
import io.serac.plugin.table.TableVersion;
import io.serac.plugin.table.VersionedHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.TrinoPrincipal;

import java.util.List;
import java.util.Map;
import java.util.Optional;

public interface DdlFacet
        extends TableFacet
{
    Schemas schemas();

    @Override
    default boolean schemaExists(ConnectorSession session, String schemaName)
    {
        return schemas().catalog().namespaceExists(session, schemaName);
    }

    @Override
    default List<String> listSchemaNames(ConnectorSession session)
    {
        return schemas().catalog().listNamespaces(session);
    }

    @Override
    default void createSchema(ConnectorSession session, String schemaName, Map<String, Object> properties, TrinoPrincipal owner)
    {
        schemas().create(session, schemaName, properties);
    }

    @Override
    default List<SchemaTableName> listTables(ConnectorSession session, Optional<String> schemaName)
    {
        return schemas().catalog().listTables(session, schemaName);
    }

    @Override
    default ConnectorTableMetadata getTableMetadata(ConnectorSession session, ConnectorTableHandle handle)
    {
        TableVersion version = VersionedHandle.version(handle);
        return new ConnectorTableMetadata(version.name(), tables().columnMetadata(version));
    }
}
