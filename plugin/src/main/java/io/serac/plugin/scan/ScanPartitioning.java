package io.serac.plugin.scan;

import io.serac.planner.schema.Layout;
import io.serac.planner.split.Bucketing;
import io.serac.plugin.transform.PartitionTransform;
import io.trino.spi.connector.BucketFunction;
import io.trino.spi.connector.ConnectorBucketNodeMap;
import io.trino.spi.connector.ConnectorNodePartitioningProvider;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.type.Type;
import org.apache.iceberg.transforms.Transforms;

import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;

/// Gives the engine the buckets of the splits that [Placement] speaks of, and of the rows that it must bring to them.
public final class ScanPartitioning
        implements ConnectorNodePartitioningProvider
{
    static final Handle SINGLE_WORKER = new Handle(Optional.empty(), 1);

    /// @param keyType empty if one bucket has all rows
    public record Handle(Optional<Type> keyType, int bucketCount)
            implements ConnectorPartitioningHandle
    {
        static Handle of(Bucketing bucketing)
        {
            return new Handle(Optional.of(bucketing.column().type()), bucketing.count());
        }

        @Override
        public String toString()
        {
            return keyType.isEmpty() ? "single worker" : "bucket[%s]".formatted(bucketCount);
        }
    }

    @Override
    public Optional<ConnectorBucketNodeMap> getBucketNodeMapping(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorPartitioningHandle handle)
    {
        // With a fixed hint a bucket goes to the same worker each time, whose caches then serve it
        return Optional.of(ConnectorBucketNodeMap.createBucketNodeMap(((Handle) handle).bucketCount()).withCacheKeyHint(((Handle) handle).bucketCount()));
    }

    @Override
    public ToIntFunction<ConnectorSplit> getSplitBucketFunction(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorPartitioningHandle handle, int bucketCount)
    {
        return split -> ((ScanSplit) split).bucket();
    }

    @Override
    public BucketFunction getBucketFunction(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorPartitioningHandle handle, List<Type> types, int bucketCount)
    {
        Handle partitioning = (Handle) handle;
        if (partitioning.keyType().isEmpty()) {
            return (_, _) -> 0;
        }
        PartitionTransform bucket = PartitionTransform.of(new Layout.Field(0, "key", 0, Transforms.bucket(partitioning.bucketCount()).toString(), partitioning.keyType()));
        return (page, row) -> (int) bucket.hash(page.getBlock(0), row);
    }
}
