package io.serac.plugin.ddl;

import io.serac.plugin.execute.ExecuteFacet;
import io.serac.plugin.execute.TableProcedures;
import io.serac.plugin.table.TableFacet;
import io.serac.plugin.table.TableVersion;
import io.serac.plugin.table.VersionedHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.SaveMode;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.TrinoPrincipal;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Map;
import java.util.Optional;

public interface DdlFacet
        extends TableFacet, ExecuteFacet
{
    Schemas schemas();

    default TableLifecycle lifecycle()
    {
        return schemas().lifecycle();
    }

    @Override
    default TableProcedures procedures()
    {
        return schemas().procedures();
    }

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
        return lifecycle().definitions().describe(transaction().table(session, version.name()).metadata(), version);
    }

    @Override
    default Optional<Type> getSupportedType(ConnectorSession session, Map<String, Object> tableProperties, Type type)
    {
        return lifecycle().definitions().supportedType(tableProperties, type);
    }

    @Override
    default void createTable(ConnectorSession session, ConnectorTableMetadata table, SaveMode saveMode)
    {
        lifecycle().create(session, table, saveMode);
    }

    @Override
    default void dropTable(ConnectorSession session, ConnectorTableHandle handle)
    {
        lifecycle().drop(session, getTableName(session, handle));
    }
}
