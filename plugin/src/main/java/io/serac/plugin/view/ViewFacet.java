package io.serac.plugin.view;

import io.serac.plugin.connector.Facet;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaTableName;

import java.util.Map;
import java.util.Optional;

public interface ViewFacet
        extends Facet
{
    Views views();

    @Override
    default Optional<ConnectorViewDefinition> getView(ConnectorSession session, SchemaTableName name)
    {
        return LoadedViews.of(views().catalog(), transaction()).resolve(session, name).flatMap(view -> views().ordinary(name, view));
    }

    /// Also true of a damaged view, and of one in another dialect, so that they can be dropped.
    @Override
    default boolean isView(ConnectorSession session, SchemaTableName name)
    {
        return views().exists(session, transaction(), name);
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
}
