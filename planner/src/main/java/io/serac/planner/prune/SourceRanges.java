package io.serac.planner.prune;

import io.airlift.slice.Slice;
import io.airlift.slice.SliceUtf8;
import io.serac.planner.manifest.Bounds;
import io.serac.planner.schema.TimeSpan;
import io.serac.planner.schema.Values;
import io.trino.spi.type.DateType;
import io.trino.spi.type.Int128;
import io.trino.spi.type.Timestamps;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import org.jspecify.annotations.Nullable;

import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;

import static io.airlift.slice.Slices.wrappedBuffer;

/// Inverts the transforms that keep order: from a range of partition values to the range of source values behind them.
public final class SourceRanges
{
    private SourceRanges() {}

    public static Bounds ofTime(Type sourceType, ChronoUnit unit, long lower, long upper)
    {
        if (!(TimeSpan.of(unit, lower, upper).orElse(null) instanceof TimeSpan(LocalDateTime start, LocalDateTime end))) {
            return Bounds.between(null, null);
        }
        if (sourceType instanceof DateType) {
            return Bounds.between(start.toLocalDate().toEpochDay(), end.toLocalDate().toEpochDay() - 1);
        }
        return Bounds.between(
                Values.timestamp(sourceType, micros(start), 0),
                Values.timestamp(sourceType, micros(end) - 1, Values.hasNanos(sourceType) ? 999 : 0));
    }

    static Bounds ofTruncated(Type type, int width, Object lower, Object upper)
    {
        if (upper instanceof Slice prefix) {
            int length = type instanceof VarcharType ? SliceUtf8.countCodePoints(prefix) : prefix.length();
            return Bounds.between(lower, length < width ? prefix : afterPrefix(type, prefix));
        }
        if (upper instanceof Int128 wide) {
            return Bounds.between(lower, Int128.valueOf(wide.toBigInteger().add(BigInteger.valueOf(width - 1L))));
        }
        // Truncating one of the smallest numbers wraps around to one of the largest, also in a column since widened
        long value = (long) upper;
        if (value > Long.MAX_VALUE - width) {
            return Bounds.between(null, null);
        }
        boolean mayHoldWrappedInteger = value > Integer.MAX_VALUE - width && (long) lower <= Integer.MAX_VALUE;
        return Bounds.between(mayHoldWrappedInteger ? null : lower, value + width - 1);
    }

    /// A value that is no smaller than any that starts with the prefix, or null if there is none.
    static @Nullable Slice afterPrefix(Type type, Slice prefix)
    {
        if (type instanceof VarcharType) {
            // UTF-8 has no 0xFF byte
            byte[] bytes = Arrays.copyOf(prefix.getBytes(), prefix.length() + 1);
            bytes[prefix.length()] = (byte) 0xFF;
            return wrappedBuffer(bytes);
        }
        for (int last = prefix.length() - 1; last >= 0; last--) {
            if (prefix.getUnsignedByte(last) != 0xFF) {
                Slice next = prefix.copy(0, last + 1);
                next.setByte(last, prefix.getByte(last) + 1);
                return next;
            }
        }
        return null;
    }

    private static long micros(LocalDateTime time)
    {
        return time.toEpochSecond(ZoneOffset.UTC) * Timestamps.MICROSECONDS_PER_SECOND;
    }
}
