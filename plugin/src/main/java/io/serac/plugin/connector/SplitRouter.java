package io.serac.plugin.connector;

import com.google.inject.Inject;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;

import java.util.Map;
import java.util.Set;

import static java.util.Objects.requireNonNull;

/// Passes each handle to the split manager that was registered for its class.
public record SplitRouter(Map<Class<?>, ConnectorSplitManager> managers)
        implements ConnectorSplitManager
{
    @Inject
    public SplitRouter {}

    @Override
    public ConnectorSplitSource getSplits(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableHandle table, Set<ColumnHandle> dynamicFilterColumns, Constraint constraint)
    {
        return requireNonNull(managers.get(table.getClass())).getSplits(transaction, session, table, dynamicFilterColumns, constraint);
    }

    @Override
    public ConnectorSplitSource getSplits(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableFunctionHandle function)
    {
        return requireNonNull(managers.get(function.getClass())).getSplits(transaction, session, function);
    }
}
