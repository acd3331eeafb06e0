package io.serac.writer;

import io.airlift.slice.Slices;
import io.trino.spi.TrinoException;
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
import io.trino.spi.type.UuidType;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.UUIDType;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.OptionalInt;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.Timestamps.NANOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.Timestamps.NANOSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_NANOSECOND;

/// How a leaf's type is stored, following the Parquet appendix of the Iceberg specification.
///
/// @param length the bytes that a value takes; zero for booleans and variable-length binaries
record LeafLayout(SchemaNode node, Type physicalType, int length)
{
    static LeafLayout of(SchemaNode node)
    {
        OptionalInt fixedLength = node.field().fixedLength();
        return switch (node.field().type()) {
            case BooleanType _ -> new LeafLayout(node, Type.BOOLEAN, 0);
            case IntegerType _, DateType _ -> new LeafLayout(node, Type.INT32, Integer.BYTES);
            case BigintType _ -> new LeafLayout(node, Type.INT64, Long.BYTES);
            case RealType _ -> new LeafLayout(node, Type.FLOAT, Float.BYTES);
            case DoubleType _ -> new LeafLayout(node, Type.DOUBLE, Double.BYTES);
            case DecimalType decimal when decimal.getPrecision() <= 9 -> new LeafLayout(node, Type.INT32, Integer.BYTES);
            case DecimalType decimal when decimal.isShort() -> new LeafLayout(node, Type.INT64, Long.BYTES);
            case DecimalType decimal -> new LeafLayout(node, Type.FIXED_LEN_BYTE_ARRAY, BigInteger.TEN.pow(decimal.getPrecision()).bitLength() / Byte.SIZE + 1);
            case TimeType time when time.getPrecision() == 6 -> new LeafLayout(node, Type.INT64, Long.BYTES);
            case TimestampType timestamp when isMicrosOrNanos(timestamp.getPrecision()) -> new LeafLayout(node, Type.INT64, Long.BYTES);
            case TimestampWithTimeZoneType timestamp when isMicrosOrNanos(timestamp.getPrecision()) -> new LeafLayout(node, Type.INT64, Long.BYTES);
            case UuidType _ -> new LeafLayout(node, Type.FIXED_LEN_BYTE_ARRAY, 16);
            case VarbinaryType _ when fixedLength.isPresent() -> new LeafLayout(node, Type.FIXED_LEN_BYTE_ARRAY, fixedLength.getAsInt());
            case VarcharType _, VarbinaryType _ -> new LeafLayout(node, Type.BYTE_ARRAY, 0);
            default -> throw new TrinoException(NOT_SUPPORTED, "Cannot write column %s of type %s to Parquet".formatted(node.name(), node.field().type()));
        };
    }

    io.trino.spi.type.Type type()
    {
        return node.field().type();
    }

    /// Parquet gives shapes no order, and forbids bounds for them.
    boolean isOrdered()
    {
        return node.field().shape().isEmpty();
    }

    boolean isFloatingPoint()
    {
        return physicalType == Type.FLOAT || physicalType == Type.DOUBLE;
    }

    /// Adds the type to `element`, with the older converted type too wherever one exists.
    void describe(SchemaElement element)
    {
        element.setType(physicalType);
        if (physicalType == Type.FIXED_LEN_BYTE_ARRAY) {
            element.setType_length(length);
        }
        switch (type()) {
            case DateType _ -> element.setConverted_type(ConvertedType.DATE).setLogicalType(LogicalType.DATE(new org.apache.parquet.format.DateType()));
            case DecimalType decimal -> element.setConverted_type(ConvertedType.DECIMAL)
                    .setPrecision(decimal.getPrecision())
                    .setScale(decimal.getScale())
                    .setLogicalType(LogicalType.DECIMAL(new org.apache.parquet.format.DecimalType(decimal.getScale(), decimal.getPrecision())));
            case TimeType _ -> element.setConverted_type(ConvertedType.TIME_MICROS)
                    .setLogicalType(LogicalType.TIME(new org.apache.parquet.format.TimeType(false, TimeUnit.MICROS(new MicroSeconds()))));
            case TimestampType timestamp -> describeTimestamp(element, false, timestamp.getPrecision());
            case TimestampWithTimeZoneType timestamp -> describeTimestamp(element, true, timestamp.getPrecision());
            case UuidType _ -> element.setLogicalType(LogicalType.UUID(new UUIDType()));
            case VarcharType _ -> element.setConverted_type(ConvertedType.UTF8).setLogicalType(LogicalType.STRING(new StringType()));
            default -> node.field().shape().ifPresent(element::setLogicalType);
        }
    }

