package io.serac.plugin.write;

import io.serac.plugin.table.SeracTableHandle;
import io.serac.plugin.write.change.ChangeRules;
import io.serac.plugin.write.file.WriteTarget;
import io.trino.spi.connector.ConnectorMergeTableHandle;
import io.trino.spi.connector.ConnectorTableHandle;

/// @param scan how the statement reads the rows that it may change
public record MergeHandle(WriteTarget target, SeracTableHandle scan, ChangeRules rules)
        implements WritingHandle, ConnectorMergeTableHandle
{
    @Override
    public ConnectorTableHandle getTableHandle()
    {
        return scan;
    }

    @Override
    public String toString()
    {
        return target.toString();
    }
}
