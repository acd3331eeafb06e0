package io.serac.plugin.write.partition;

import io.serac.planner.schema.Layout;
import io.serac.planner.schema.Partition;
import io.serac.plugin.transform.PartitionTransform;
import io.trino.spi.Page;
import io.trino.spi.PageIndexer;
import io.trino.spi.PageIndexerFactory;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

import static io.serac.common.SeracErrorCode.ICEBERG_INVALID_METADATA;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;

/// Numbers the partitions of the rows that it is shown, from zero in the order in which they appear.
public final class Partitioner
{
    private static final int PARTITION_VALUE_BYTES = 100;

    private final Layout layout;
    private final List<SourceField> sources;
    private final List<PartitionTransform> transforms;
    private final PageIndexer indexer;
    private final List<Partition> partitions = new ArrayList<>();
    private long retainedBytes;

    /// @param columns those of the pages, which must include every source
    public Partitioner(Layout layout, List<NestedField> columns, PageIndexerFactory indexers)
    {
        this.layout = layout;
        List<Layout.Field> fields = computedFields(layout);
        sources = fields.stream().map(field -> source(field, columns)).toList();
        transforms = fields.stream().map(PartitionTransform::of).toList();
        indexer = indexers.createPageIndexer(transforms.stream().map(transform -> keyType(transform.resultType())).toList());
    }

    /// The top-level columns that a layout's values come from.
    public static List<NestedField> sourceColumns(Layout layout, Schema schema)
    {
        return computedFields(layout).stream().map(field -> schema.columns().get(source(field, schema.columns()).channel())).distinct().toList();
    }

    static List<Layout.Field> computedFields(Layout layout)
    {
        return layout.fields().stream().filter(field -> !field.alwaysNull()).toList();
    }

    static SourceField source(Layout.Field field, List<NestedField> columns)
    {
        return SourceField.find(columns, field.sourceId())
                .orElseThrow(() -> new TrinoException(ICEBERG_INVALID_METADATA, "The table lacks the source column of partition field '%s'".formatted(field.name())));
    }

    /// The number of each row's partition.
    public int[] assign(Page page)
    {
        Block[] keys = new Block[transforms.size()];
        for (int index = 0; index < keys.length; index++) {
            keys[index] = transforms.get(index).apply(sources.get(index).block(page));
        }
        int[] ids = indexer.indexPage(new Page(page.getPositionCount(), keys));
        int known = partitions.size();
        if (indexer.getMaxIndex() >= known) {
            int[] examples = new int[indexer.getMaxIndex() + 1 - known];
            for (int row = 0; row < page.getPositionCount(); row++) {
                if (ids[row] >= known) {
                    examples[ids[row] - known] = row;
                }
            }
            Arrays.stream(examples).forEach(row -> partitions.add(tuple(keys, row)));
        }
        return ids;
    }

    public int count()
    {
        return partitions.size();
    }

    public Partition partition(int id)
    {
        return partitions.get(id);
    }

    public long retainedBytes()
    {
        return retainedBytes;
    }

    private Partition tuple(Block[] keys, int row)
    {
        List<@Nullable Object> values = new ArrayList<>();
        int key = 0;
        for (Layout.Field field : layout.fields()) {
            if (field.alwaysNull()) {
                values.add(null);
                continue;
            }
            Type type = transforms.get(key).resultType();
            values.add(Partitions.stored(type, TypeUtils.readNativeValue(type, keys[key], row)));
            retainedBytes += PARTITION_VALUE_BYTES + 2 * keys[key].getEstimatedDataSizeForStats(row);
            key++;
        }
        return new Partition(layout.specId(), values);
    }

    /// Floating-point values are grouped by their bits, since -0.0 and 0.0 are different partitions.
    private static Type keyType(Type type)
    {
        return switch (type) {
            case DoubleType _ -> BIGINT;
            case RealType _ -> INTEGER;
            default -> type;
        };
    }
}
