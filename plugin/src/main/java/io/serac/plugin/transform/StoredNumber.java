package io.serac.plugin.transform;

import io.serac.planner.schema.Values;
import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.Fixed12Block;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;

import java.util.Optional;

import static io.trino.spi.type.DateTimeEncoding.unpackMillisUtc;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.Timestamps.NANOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.Timestamps.NANOSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_NANOSECOND;

/// Reads, without boxing, the number that Iceberg stores for a value: days, ticks, an unscaled decimal or a float's bits.
public enum StoredNumber
{
    BYTE, INT, LONG, TIME, NANOS, ZONED_MICROS, ZONED_NANOS;

    /// Empty for text, bytes, UUIDs, long decimals and nested types.
    public static Optional<StoredNumber> of(Type type)
    {
        return Optional.ofNullable(switch (type) {
            case BooleanType _ -> BYTE;
            case IntegerType _, DateType _, RealType _ -> INT;
            case BigintType _, DoubleType _ -> LONG;
            case DecimalType decimal when decimal.isShort() -> LONG;
            case TimeType _ -> TIME;
            case TimestampType timestamp -> timestamp.isShort() ? LONG : NANOS;
            case TimestampWithTimeZoneType _ -> Values.hasNanos(type) ? ZONED_NANOS : ZONED_MICROS;
            default -> null;
        });
    }

    public long read(ValueBlock block, int position)
    {
        return switch (this) {
            case BYTE -> ((ByteArrayBlock) block).getByte(position) == 0 ? 0 : 1;
            case INT -> ((IntArrayBlock) block).getInt(position);
            case LONG -> ((LongArrayBlock) block).getLong(position);
            case TIME -> ((LongArrayBlock) block).getLong(position) / PICOSECONDS_PER_MICROSECOND;
            case NANOS, ZONED_MICROS, ZONED_NANOS -> ticks(((Fixed12Block) block).getFixed12First(position), ((Fixed12Block) block).getFixed12Second(position));
        };
    }

    private long ticks(long whole, int picos)
    {
        if (this == ZONED_MICROS) {
            return unpackMillisUtc(whole) * MICROSECONDS_PER_MILLISECOND + picos / PICOSECONDS_PER_MICROSECOND;
        }
        return (this == NANOS ? whole * NANOSECONDS_PER_MICROSECOND : unpackMillisUtc(whole) * NANOSECONDS_PER_MILLISECOND) + picos / PICOSECONDS_PER_NANOSECOND;
    }
}
