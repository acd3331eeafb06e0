package io.serac.reader.column;

import io.serac.reader.decode.Bytes;
import io.trino.spi.block.Int128ArrayBlock;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;

import java.util.Optional;

import static io.serac.reader.io.DataException.checkData;
import static io.serac.reader.io.DataException.damaged;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MICROSECOND;
import static java.lang.Math.floorDiv;

/// The conversions that take no parameters. A null position holds zero, another position's value, or no bytes.
enum NumberConversion
        implements Conversion
{
    ONLY_NULLS,
    REQUIRE_POSITIVE,
    INT_TO_LONG,
    UNSIGNED_INT_TO_LONG,
    HALF_TO_REAL,
    HALF_TO_DOUBLE,
    REAL_TO_DOUBLE,
    INT_TO_INT128,
    LONG_TO_INT128,
    BYTES_TO_LONG,
    BYTES_TO_INT128,
    BYTES_TO_UUID,
    MILLIS_TO_TIME,
    MICROS_TO_TIME,
    NANOS_TO_TIME;

    private static final long MICROS_PER_DAY = 86_400_000_000L;

    @Override
    public ValueBlock apply(ValueBlock physical)
    {
        if (this == ONLY_NULLS) {
            throw damaged("its type allows only nulls, and it has values");
        }
        int count = physical.getPositionCount();
        Optional<long[]> valid = PlainBlocks.validity(physical);
        return switch (this) {
            case ONLY_NULLS, REQUIRE_POSITIVE -> requirePositive(physical);
            case INT_TO_LONG -> new LongArrayBlock(count, valid, longs(physical));
            case UNSIGNED_INT_TO_LONG -> new LongArrayBlock(count, valid, lowHalves(longs(physical)));
            case HALF_TO_REAL -> new IntArrayBlock(count, valid, halvesToReals((VariableWidthBlock) physical));
            case HALF_TO_DOUBLE -> new LongArrayBlock(count, valid, realsToDoubles(halvesToReals((VariableWidthBlock) physical), count));
            case REAL_TO_DOUBLE -> new LongArrayBlock(count, valid, realsToDoubles(((IntArrayBlock) physical).getRawValues(), count));
            case INT_TO_INT128, LONG_TO_INT128 -> new Int128ArrayBlock(count, valid, extendSigns(longs(physical), count));
            case BYTES_TO_LONG -> new LongArrayBlock(count, valid, bigEndianLongs((VariableWidthBlock) physical));
            case BYTES_TO_INT128 -> new Int128ArrayBlock(count, valid, bigEndianInt128s((VariableWidthBlock) physical));
            case BYTES_TO_UUID -> new Int128ArrayBlock(count, valid, uuids((VariableWidthBlock) physical));
            case MILLIS_TO_TIME -> new LongArrayBlock(count, valid, times(longs(physical), count, 1000, false));
            case MICROS_TO_TIME -> new LongArrayBlock(count, valid, times(longs(physical), count, 1, false));
            case NANOS_TO_TIME -> new LongArrayBlock(count, valid, times(longs(physical), count, 1, true));
        };
    }

    /// The block's own array if it holds longs, or else a new one.
    static long[] longs(ValueBlock block)
    {
        if (block instanceof LongArrayBlock longs) {
            return longs.getRawValues();
        }
        int[] ints = ((IntArrayBlock) block).getRawValues();
        long[] values = new long[block.getPositionCount()];
        for (int index = 0; index < values.length; index++) {
            values[index] = ints[index];
        }
        return values;
    }

    private static ValueBlock requirePositive(ValueBlock block)
    {
        long[] values = longs(block);
        long signs = 0;
        for (int index = 0; index < block.getPositionCount(); index++) {
            signs |= values[index];
        }
        checkData(signs >= 0, "an unsigned value is too large for the column's type");
        return block;
    }

    private static long[] lowHalves(long[] values)
    {
        for (int index = 0; index < values.length; index++) {
            values[index] &= 0xFFFF_FFFFL;
        }
        return values;
    }

    private static int[] halvesToReals(VariableWidthBlock block)
    {
        byte[] bytes = block.getRawSlice().byteArray();
        int[] offsets = block.getRawOffsets();
        int[] values = new int[block.getPositionCount()];
        for (int index = 0; index < values.length; index++) {
            values[index] = Float.floatToRawIntBits(Float.float16ToFloat((short) Bytes.getInt(bytes, offsets[index])));
        }
        return values;
    }

    private static long[] realsToDoubles(int[] reals, int count)
    {
        long[] values = new long[count];
        for (int index = 0; index < count; index++) {
            values[index] = Double.doubleToRawLongBits(Float.intBitsToFloat(reals[index]));
        }
        return values;
    }

    private static long[] extendSigns(long[] longs, int count)
    {
        long[] values = new long[2 * count];
        for (int index = 0; index < count; index++) {
            values[2 * index] = longs[index] >> 63;
            values[2 * index + 1] = longs[index];
        }
        return values;
    }

    private static long[] bigEndianLongs(VariableWidthBlock block)
    {
        byte[] bytes = block.getRawSlice().byteArray();
        int[] offsets = block.getRawOffsets();
        long[] values = new long[block.getPositionCount()];
        for (int index = 0; index < values.length; index++) {
            int end = offsets[index + 1];
            values[index] = signed(bytes, skipSign(bytes, offsets[index], end, Long.BYTES), end);
        }
        return values;
    }

    private static long[] bigEndianInt128s(VariableWidthBlock block)
    {
        byte[] bytes = block.getRawSlice().byteArray();
        int[] offsets = block.getRawOffsets();
        long[] values = new long[2 * block.getPositionCount()];
        for (int index = 0; index < block.getPositionCount(); index++) {
            int end = offsets[index + 1];
            int start = skipSign(bytes, offsets[index], end, 2 * Long.BYTES);
            int middle = Math.max(start, end - Long.BYTES);
            long low = signed(bytes, middle, end);
            values[2 * index] = middle == start ? low >> 63 : signed(bytes, start, middle);
            values[2 * index + 1] = low;
        }
        return values;
    }

    /// Returns where the last `width` bytes start. Those before them may only repeat the sign.
    private static int skipSign(byte[] bytes, int start, int end, int width)
    {
        int first = start;
        for (; first < end - width; first++) {
            checkData(bytes[first] == bytes[end - width] >> 7, "a decimal is too large for its precision");
        }
        return first;
    }

    private static long signed(byte[] bytes, int start, int end)
    {
        return start == end ? 0 : Long.reverseBytes(Bytes.getLong(bytes, start)) >> (start - end) * Byte.SIZE;
    }

    /// Trino holds the bytes of a UUID in the same order as Parquet.
    private static long[] uuids(VariableWidthBlock block)
    {
        byte[] bytes = block.getRawSlice().byteArray();
        int[] offsets = block.getRawOffsets();
        long[] values = new long[2 * block.getPositionCount()];
        for (int index = 0; index < block.getPositionCount(); index++) {
            values[2 * index] = Bytes.getLong(bytes, offsets[index]);
            values[2 * index + 1] = Bytes.getLong(bytes, offsets[index] + Long.BYTES);
        }
        return values;
    }

    private static long[] times(long[] ticks, int count, int microsPerTick, boolean nanos)
    {
        long[] values = new long[count];
        for (int index = 0; index < count; index++) {
            long micros = nanos ? floorDiv(ticks[index], 1000) : ticks[index] * microsPerTick;
            checkData(micros >= 0 && micros <= MICROS_PER_DAY, "a time lies outside the day");
            values[index] = micros * PICOSECONDS_PER_MICROSECOND;
        }
        return values;
    }
}
