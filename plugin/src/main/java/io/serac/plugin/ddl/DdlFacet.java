package io.serac.plugin.ddl;

import io.serac.plugin.ddl.property.PropertyChanges;
import io.serac.plugin.table.TableFacet;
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

/// Schemas and whole tables.
public interface DdlFacet
        extends TableFacet
{
    Schemas schemas();

    TableLifecycle lifecycle();

    PropertyChanges propertyChanges();

    @Override
    default boolean schemaExists(ConnectorSession session, String schema)
    {
        return schemas().catalog().namespaceExists(session, schema);
    }

    @Override
    default List<String> listSchemaNames(ConnectorSession session)
    {
        return schemas().catalog().listNamespaces(session);
    }

    @Override
    default Map<String, Object> getSchemaProperties(ConnectorSession session, String schema)
    {
        return schemas().properties(session, schema);
    }

    @Override
    default void createSchema(ConnectorSession session, String schema, Map<String, Object> properties, TrinoPrincipal owner)
    {
        schemas().create(session, schema, properties, owner);
    }

    @Override
    default Optional<TrinoPrincipal> getSchemaOwner(ConnectorSession session, String schema)
    {
        return schemas().catalog().namespaceOwner(session, schema);
    }

    @Override
    default void setSchemaAuthorization(ConnectorSession session, String schema, TrinoPrincipal owner)
    {
        schemas().catalog().setNamespaceOwner(session, schema, owner);
    }

    @Override
    default void renameSchema(ConnectorSession session, String schema, String newName)
    {
        schemas().catalog().renameNamespace(session, schema, newName);
    }

    @Override
    default void dropSchema(ConnectorSession session, String schema, boolean cascade)
    {
        schemas().drop(session, schema, cascade);
    }

    @Override
    default ConnectorTableMetadata getTableMetadata(ConnectorSession session, ConnectorTableHandle handle)
    {
        return lifecycle().definitions().describe(table(session, handle).metadata(), VersionedHandle.version(handle));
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
    default void renameTable(ConnectorSession session, ConnectorTableHandle handle, SchemaTableName newName)
    {
        lifecycle().catalog().renameTable(session, getTableName(session, handle), newName);
    }

    @Override
    default void dropTable(ConnectorSession session, ConnectorTableHandle handle)
    {
        lifecycle().drop(session, getTableName(session, handle));
    }

    @Override
    default void setTableProperties(ConnectorSession session, ConnectorTableHandle handle, Map<String, Optional<Object>> properties)
    {
        propertyChanges().set(table(session, handle), properties);
    }

    @Override
    default void setTableComment(ConnectorSession session, ConnectorTableHandle handle, Optional<String> comment)
    {
        propertyChanges().setComment(table(session, handle), comment);
    }
}
