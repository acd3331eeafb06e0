package io.serac.plugin.write.file;

import com.google.common.collect.Lists;
import io.serac.planner.schema.IcebergTypes;
import io.serac.planner.schema.Layout;
import io.serac.plugin.transform.PartitionTransform;
import io.serac.plugin.write.partition.SourceField;
import io.serac.plugin.write.sort.RowSorter;
import io.serac.plugin.write.sort.SortKey;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeManager;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.types.Types.NestedField;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

import static io.serac.common.SeracErrorCode.ICEBERG_WRITER_DATA_ERROR;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.IntegerType.INTEGER;

/// Holds rows back, and returns them a partition at a time and in the table's sort order.
final class DeferredRows
        implements Closeable
{
    interface Output
    {
        void accept(int partitionId, Page page, int[] positions, int from, int to);
    }

    private record DerivedKey(SourceField source, PartitionTransform transform) {}

    private final int[] dataChannels;
    private final List<DerivedKey> derivedKeys = new ArrayList<>();
    private final boolean partitioned;
    private final boolean sorted;
    private final RowSorter sorter;

    /// Rows are sorted with these channels: the data, the keys that are not columns, and the partition's number.
    DeferredRows(WriteTarget target, TypeManager typeManager, Path spillFolder)
    {
        List<NestedField> columns = target.columns();
        List<Type> types = new ArrayList<>(Lists.transform(columns, column -> IcebergTypes.toTrino(column.type(), typeManager)));
        dataChannels = IntStream.range(0, types.size()).toArray();
        List<SortKey> keys = new ArrayList<>();
        Schema schema = target.schema();
        for (SortField field : target.sortOrder().fields()) {
            if (field.transform().isVoid()) {
                continue;
            }
            String name = schema.findColumnName(field.sourceId());
            SourceField source = SourceField.find(columns, field.sourceId())
                    .orElseThrow(() -> new TrinoException(NOT_SUPPORTED, "Cannot sort table %s by '%s'".formatted(target.name(), name)));
            int channel = source.channel();
            if (!field.transform().isIdentity() || !source.path().isEmpty()) {
                Optional<Type> sourceType = IcebergTypes.primitiveToTrino(schema.findType(field.sourceId()));
                PartitionTransform transform = PartitionTransform.of(new Layout.Field(0, name, field.sourceId(), field.transform().toString(), sourceType));
                derivedKeys.add(new DerivedKey(source, transform));
                channel = types.size();
                types.add(transform.resultType());
            }
            keys.add(new SortKey(channel, field.direction() == SortDirection.DESC, field.nullOrder() == NullOrder.NULLS_FIRST));
        }
        sorted = !keys.isEmpty();
        partitioned = !target.layout().unpartitioned();
        if (partitioned) {
            keys.addFirst(SortKey.ascending(types.size()));
            types.add(INTEGER);
        }
        sorter = new RowSorter(types, keys, spillFolder);
    }

    /// Whether the table has a sort order, so that all rows must come through here.
    boolean sorted()
    {
        return sorted;
    }

    void add(Page page, int[] partitionIds)
    {
        Page keyed = page;
        for (DerivedKey key : derivedKeys) {
            keyed = keyed.appendColumn(key.transform().apply(key.source().block(page)));
        }
        sorter.add(partitioned ? keyed.appendColumn(new IntArrayBlock(page.getPositionCount(), Optional.empty(), partitionIds)) : keyed);
    }

    long retainedBytes()
    {
        return sorter.retainedBytes();
    }

    void spill()
    {
        try {
            sorter.spill();
        }
        catch (IOException e) {
            throw spillFailure(e);
        }
    }

    void drain(Output output)
    {
        try {
            sorter.drain((page, positions) -> split(page, positions, output));
        }
        catch (IOException e) {
            throw spillFailure(e);
        }
    }

    @Override
    public void close()
    {
        try {
            sorter.close();
        }
        catch (IOException e) {
            throw spillFailure(e);
        }
    }

    private void split(Page page, int[] positions, Output output)
    {
        Page data = page.getColumns(dataChannels);
        if (!partitioned) {
            output.accept(0, data, positions, 0, positions.length);
            return;
        }
        IntArrayBlock ids = (IntArrayBlock) page.getBlock(page.getChannelCount() - 1);
        for (int from = 0, to = 0; from < positions.length; from = to) {
            int id = ids.getInt(positions[from]);
            while (to < positions.length && ids.getInt(positions[to]) == id) {
                to++;
            }
            output.accept(id, data, positions, from, to);
        }
    }

    private static TrinoException spillFailure(IOException e)
    {
        return new TrinoException(ICEBERG_WRITER_DATA_ERROR, "Cannot spill rows to the folder that iceberg.sorted-writing.local-staging-path names: " + e, e);
    }
}
