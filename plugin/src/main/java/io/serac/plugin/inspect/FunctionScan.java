package io.serac.plugin.inspect;

import io.serac.planner.schema.Column;
import io.serac.plugin.connector.TransactionState;
import io.serac.plugin.table.VersionedHandle;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;

import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/// A table function's call that runs as a table scan, and so gets the table's credentials, column pruning and memory accounting.
/// Its class is routed to a split manager like any table handle's.
public interface FunctionScan
        extends VersionedHandle, ConnectorTableFunctionHandle
{
    /// What the function returns.
    List<Column> columns();

    /// Whether the transaction has planned one. Trino does not tell the refresh of a materialized view about every table function.
    record Use(AtomicBoolean planned)
    {
        public static Use of(TransactionState transaction)
        {
            return transaction.attachment(Use.class, () -> new Use(new AtomicBoolean()));
        }
    }
}