    /// Orders two values in their plain encoding. Neither may be NaN.
    int compare(byte[] left, byte[] right)
    {
        return switch (physicalType) {
            case INT32, INT64 -> Long.compare(number(left), number(right));
            case FLOAT, DOUBLE -> Long.compare(flipNegative(number(left)), flipNegative(number(right)));
            default -> type() instanceof DecimalType && left[0] != right[0] ? Byte.compare(left[0], right[0]) : Arrays.compareUnsigned(left, right);
        };
    }

    /// Turns a value in its plain encoding back into Trino's native form.
    Object toNative(byte[] value)
    {
        return switch (type()) {
            case BooleanType _ -> value[0] != 0;
            case DoubleType _ -> Double.longBitsToDouble(number(value));
            case DecimalType decimal when !decimal.isShort() -> Int128.fromBigEndian(value);
            case TimeType _ -> number(value) * PICOSECONDS_PER_MICROSECOND;
            case TimestampType timestamp when !timestamp.isShort() -> new LongTimestamp(
                    Math.floorDiv(number(value), NANOSECONDS_PER_MICROSECOND),
                    Math.floorMod(number(value), NANOSECONDS_PER_MICROSECOND) * PICOSECONDS_PER_NANOSECOND);
            case TimestampWithTimeZoneType timestamp when timestamp.getPrecision() == 6 -> instant(number(value), MICROSECONDS_PER_MILLISECOND, PICOSECONDS_PER_MICROSECOND);
            case TimestampWithTimeZoneType _ -> instant(number(value), NANOSECONDS_PER_MILLISECOND, PICOSECONDS_PER_NANOSECOND);
            case VarcharType _, VarbinaryType _, UuidType _ -> Slices.wrappedBuffer(value);
            default -> number(value);
        };
    }

    /// Maps the sign-extended bits of a float or double to a long that sorts as the number does, and back.
    static long flipNegative(long bits)
    {
        return bits ^ ((bits >> 63) >>> 1);
    }

    private static long number(byte[] value)
    {
        return value.length == Integer.BYTES ? (int) ByteSink.INT.get(value, 0) : (long) ByteSink.LONG.get(value, 0);
    }

    private static LongTimestampWithTimeZone instant(long units, int unitsPerMilli, int picosPerUnit)
    {
        return LongTimestampWithTimeZone.fromEpochMillisAndFraction(Math.floorDiv(units, unitsPerMilli), Math.floorMod(units, unitsPerMilli) * picosPerUnit, UTC_KEY);
    }

    private static boolean isMicrosOrNanos(int precision)
    {
        return precision == 6 || precision == 9;
    }

    private static void describeTimestamp(SchemaElement element, boolean adjustedToUtc, int precision)
    {
        TimeUnit unit = precision == 6 ? TimeUnit.MICROS(new MicroSeconds()) : TimeUnit.NANOS(new NanoSeconds());
        element.setLogicalType(LogicalType.TIMESTAMP(new org.apache.parquet.format.TimestampType(adjustedToUtc, unit)));
        if (precision == 6) {
            element.setConverted_type(ConvertedType.TIMESTAMP_MICROS);
        }
    }
}
