package io.serac.plugin.table;

import io.trino.spi.connector.ConnectorTableHandle;

/// A handle on something that is read from one version of a table.
public interface VersionedHandle
        extends ConnectorTableHandle
{
    TableVersion version();

    static TableVersion version(ConnectorTableHandle handle)
    {
        return ((VersionedHandle) handle).version();
    }
}
