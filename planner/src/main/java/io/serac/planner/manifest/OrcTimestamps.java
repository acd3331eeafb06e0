package io.serac.planner.manifest;

import com.google.common.math.LongMath;
import io.serac.planner.schema.Values;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import org.jspecify.annotations.Nullable;

import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.Timestamps.MILLISECONDS_PER_SECOND;
import static io.trino.spi.type.Timestamps.NANOSECONDS_PER_MILLISECOND;

/// Makes the bounds of timestamps in ORC files safe to prune by.
///
/// ORC's statistics are cut to milliseconds, and some writers copy them into manifests as they are.
/// Also, a time before 1970 with a fraction may read back a second away from what the statistics counted.
public final class OrcTimestamps
{
    // Trino's zoned timestamps end sooner than a long does
    private static final long MAX_MILLIS = 1L << 50;

    private OrcTimestamps() {}

    public static Bounds between(Type type, long lowMillis, long highMillis)
    {
        long slack = lowMillis <= 0 ? MILLISECONDS_PER_SECOND + 1 : 0;
        return Bounds.between(timestamp(type, LongMath.saturatedSubtract(lowMillis, slack)), timestamp(type, LongMath.saturatedAdd(highMillis, slack + 1)));
    }

    /// Leaves the bounds of other types as they are.
    static Bounds widen(Type type, Bounds stored)
    {
        if (!(type instanceof TimestampType || type instanceof TimestampWithTimeZoneType)) {
            return stored;
        }
        Bounds range = between(type, stored.low() == null ? Long.MIN_VALUE : millis(stored.low()), stored.high() == null ? Long.MAX_VALUE : millis(stored.high()));
        return new Bounds(range.low(), range.high(), stored.mayHaveOrdinary(), stored.mayHaveNull(), stored.mayHaveNan());
    }

    /// The milliseconds since 1970 of a native value, rounded down.
    public static long millis(Object timestamp)
    {
        return switch (timestamp) {
            case LongTimestampWithTimeZone zoned -> zoned.getEpochMillis();
            case LongTimestamp precise -> Math.floorDiv(precise.getEpochMicros(), MICROSECONDS_PER_MILLISECOND);
            default -> Math.floorDiv((long) timestamp, MICROSECONDS_PER_MILLISECOND);
        };
    }

    private static @Nullable Object timestamp(Type type, long millis)
    {
        long limit = Values.hasNanos(type) ? Long.MAX_VALUE / NANOSECONDS_PER_MILLISECOND : MAX_MILLIS;
        return millis > -limit && millis < limit ? Values.timestamp(type, millis * MICROSECONDS_PER_MILLISECOND, 0) : null;
    }
}
