package io.serac.plugin.execute;

import io.airlift.slice.Slice;
import io.serac.plugin.connector.TransactionState;
import io.trino.spi.connector.BeginTableExecuteResult;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableExecuteHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableLayout;
import io.trino.spi.session.PropertyMetadata;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// What `ALTER TABLE t EXECUTE name(...)` does. The figures that it returns are shown as rows, in the map's order.
public sealed interface TableProcedure
{
    /// In positional order.
    List<PropertyMetadata<?>> arguments();

    /// Checks what the procedure needs beyond the right to execute it, which Trino has checked. The security context to pass is null.
    void checkAccess(ConnectorAccessControl accessControl, Invocation invocation);

    /// Runs on the coordinator, and takes no `WHERE`.
    non-sealed interface Local
            extends TableProcedure
    {
        Map<String, Long> run(Invocation invocation);
    }

    /// Trino scans the table into page sinks, which are created from the handle.
    non-sealed interface Distributed
            extends TableProcedure
    {
        /// Also called for `EXPLAIN`, so it changes nothing.
        ExecuteHandle plan(Invocation invocation);

        /// The columns that the sinks receive, given all the table's, hidden ones included.
        Set<ColumnHandle> columns(ExecuteHandle handle, Collection<ColumnHandle> available);

        Optional<ConnectorTableLayout> layout(ConnectorSession session, TransactionState transaction, ExecuteHandle handle);

        /// @param source the scan, with the `WHERE` clause pushed into it
        BeginTableExecuteResult<ConnectorTableExecuteHandle, ConnectorTableHandle> begin(ConnectorSession session, TransactionState transaction, ExecuteHandle handle, ConnectorTableHandle source);

        /// @param splitsInfo what the split source gave as its `getTableExecuteSplitsInfo`
        Map<String, Long> finish(ConnectorSession session, TransactionState transaction, ExecuteHandle handle, Collection<Slice> fragments, List<Object> splitsInfo);
    }
}
