package io.serac.plugin.execute;

import io.airlift.slice.Slice;
import io.serac.catalog.CatalogTable;
import io.serac.plugin.connector.Facet;
import io.serac.plugin.execute.TableProcedures.LocalHandle;
import io.serac.plugin.table.SeracTableHandle;
import io.trino.spi.connector.BeginTableExecuteResult;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableExecuteHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableLayout;
import io.trino.spi.connector.RetryMode;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static java.util.Locale.ENGLISH;

public interface ExecuteFacet
        extends Facet
{
    TableProcedures procedures();

    @Override
    default Optional<ConnectorTableExecuteHandle> getTableHandleForExecute(
            ConnectorSession session,
            ConnectorAccessControl accessControl,
            ConnectorTableHandle handle,
            String procedureName,
            Map<String, Object> arguments,
            RetryMode retryMode)
    {
        if (!(handle instanceof SeracTableHandle table)) {
            return Optional.empty();
        }
        CatalogTable target = transaction().table(session, table.version().name());
        return Optional.of(procedures().plan(accessControl, new Invocation(session, transaction(), procedureName.toLowerCase(ENGLISH), target, arguments, retryMode)));
    }

    @Override
    default Map<String, Long> executeTableExecute(ConnectorSession session, ConnectorTableExecuteHandle handle)
    {
        return procedures().run(transaction(), (LocalHandle) handle);
    }

    @Override
    default Set<ColumnHandle> getColumnHandlesForTableExecute(ConnectorSession session, ConnectorTableHandle table, ConnectorTableExecuteHandle handle)
    {
        return handle instanceof LocalHandle ? Set.of() : procedures().distributed(handle).columns((ExecuteHandle) handle, getColumnHandles(session, table).values());
    }

    @Override
    default Optional<ConnectorTableLayout> getLayoutForTableExecute(ConnectorSession session, ConnectorTableExecuteHandle handle)
    {
        return handle instanceof LocalHandle ? Optional.empty() : procedures().distributed(handle).layout(session, transaction(), (ExecuteHandle) handle);
    }

    @Override
    default BeginTableExecuteResult<ConnectorTableExecuteHandle, ConnectorTableHandle> beginTableExecute(ConnectorSession session, ConnectorTableExecuteHandle handle, ConnectorTableHandle source)
    {
        return procedures().distributed(handle).begin(session, transaction(), (ExecuteHandle) handle, source);
    }

    @Override
    default Map<String, Long> finishTableExecute(ConnectorSession session, ConnectorTableExecuteHandle handle, Collection<Slice> fragments, List<Object> splitsInfo)
    {
        return procedures().distributed(handle).finish(session, transaction(), (ExecuteHandle) handle, fragments, splitsInfo);
    }
}
