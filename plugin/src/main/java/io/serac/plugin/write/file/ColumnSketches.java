package io.serac.plugin.write.file;

import io.serac.planner.schema.IcebergTypes;
import io.serac.plugin.write.statistics.DistinctSketch;
import io.trino.spi.Page;
import org.apache.iceberg.types.Types.NestedField;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

/// The distinct values of those columns of a target that keep count.
final class ColumnSketches
{
    private record Entry(int channel, int fieldId, DistinctSketch sketch) {}

    private final List<Entry> entries = new ArrayList<>();

    ColumnSketches(WriteTarget target)
    {
        Set<Integer> ids = Set.copyOf(target.sketchedIds());
        List<NestedField> columns = target.columns();
        for (int channel = 0; channel < columns.size(); channel++) {
            NestedField column = columns.get(channel);
            if (ids.contains(column.fieldId())) {
                entries.add(new Entry(channel, column.fieldId(), new DistinctSketch(IcebergTypes.primitiveToTrino(column.type()).orElseThrow(), ids.size())));
            }
        }
    }

    void add(Page page)
    {
        entries.forEach(entry -> entry.sketch().add(page.getBlock(entry.channel())));
    }

    long retainedBytes()
    {
        return entries.stream().mapToLong(entry -> entry.sketch().retainedBytes()).sum();
    }

    Map<Integer, ByteBuffer> serialize()
    {
        return entries.stream().collect(toImmutableMap(Entry::fieldId, entry -> ByteBuffer.wrap(entry.sketch().result().toByteArray())));
    }
}
