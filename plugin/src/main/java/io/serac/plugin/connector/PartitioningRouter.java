package io.serac.plugin.connector;

import com.google.inject.Inject;
import io.trino.spi.connector.BucketFunction;
import io.trino.spi.connector.ConnectorBucketNodeMap;
import io.trino.spi.connector.ConnectorNodePartitioningProvider;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;

import static java.util.Objects.requireNonNull;

/// Passes each partitioning handle to the provider that its class is bound to.
public record PartitioningRouter(Map<Class<?>, ConnectorNodePartitioningProvider> providers)
        implements ConnectorNodePartitioningProvider
{
    @Inject
    public PartitioningRouter {}

    @Override
    public Optional<ConnectorBucketNodeMap> getBucketNodeMapping(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorPartitioningHandle handle)
    {
        return provider(handle).getBucketNodeMapping(transaction, session, handle);
    }

    @Override
    public ToIntFunction<ConnectorSplit> getSplitBucketFunction(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorPartitioningHandle handle, int bucketCount)
    {
        return provider(handle).getSplitBucketFunction(transaction, session, handle, bucketCount);
    }

    @Override
    public BucketFunction getBucketFunction(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorPartitioningHandle handle, List<Type> types, int bucketCount)
    {
        return provider(handle).getBucketFunction(transaction, session, handle, types, bucketCount);
    }

    private ConnectorNodePartitioningProvider provider(ConnectorPartitioningHandle handle)
    {
        return requireNonNull(providers.get(handle.getClass()));
    }
}
