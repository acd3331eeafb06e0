package io.serac.planner.schema;

import com.google.common.math.LongMath;
import io.airlift.slice.Slice;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.Int128;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.RealType;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.UuidType;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.UUID;

import static io.airlift.slice.Slices.utf8Slice;
import static io.airlift.slice.Slices.wrappedBuffer;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.spi.type.TimestampType.TIMESTAMP_NANOS;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_NANOS;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_DAY;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.Timestamps.NANOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_NANOSECOND;
import static java.lang.Math.addExact;
import static java.lang.Math.floorDiv;
import static java.lang.Math.floorMod;
import static java.lang.Math.multiplyExact;
import static java.lang.Math.toIntExact;

/// Converts primitive values between Iceberg's representations and Trino's native ones.
public final class Values
{
    private Values() {}

    /// Takes Iceberg's internal representation, also that of a type since promoted to `type`.
    /// Bytes may be a [Slice], and a decimal its unscaled [BigInteger] or that number's bytes.
    public static Object fromIceberg(Type type, Object value)
    {
        return switch (type) {
            case BooleanType _ -> (Boolean) value;
            case IntegerType _, BigintType _, DateType _ -> ((Number) value).longValue();
            case RealType _ -> (long) Float.floatToIntBits(((Number) value).floatValue());
            case DoubleType _ -> ((Number) value).doubleValue();
            case TimeType _ -> ((Number) value).longValue() * PICOSECONDS_PER_MICROSECOND;
            case TimestampType _, TimestampWithTimeZoneType _ -> {
                long ticks = ((Number) value).longValue();
                yield hasNanos(type)
                        ? timestamp(type, floorDiv(ticks, NANOSECONDS_PER_MICROSECOND), floorMod(ticks, NANOSECONDS_PER_MICROSECOND))
                        : timestamp(type, ticks, 0);
            }
            case DecimalType decimal -> {
                BigInteger unscaled = switch (value) {
                    case BigDecimal number -> number.unscaledValue();
                    case BigInteger number -> number;
                    default -> new BigInteger(bytes(value).getBytes());
                };
                yield decimal.isShort() ? (Object) unscaled.longValueExact() : Int128.valueOf(unscaled);
            }
            case UuidType _ when value instanceof UUID uuid -> UuidType.javaUuidToTrinoUuid(uuid);
            default -> bytes(value);
        };
    }

    /// Gives Iceberg's internal representation, which its transforms and partition tuples take.
    public static Object toIceberg(Type type, Object value)
    {
        return switch (type) {
            case BooleanType _, BigintType _, DoubleType _ -> value;
            case IntegerType _, DateType _ -> toIntExact((long) value);
            case RealType _ -> Float.intBitsToFloat(toIntExact((long) value));
            case TimeType _ -> (long) value / PICOSECONDS_PER_MICROSECOND;
            case TimestampType _, TimestampWithTimeZoneType _ -> ticks(type, value);
            case DecimalType decimal -> new BigDecimal(unscaled(value), decimal.getScale());
            case VarcharType _ -> ((Slice) value).toStringUtf8();
            case UuidType _ -> UuidType.trinoUuidToJavaUuid((Slice) value);
            default -> ByteBuffer.wrap(((Slice) value).getBytes());
        };
    }

    /// Decodes a bound. Its length tells which type it was written as, since the column may have been promoted since.
    ///
    /// @return null if the bytes cannot be a value of the type
    public static @Nullable Object fromBound(Type type, Slice bound)
    {
        int length = bound.length();
        return switch (type) {
            case VarcharType _, VarbinaryType _ -> bound;
            case UuidType _ -> length == 16 ? bound : null;
            case BooleanType _ -> length == 1 ? bound.getByte(0) != 0 : null;
            case DecimalType decimal -> length == 0 || new BigInteger(bound.getBytes()).bitLength() >= (decimal.isShort() ? 64 : 128) ? null : fromIceberg(type, bound);
            case Type _ when length != Integer.BYTES && length != Long.BYTES -> null;
            case RealType _, DoubleType _ -> fromIceberg(type, length == Float.BYTES ? bound.getFloat(0) : bound.getDouble(0));
            case TimestampType _ when length == Integer.BYTES -> timestamp(type, LongMath.saturatedMultiply(bound.getInt(0), MICROSECONDS_PER_DAY), 0);
            case TimestampWithTimeZoneType _ when !fitsZonedTimestamp(type, bound) -> null;
            case IntegerType _, DateType _ -> length == Integer.BYTES ? (long) bound.getInt(0) : null;
            default -> fromIceberg(type, length == Integer.BYTES ? bound.getInt(0) : bound.getLong(0));
        };
    }

