package io.serac.plugin.materialized;

import io.airlift.slice.Slice;
import io.serac.plugin.table.VersionedHandle;
import io.serac.plugin.view.LoadedViews;
import io.serac.plugin.view.ViewFacet;
import io.serac.plugin.write.InsertHandle;
import io.trino.spi.RefreshType;
import io.trino.spi.connector.ConnectorInsertTableHandle;
import io.trino.spi.connector.ConnectorMaterializedViewDefinition;
import io.trino.spi.connector.ConnectorOutputMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.MaterializedViewFreshness;
import io.trino.spi.connector.RetryMode;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.statistics.ComputedStatistics;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

public interface MaterializedViewFacet
        extends ViewFacet
{
    MaterializedViews materializedViews();

    Refreshes refreshes();

    @Override
    default Optional<ConnectorMaterializedViewDefinition> getMaterializedView(ConnectorSession session, SchemaTableName name)
    {
        return materializedViews().find(session, transaction(), name);
    }

    @Override
    default Map<String, Object> getMaterializedViewProperties(ConnectorSession session, SchemaTableName name, ConnectorMaterializedViewDefinition view)
    {
        return materializedViews().properties(session, transaction(), view.getStorageTable().orElseThrow().getSchemaTableName());
    }

    @Override
    default MaterializedViewFreshness getMaterializedViewFreshness(ConnectorSession session, SchemaTableName name, boolean considerGracePeriod)
    {
        return new Freshness(session, transaction(), LoadedViews.of(views().catalog(), transaction()), views().format()).of(name, considerGracePeriod);
    }

    @Override
    default void createMaterializedView(ConnectorSession session, SchemaTableName name, ConnectorMaterializedViewDefinition view, Map<String, Object> properties, boolean replace, boolean ignoreExisting)
    {
        materializedViews().create(session, name, view, properties, replace, ignoreExisting);
    }

    @Override
    default void setMaterializedViewProperties(ConnectorSession session, SchemaTableName name, Map<String, Optional<Object>> properties)
    {
        materializedViews().setProperties(session, transaction(), name, properties);
    }

    @Override
    default void setMaterializedViewColumnComment(ConnectorSession session, SchemaTableName name, String column, Optional<String> comment)
    {
        setViewColumnComment(session, name, column, comment);
    }

    @Override
    default void renameMaterializedView(ConnectorSession session, SchemaTableName name, SchemaTableName newName)
    {
        materializedViews().rename(session, name, newName);
    }

    @Override
    default void dropMaterializedView(ConnectorSession session, SchemaTableName name)
    {
        materializedViews().drop(session, name);
    }

    @Override
    @SuppressWarnings("removal") // Trino still calls it, and the default refuses
    default boolean delegateMaterializedViewRefreshToConnector(ConnectorSession session, SchemaTableName name)
    {
        return false;
    }

    @Override
    default ConnectorInsertTableHandle beginRefreshMaterializedView(
            ConnectorSession session,
            ConnectorTableHandle storage,
            List<ConnectorTableHandle> sources,
            boolean foreignSources,
            RetryMode retryMode,
            RefreshType type)
    {
        return refreshes().begin(session, transaction(), VersionedHandle.version(storage), sources, foreignSources, retryMode, type);
    }

    @Override
    default Optional<ConnectorOutputMetadata> finishRefreshMaterializedView(
            ConnectorSession session,
            ConnectorTableHandle storage,
            ConnectorInsertTableHandle handle,
            Collection<Slice> fragments,
            Collection<ComputedStatistics> statistics,
            List<ConnectorTableHandle> sources,
            boolean foreignSources,
            boolean tableFunctions,
            boolean changingFunctions)
    {
        refreshes().finish(session, transaction(), VersionedHandle.version(storage), ((InsertHandle) handle).target(), fragments, tableFunctions, changingFunctions);
        return Optional.empty();
    }
}
