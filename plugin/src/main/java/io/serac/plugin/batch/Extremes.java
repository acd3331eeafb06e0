package io.serac.plugin.batch;

import io.airlift.slice.Slice;
import io.serac.planner.schema.IcebergTypes;
import io.serac.planner.schema.Values;
import io.trino.spi.block.Block;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import org.jspecify.annotations.Nullable;

import java.util.Comparator;
import java.util.LongSummaryStatistics;
import java.util.Optional;

import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.RealType.REAL;

/// The smallest and largest value of a primitive column. As in Iceberg's bounds, NaN is left out and -0.0 comes before 0.0.
final class Extremes
{
    private final Type type;
    private final Comparator<Object> order;
    private @Nullable Object min;
    private @Nullable Object max;
    private long nanCount;

    Extremes(Type type)
    {
        this.type = type;
        order = IcebergTypes.isFloatingPoint(type) ? Comparator.comparingDouble(value -> ((Number) Values.toIceberg(type, value)).doubleValue()) : Values.order(type);
    }

    /// @param values without nulls
    void add(Block values)
    {
        if (IcebergTypes.isFloatingPoint(type)) {
            addFloatingPoint(values);
        }
        else if (type.getJavaType() == long.class) {
            LongSummaryStatistics range = new LongSummaryStatistics();
            for (int position = 0; position < values.getPositionCount(); position++) {
                range.accept(type.getLong(values, position));
            }
            offer(range.getMin());
            offer(range.getMax());
        }
        else {
            int count = values instanceof RunLengthEncodedBlock ? 1 : values.getPositionCount();
            for (int position = 0; position < count; position++) {
                offer(TypeUtils.readNativeValue(type, values, position));
            }
        }
    }

    Optional<Object> min()
    {
        return Optional.ofNullable(min);
    }

    Optional<Object> max()
    {
        return Optional.ofNullable(max);
    }

    long nanCount()
    {
        return nanCount;
    }

    private void addFloatingPoint(Block values)
    {
        double low = Double.POSITIVE_INFINITY;
        double high = Double.NEGATIVE_INFINITY;
        for (int position = 0; position < values.getPositionCount(); position++) {
            double value = type instanceof RealType ? REAL.getFloat(values, position) : DOUBLE.getDouble(values, position);
            if (Double.isNaN(value)) {
                nanCount++;
            }
            else {
                low = Math.min(low, value);
                high = Math.max(high, value);
            }
        }
        if (low <= high) {
            offer(Values.fromIceberg(type, low));
            offer(Values.fromIceberg(type, high));
        }
    }

    private void offer(Object value)
    {
        if (min == null || order.compare(value, min) < 0) {
            min = detached(value);
        }
        if (max == null || order.compare(value, max) > 0) {
            max = detached(value);
        }
    }

    /// A view of a block would keep the whole block alive.
    private static Object detached(Object value)
    {
        return value instanceof Slice slice ? slice.copy() : value;
    }
}
