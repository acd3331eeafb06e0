package io.serac.plugin.write.partition;

import com.google.common.primitives.Ints;
import io.airlift.slice.XxHash64;
import io.serac.planner.schema.Layout;
import io.serac.plugin.transform.PartitionTransform;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;
import io.trino.spi.connector.BucketFunction;
import io.trino.spi.connector.ConnectorNodePartitioningProvider;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableLayout;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.type.Type;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types.NestedField;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

import static io.trino.spi.type.BigintType.BIGINT;

/// Tells the engine which rows belong with the same writer.
public final class WritePartitioning
        implements ConnectorNodePartitioningProvider
{
    /// Rows go by the results of these transforms.
    public record Handle(List<Key> keys)
            implements ConnectorPartitioningHandle
    {
        @Override
        public String toString()
        {
            return keys.stream().map(key -> key.field().name()).toList().toString();
        }
    }

    public record Key(Layout.Field field, SourceField source) {}

    /// Empty for an unpartitioned table. The engine may still share a partition that gets most of the rows among writers.
    public static Optional<ConnectorTableLayout> layout(TableMetadata table)
    {
        Layout layout = Layout.of(table.spec(), table.schema(), table);
        List<Layout.Field> fields = Partitioner.computedFields(layout);
        if (fields.isEmpty()) {
            return Optional.empty();
        }
        fields.forEach(PartitionTransform::of);
        List<NestedField> columns = Partitioner.sourceColumns(layout, table.schema());
        Handle handle = new Handle(fields.stream().map(field -> new Key(field, Partitioner.source(field, columns))).toList());
        return Optional.of(new ConnectorTableLayout(handle, columns.stream().map(column -> column.name().toLowerCase(Locale.ENGLISH)).toList(), true));
    }

    /// Rows go by one `bigint` field of their row id.
    public static ConnectorPartitioningHandle byRowIdField(String name, int index)
    {
        return new Handle(List.of(new Key(new Layout.Field(0, name, 0, "identity", Optional.of(BIGINT)), new SourceField(0, List.of(index)))));
    }

    @Override
    public BucketFunction getBucketFunction(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorPartitioningHandle handle, List<Type> types, int bucketCount)
    {
        List<Key> keys = ((Handle) handle).keys();
        PartitionTransform[] transforms = keys.stream().map(key -> PartitionTransform.of(key.field())).toArray(PartitionTransform[]::new);
        int[] channels = keys.stream().mapToInt(key -> key.source().channel()).toArray();
        int[][] paths = keys.stream().map(key -> Ints.toArray(key.source().path())).toArray(int[][]::new);
        // The engine asks a row at a time, and from several threads
        return (page, row) -> {
            long hash = 0;
            for (int index = 0; index < transforms.length; index++) {
                Block block = page.getBlock(channels[index]);
                int position = row;
                for (int field : paths[index]) {
                    RowBlock struct = (RowBlock) block.getUnderlyingValueBlock();
                    position = block.getUnderlyingValuePosition(position) + struct.getOffsetBase();
                    block = struct.getRawFieldBlock(field);
                }
                hash = XxHash64.hash(hash + transforms[index].hash(block, position));
            }
            return (int) (((hash >>> Integer.SIZE) * bucketCount) >>> Integer.SIZE);
        };
    }
}
