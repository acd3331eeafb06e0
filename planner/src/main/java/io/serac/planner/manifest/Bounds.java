package io.serac.planner.manifest;

import com.google.common.collect.Comparators;
import io.serac.planner.schema.Values;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import io.trino.spi.type.UuidType;
import org.jspecify.annotations.Nullable;

import java.util.Comparator;

/// What metadata proves about a column's values in some rows. Whatever is unknown counts as possible.
///
/// @param low no ordinary value is smaller; null if unknown
/// @param high no ordinary value is larger; null if unknown
/// @param mayHaveOrdinary whether there may be a value that is neither null nor NaN
public record Bounds(@Nullable Object low, @Nullable Object high, boolean mayHaveOrdinary, boolean mayHaveNull, boolean mayHaveNan)
{
    public static final Bounds UNKNOWN = new Bounds(null, null, true, true, true);
    public static final Bounds ONLY_NULL = new Bounds(null, null, false, true, false);

    public static Bounds between(@Nullable Object low, @Nullable Object high)
    {
        return new Bounds(low, high, true, false, false);
    }

    public static Bounds exactly(Type type, @Nullable Object value)
    {
        if (value == null) {
            return ONLY_NULL;
        }
        return TypeUtils.isFloatingPointNaN(type, value) ? new Bounds(null, null, false, false, true) : between(value, value);
    }

    /// Whether two stored bounds can be trusted as a range. Some writers let NaN into them, and Iceberg's
    /// Java library orders UUIDs as signed numbers where Parquet and Trino order them as bytes.
    public static boolean usable(Type type, @Nullable Object low, @Nullable Object high)
    {
        if (type instanceof UuidType) {
            return low != null && low.equals(high);
        }
        if ((low != null && TypeUtils.isFloatingPointNaN(type, low)) || (high != null && TypeUtils.isFloatingPointNaN(type, high))) {
            return false;
        }
        return low == null || high == null || Values.order(type).compare(low, high) <= 0;
    }

    public Bounds union(Bounds other, Comparator<Object> order)
    {
        Bounds first = mayHaveOrdinary ? this : other;
        Bounds second = other.mayHaveOrdinary ? other : this;
        return new Bounds(
                first.low == null || second.low == null ? null : Comparators.min(first.low, second.low, order),
                first.high == null || second.high == null ? null : Comparators.max(first.high, second.high, order),
                mayHaveOrdinary || other.mayHaveOrdinary,
                mayHaveNull || other.mayHaveNull,
                mayHaveNan || other.mayHaveNan);
    }
}
