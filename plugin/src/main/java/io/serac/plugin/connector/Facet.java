package io.serac.plugin.connector;

import io.trino.spi.connector.ConnectorMetadata;

/// The metadata calls of one feature. A facet only delegates.
public interface Facet
        extends ConnectorMetadata
{
    TransactionState transaction();
}
