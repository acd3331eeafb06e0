package io.serac.reader.column;

import io.serac.reader.decode.Bytes;
import io.trino.spi.block.Fixed12Block;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import org.jspecify.annotations.Nullable;

import java.util.Optional;

import static io.trino.spi.block.Fixed12Block.encodeFixed12;
import static io.trino.spi.type.DateTimeEncoding.packDateTimeWithZone;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_DAY;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.Timestamps.NANOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_NANOSECOND;
import static java.lang.Math.floorDiv;
import static java.lang.Math.floorMod;
import static java.lang.Math.multiplyExact;

/// To timestamps of precision 6 or 9, without a zone or in UTC. Digits beyond the precision are cut off, as Iceberg does.
public record TimestampConversion(Source source, boolean nanos, boolean zoned)
        implements Conversion
{
    private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;

    public enum Source
    {
        DAYS, MILLIS, MICROS, NANOS,
        /// `INT96`: the nanoseconds of the day, then the Julian day.
        JULIAN,
    }

    @Override
    public ValueBlock apply(ValueBlock physical)
    {
        int count = physical.getPositionCount();
        int[] picos = nanos ? new int[count] : null;
        long[] micros = switch (source) {
            case DAYS -> multiply(NumberConversion.longs(physical), count, MICROSECONDS_PER_DAY);
            case MILLIS -> multiply(NumberConversion.longs(physical), count, MICROSECONDS_PER_MILLISECOND);
            case MICROS -> NumberConversion.longs(physical);
            case NANOS -> splitNanos(NumberConversion.longs(physical), count, picos);
            case JULIAN -> splitJulian((VariableWidthBlock) physical, picos);
        };
        Optional<long[]> valid = PlainBlocks.validity(physical);
        if (!nanos && !zoned) {
            return new LongArrayBlock(count, valid, micros);
        }
        int[] values = new int[3 * count];
        for (int index = 0; index < count; index++) {
            int fraction = picos == null ? 0 : picos[index];
            if (zoned) {
                long millis = floorDiv(micros[index], MICROSECONDS_PER_MILLISECOND);
                int microsOfMilli = (int) (micros[index] - millis * MICROSECONDS_PER_MILLISECOND);
                encodeFixed12(packDateTimeWithZone(millis, UTC_KEY), microsOfMilli * PICOSECONDS_PER_MICROSECOND + fraction, values, index);
            }
            else {
                encodeFixed12(micros[index], fraction, values, index);
            }
        }
        return new Fixed12Block(count, valid, values);
    }

    private static long[] multiply(long[] ticks, int count, long factor)
    {
        long[] micros = new long[count];
        for (int index = 0; index < count; index++) {
            micros[index] = multiplyExact(ticks[index], factor);
        }
        return micros;
    }

    private static long[] splitNanos(long[] ticks, int count, int @Nullable [] picos)
    {
        long[] micros = new long[count];
        for (int index = 0; index < count; index++) {
            micros[index] = floorDiv(ticks[index], NANOSECONDS_PER_MICROSECOND);
            if (picos != null) {
                picos[index] = floorMod(ticks[index], NANOSECONDS_PER_MICROSECOND) * PICOSECONDS_PER_NANOSECOND;
            }
        }
        return micros;
    }

    private static long[] splitJulian(VariableWidthBlock block, int @Nullable [] picos)
    {
        byte[] bytes = block.getRawSlice().byteArray();
        int[] offsets = block.getRawOffsets();
        long[] nanosOfDay = new long[block.getPositionCount()];
        for (int index = 0; index < nanosOfDay.length; index++) {
            nanosOfDay[index] = block.isNull(index) ? 0 : Bytes.getLong(bytes, offsets[index]);
        }
        long[] micros = splitNanos(nanosOfDay, nanosOfDay.length, picos);
        for (int index = 0; index < micros.length; index++) {
            // Spark lets its most distant timestamps overflow when it writes them, and the same overflow brings them back
            micros[index] += block.isNull(index) ? 0 : (Bytes.getInt(bytes, offsets[index] + Long.BYTES) - JULIAN_DAY_OF_EPOCH) * MICROSECONDS_PER_DAY;
        }
        return micros;
    }
}
