package io.serac.plugin.inspect;

import io.serac.planner.schema.Column;
import io.serac.plugin.table.VersionedHandle;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;

import java.util.List;

/// A table function's call that runs as a table scan, and so gets the table's credentials, column pruning and memory accounting.
/// Its class is routed to a split manager like any table handle's.
public interface FunctionScan
        extends VersionedHandle, ConnectorTableFunctionHandle
{
    /// What the function returns.
    List<Column> columns();
}
