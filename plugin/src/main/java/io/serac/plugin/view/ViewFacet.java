package io.serac.plugin.view;

import io.serac.plugin.connector.Facet;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaTableName;

import java.util.List;
import java.util.Map;
import java.util.Optional;

public interface ViewFacet
        extends Facet
{
    Views views();

    @Override
    default Optional<ConnectorViewDefinition> getView(ConnectorSession session, SchemaTableName name)
    {
        return isTable(session, name) ? Optional.empty() : views().find(session, name);
    }

    /// Reads no metadata, so that a damaged view, or one in another dialect, can be dropped.
    @Override
    default boolean isView(ConnectorSession session, SchemaTableName name)
    {
        return !isTable(session, name) && listViews(session, Optional.of(name.getSchemaName())).contains(name);
    }

    @Override
    default List<SchemaTableName> listViews(ConnectorSession session, Optional<String> schema)
    {
        return views().catalog().listViews(session, schema);
    }

    @Override
    default Map<String, Object> getViewProperties(ConnectorSession session, SchemaTableName name)
    {
        return views().properties(session, name);
    }

    @Override
    default void createView(ConnectorSession session, SchemaTableName name, ConnectorViewDefinition view, Map<String, Object> properties, boolean replace)
    {
        views().create(session, name, view, properties, replace);
    }

    @Override
    default void refreshView(ConnectorSession session, SchemaTableName name, ConnectorViewDefinition view)
    {
        views().refresh(session, name, view);
    }

    @Override
    default void renameView(ConnectorSession session, SchemaTableName name, SchemaTableName newName)
    {
        views().catalog().renameView(session, name, newName);
    }

    @Override
    default void dropView(ConnectorSession session, SchemaTableName name)
    {
        views().catalog().dropView(session, name);
    }

    @Override
    default void setViewComment(ConnectorSession session, SchemaTableName name, Optional<String> comment)
    {
        views().setComment(session, name, comment);
    }

    @Override
    default void setViewColumnComment(ConnectorSession session, SchemaTableName name, String column, Optional<String> comment)
    {
        views().setColumnComment(session, name, column, comment);
    }

    /// Trino asks whether each name is a view before it asks for the table. Loading the table first saves most queries a call to the catalog.
    private boolean isTable(ConnectorSession session, SchemaTableName name)
    {
        try {
            return transaction().findTable(session, name).isPresent();
        }
        catch (TrinoException _) {
            // The request for the table will report it
            return false;
        }
    }
}
