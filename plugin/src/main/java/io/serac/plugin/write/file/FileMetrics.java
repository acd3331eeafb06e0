package io.serac.plugin.write.file;

import io.airlift.slice.Slices;
import io.serac.planner.schema.IcebergTypes;
import io.serac.planner.schema.Values;
import io.serac.writer.WrittenFile;
import io.trino.spi.type.Type;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.MetricsModes.MetricsMode;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.BinaryUtil;
import org.apache.iceberg.util.UnicodeUtil;
import org.jspecify.annotations.Nullable;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/// What a manifest says of a file's columns, by field id.
public record FileMetrics(
        Map<Integer, Long> sizes,
        Map<Integer, Long> values,
        Map<Integer, Long> nulls,
        Map<Integer, Long> nans,
        Map<Integer, ByteBuffer> lowerBounds,
        Map<Integer, ByteBuffer> upperBounds)
{
    /// Keeps as much as each column's metrics mode allows. Fields of lists and maps have only a size, since their counts are not of rows.
    public static FileMetrics of(Map<Integer, WrittenFile.ColumnMetrics> columns, List<NestedField> fields, Function<Integer, MetricsMode> modes)
    {
        FileMetrics metrics = new FileMetrics(new TreeMap<>(), new TreeMap<>(), new TreeMap<>(), new TreeMap<>(), new TreeMap<>(), new TreeMap<>());
        columns.forEach((id, column) -> {
            if (column.bytes() >= 0 && !(modes.apply(id) instanceof MetricsModes.None)) {
                metrics.sizes.put(id, column.bytes());
            }
        });
        fields.forEach(field -> metrics.add(field, columns, modes));
        return metrics;
    }

    /// The mode of each field id under a table's `write.metadata.metrics.*` properties.
    public static Function<Integer, MetricsMode> modes(WriteTarget target)
    {
        Schema schema = target.schema();
        MetricsConfig config = MetricsConfig.from(target.properties(), schema, target.sortOrder());
        return id -> schema.findField(id) == null ? MetricsModes.Full.get() : config.columnMode(id);
    }

    Metrics toIceberg(long rowCount)
    {
        return new Metrics(rowCount, sizes, values, nulls, nans, lowerBounds, upperBounds);
    }

    private void add(NestedField field, Map<Integer, WrittenFile.ColumnMetrics> columns, Function<Integer, MetricsMode> modes)
    {
        if (field.type() instanceof Types.StructType struct) {
            struct.fields().forEach(child -> add(child, columns, modes));
        }
        int id = field.fieldId();
        WrittenFile.ColumnMetrics column = columns.get(id);
        if (column == null || modes.apply(id) instanceof MetricsModes.None) {
            return;
        }
        values.put(id, column.valueCount());
        // A negative count is one that the file does not tell
        if (column.nullCount() >= 0) {
            nulls.put(id, column.nullCount());
        }
        if (IcebergTypes.isFloatingPoint(column.type()) && column.nanCount() >= 0) {
            nans.put(id, column.nanCount());
        }
        MetricsMode mode = modes.apply(id);
        // A shape's bounds would be the corners of a box, not the least and greatest bytes
        if (!(mode instanceof MetricsModes.Counts) && !IcebergTypes.isSpatial(field.type())) {
            int length = mode instanceof MetricsModes.Truncate truncate ? truncate.length() : Integer.MAX_VALUE;
            column.min().map(value -> bound(field, column.type(), value, length, false)).ifPresent(bound -> lowerBounds.put(id, bound));
            column.max().map(value -> bound(field, column.type(), value, length, true)).ifPresent(bound -> upperBounds.put(id, bound));
        }
    }

    /// Null if no value of that length is a bound.
    private static @Nullable ByteBuffer bound(NestedField field, Type type, Object value, int length, boolean upper)
    {
        Object bound = Values.toIceberg(type, value);
        if (bound instanceof String text) {
            if (!Slices.utf8Slice(text).equals(value)) {
                return null;
            }
            bound = upper ? UnicodeUtil.truncateStringMax(text, length) : UnicodeUtil.truncateStringMin(text, length);
        }
        else if (field.type() instanceof Types.BinaryType) {
            bound = upper ? BinaryUtil.truncateBinaryMax((ByteBuffer) bound, length) : BinaryUtil.truncateBinaryMin((ByteBuffer) bound, length);
        }
        return Conversions.toByteBuffer(field.type(), bound);
    }
}
