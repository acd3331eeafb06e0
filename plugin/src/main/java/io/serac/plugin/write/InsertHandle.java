package io.serac.plugin.write;

import io.serac.plugin.write.file.WriteTarget;
import io.trino.spi.connector.ConnectorInsertTableHandle;
import io.trino.spi.connector.ConnectorOutputTableHandle;

public record InsertHandle(WriteTarget target)
        implements WritingHandle, ConnectorInsertTableHandle, ConnectorOutputTableHandle
{
    @Override
    public String toString()
    {
        return target.toString();
    }
}
