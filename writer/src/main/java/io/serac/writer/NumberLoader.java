package io.serac.writer;

import io.trino.spi.TrinoException;
import io.trino.spi.block.Fixed12Block;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimestampWithTimeZoneType;

import static io.trino.spi.StandardErrorCode.NUMERIC_VALUE_OUT_OF_RANGE;
import static io.trino.spi.type.DateTimeEncoding.unpackMillisUtc;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.Timestamps.NANOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.Timestamps.NANOSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_NANOSECOND;

/// Copies values out of blocks as the numbers that Parquet stores, sign-extended to longs.
final class NumberLoader
{
    private NumberLoader() {}

    static void load(LeafLayout layout, ValueBlock block, Selection values, long[] target, int offset)
    {
        switch (block) {
            case LongArrayBlock longs -> loadLongs(longs, values, target, offset);
            case IntArrayBlock integers -> loadIntegers(integers, values, target, offset);
            case Fixed12Block timestamps when layout.type() instanceof TimestampWithTimeZoneType zoned && zoned.getPrecision() == 6 -> loadMicros(timestamps, values, target, offset);
            case Fixed12Block timestamps -> loadNanos(layout, timestamps, values, target, offset);
            default -> throw new IllegalArgumentException("Unexpected block for column %s: %s".formatted(layout.node().name(), block));
        }
        if (layout.type() instanceof TimeType) {
            for (int i = offset; i < offset + values.count(); i++) {
                target[i] /= PICOSECONDS_PER_MICROSECOND;
            }
        }
    }

    private static void loadLongs(LongArrayBlock block, Selection values, long[] target, int offset)
    {
        long[] source = block.getRawValues();
        int base = block.getRawValuesOffset();
        if (values.positions() == null) {
            System.arraycopy(source, base + values.offset(), target, offset, values.count());
            return;
        }
        for (int i = 0; i < values.count(); i++) {
            target[offset + i] = source[base + values.get(i)];
        }
    }

    private static void loadIntegers(IntArrayBlock block, Selection values, long[] target, int offset)
    {
        int[] source = block.getRawValues();
        int base = block.getRawValuesOffset();
        for (int i = 0; i < values.count(); i++) {
            target[offset + i] = source[base + values.get(i)];
        }
    }

    private static void loadMicros(Fixed12Block block, Selection values, long[] target, int offset)
    {
        int[] source = block.getRawValues();
        int base = block.getRawOffset();
        for (int i = 0; i < values.count(); i++) {
            int position = base + values.get(i);
            long millis = unpackMillisUtc(Fixed12Block.decodeFixed12First(source, position));
            target[offset + i] = millis * MICROSECONDS_PER_MILLISECOND + Fixed12Block.decodeFixed12Second(source, position) / PICOSECONDS_PER_MICROSECOND;
        }
    }

    private static void loadNanos(LeafLayout layout, Fixed12Block block, Selection values, long[] target, int offset)
    {
        boolean zoned = layout.type() instanceof TimestampWithTimeZoneType;
        long nanosPerUnit = zoned ? NANOSECONDS_PER_MILLISECOND : NANOSECONDS_PER_MICROSECOND;
        for (int i = 0; i < values.count(); i++) {
            int position = values.get(i);
            long units = zoned ? unpackMillisUtc(block.getFixed12First(position)) : block.getFixed12First(position);
            long nanos = block.getFixed12Second(position) / PICOSECONDS_PER_NANOSECOND;
            // Counting back from the next unit keeps the earliest timestamps from overflowing on the way
            long carry = units >>> 63;
            try {
                target[offset + i] = Math.addExact(Math.multiplyExact(units + carry, nanosPerUnit), nanos - carry * nanosPerUnit);
            }
            catch (ArithmeticException e) {
                throw new TrinoException(
                        NUMERIC_VALUE_OUT_OF_RANGE,
                        "Timestamp in column %s is outside the nanosecond range, 1677-09-21 to 2262-04-11: %s".formatted(layout.node().name(), layout.type().getObjectValue(block, position)),
                        e);
            }
        }
    }
}
