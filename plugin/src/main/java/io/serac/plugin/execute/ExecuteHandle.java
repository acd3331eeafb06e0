package io.serac.plugin.execute;

import io.trino.spi.connector.ConnectorTableExecuteHandle;
import io.trino.spi.connector.SchemaTableName;

/// A planned [TableProcedure]. It travels as JSON.
public interface ExecuteHandle
        extends ConnectorTableExecuteHandle
{
    /// A name under which the procedure is bound.
    String procedure();

    SchemaTableName tableName();
}