    /// The native value of a timestamp type, with or without a zone.
    public static Object timestamp(Type type, long epochMicros, int nanosOfMicro)
    {
        if (type instanceof TimestampType timestamp) {
            return timestamp.isShort() ? (Object) epochMicros : new LongTimestamp(epochMicros, nanosOfMicro * PICOSECONDS_PER_NANOSECOND);
        }
        int picosOfMilli = floorMod(epochMicros, MICROSECONDS_PER_MILLISECOND) * PICOSECONDS_PER_MICROSECOND + nanosOfMicro * PICOSECONDS_PER_NANOSECOND;
        return LongTimestampWithTimeZone.fromEpochMillisAndFraction(floorDiv(epochMicros, MICROSECONDS_PER_MILLISECOND), picosOfMilli, UTC_KEY);
    }

    public static boolean hasNanos(Type type)
    {
        return type.equals(TIMESTAMP_NANOS) || type.equals(TIMESTAMP_TZ_NANOS);
    }

    public static BigInteger unscaled(Object decimal)
    {
        return decimal instanceof Int128 wide ? wide.toBigInteger() : BigInteger.valueOf((long) decimal);
    }

    /// SQL's order over native values: -0.0 equals 0.0, and NaN is the largest.
    @SuppressWarnings("unchecked")
    public static Comparator<Object> order(Type type)
    {
        // Adding zero turns -0.0 into 0.0
        return switch (type) {
            case DoubleType _ -> (left, right) -> Double.compare((double) left + 0.0, (double) right + 0.0);
            case RealType _ -> (left, right) -> Float.compare(Float.intBitsToFloat((int) (long) left) + 0.0f, Float.intBitsToFloat((int) (long) right) + 0.0f);
            default -> (left, right) -> ((Comparable<Object>) left).compareTo(right);
        };
    }

    /// Trino packs a zone into the low 12 bits of the milliseconds, so it covers less time than Iceberg.
    private static boolean fitsZonedTimestamp(Type type, Slice bound)
    {
        return bound.length() == Long.BYTES && (hasNanos(type) || Math.abs(bound.getLong(0) / MICROSECONDS_PER_MILLISECOND) < (1L << 51) - 1);
    }

    private static long ticks(Type type, Object value)
    {
        return switch (value) {
            case LongTimestamp timestamp -> nanos(timestamp.getEpochMicros(), timestamp.getPicosOfMicro());
            case LongTimestampWithTimeZone timestamp -> {
                long micros = timestamp.getEpochMillis() * MICROSECONDS_PER_MILLISECOND + timestamp.getPicosOfMilli() / PICOSECONDS_PER_MICROSECOND;
                yield hasNanos(type) ? nanos(micros, timestamp.getPicosOfMilli() % PICOSECONDS_PER_MICROSECOND) : micros;
            }
            default -> (long) value;
        };
    }

    private static long nanos(long micros, int picosOfMicro)
    {
        // Borrowing a microsecond keeps the product in range for the earliest instant
        int borrowed = micros < 0 ? 1 : 0;
        return addExact(multiplyExact(micros + borrowed, NANOSECONDS_PER_MICROSECOND), picosOfMicro / PICOSECONDS_PER_NANOSECOND - (long) borrowed * NANOSECONDS_PER_MICROSECOND);
    }

    private static Slice bytes(Object value)
    {
        return switch (value) {
            case Slice slice -> slice;
            case ByteBuffer buffer -> wrappedBuffer(ByteBuffers.toByteArray(buffer));
            case byte[] array -> wrappedBuffer(array);
            default -> utf8Slice(value.toString());
        };
    }
}
