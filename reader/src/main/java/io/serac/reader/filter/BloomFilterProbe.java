package io.serac.reader.filter;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.serac.format.SplitBlockBloomFilter;
import io.serac.reader.FileField;
import io.serac.reader.PhysicalType;
import io.serac.reader.column.Conversion;
import io.serac.reader.column.LeafColumn;
import io.serac.reader.column.TimestampConversion;
import io.serac.reader.io.FileInput;
import io.serac.reader.metadata.BloomFilterHeader;
import io.serac.reader.metadata.ThriftReader;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Int128;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.Type;

import java.util.Arrays;
import java.util.OptionalLong;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;

import static io.serac.format.SplitBlockBloomFilter.hashBytes;
import static io.serac.format.SplitBlockBloomFilter.hashInt;
import static io.serac.format.SplitBlockBloomFilter.hashLong;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.Timestamps.NANOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_NANOSECOND;
import static java.lang.Math.floorDiv;

/// Looks for a list of values in a chunk's bloom filter, each in the form in which the file would store it.
final class BloomFilterProbe
{
    // With more values, a false positive is all but certain
    private static final int MAX_VALUES = 512;
    private static final int MAX_HEADER_BYTES = 256;
    private static final int MAX_BITSET_BYTES = 128 * 1024 * 1024;
    // For so few hashes only their blocks are read
    private static final int MAX_SINGLE_READS = 2;

    private BloomFilterProbe() {}

    static boolean mightContainAny(FileInput input, LeafColumn column, Conversion conversion, ValueSet values)
    {
        if (values.isNone() || !values.isDiscreteSet() || values.getRanges().getRangeCount() > MAX_VALUES) {
            return true;
        }
        LongStream.Builder builder = LongStream.builder();
        for (Object value : values.getDiscreteSet()) {
            if (!addHashes(column.field(), values.getType(), conversion, value, builder)) {
                return true;
            }
        }
        long[] hashes = builder.build().toArray();

        long offset = column.metadata().bloomFilterOffset();
        byte[] header = read(input, offset, (int) Math.clamp(input.size() - offset, 0, MAX_HEADER_BYTES));
        ThriftReader in = new ThriftReader(header, 0, header.length);
        int size = BloomFilterHeader.readBitsetSize(in).orElse(Integer.MAX_VALUE);
        if (size > MAX_BITSET_BYTES) {
            return true;
        }
        long start = offset + in.position();
        if (hashes.length <= MAX_SINGLE_READS) {
            return Arrays.stream(hashes).anyMatch(hash -> readFilter(input, start + SplitBlockBloomFilter.blockOffset(hash, size), SplitBlockBloomFilter.BLOCK_BYTES).mightContain(hash));
        }
        return Arrays.stream(hashes).anyMatch(readFilter(input, start, size)::mightContain);
    }

    private static SplitBlockBloomFilter readFilter(FileInput input, long offset, int size)
    {
        return new SplitBlockBloomFilter(Slices.wrappedBuffer(read(input, offset, size)));
    }

    private static byte[] read(FileInput input, long offset, int size)
    {
        input.checkRange(offset, size);
        byte[] bytes = new byte[size];
        input.read(offset, bytes, 0, size);
        return bytes;
    }

    /// Adds the hash of every stored value that reads as the given one, or returns false if that cannot be done.
    /// A value that the physical type cannot hold is cut down to it, which at worst finds a false positive.
    private static boolean addHashes(FileField.Primitive field, Type type, Conversion conversion, Object value, LongConsumer hashes)
    {
        PhysicalType physical = field.physicalType();
        if (type == REAL || type == DOUBLE) {
            double number = type == REAL ? Float.intBitsToFloat((int) (long) value) : (double) value;
            for (double stored : number == 0 ? new double[] {0.0, -0.0} : new double[] {number}) {
                hashes.accept(physical == PhysicalType.FLOAT ? hashInt(Float.floatToRawIntBits((float) stored)) : hashLong(Double.doubleToRawLongBits(stored)));
            }
            return physical.isNumber();
        }
        if (value instanceof Slice bytes) {
            hashes.accept(hashBytes(bytes.byteArray(), bytes.byteArrayOffset(), bytes.length()));
            return true;
        }
        if (conversion instanceof TimestampConversion timestamps) {
            OptionalLong ticks = storedTimestamp(timestamps, value);
            ticks.ifPresent(stored -> hashes.accept(hashLong(stored)));
            return ticks.isPresent();
        }
        if (type instanceof TimeType || !(value instanceof Long || value instanceof Int128)) {
            return false;
        }
        Int128 number = value instanceof Int128 wide ? wide : Int128.valueOf((long) value);
        if (physical == PhysicalType.FIXED_LEN_BYTE_ARRAY && field.length() <= Int128.SIZE) {
            hashes.accept(hashBytes(number.toBigEndianBytes(), Int128.SIZE - field.length(), field.length()));
            return true;
        }
        hashes.accept(physical == PhysicalType.INT32 ? hashInt((int) number.getLow()) : hashLong(number.getLow()));
        return physical.isNumber();
    }

    private static OptionalLong storedTimestamp(TimestampConversion conversion, Object value)
    {
        long micros = switch (value) {
            case LongTimestamp timestamp -> timestamp.getEpochMicros();
            case LongTimestampWithTimeZone timestamp -> timestamp.getEpochMillis() * MICROSECONDS_PER_MILLISECOND + timestamp.getPicosOfMilli() / PICOSECONDS_PER_MICROSECOND;
            default -> (long) value;
        };
        int picos = switch (value) {
            case LongTimestamp timestamp -> timestamp.getPicosOfMicro();
            case LongTimestampWithTimeZone timestamp -> timestamp.getPicosOfMilli() % PICOSECONDS_PER_MICROSECOND;
            default -> 0;
        };
        return switch (conversion.source()) {
            case MILLIS -> OptionalLong.of(floorDiv(micros, MICROSECONDS_PER_MILLISECOND));
            case MICROS -> OptionalLong.of(micros);
            case NANOS -> conversion.nanos() ? OptionalLong.of(micros * NANOSECONDS_PER_MICROSECOND + picos / PICOSECONDS_PER_NANOSECOND) : OptionalLong.empty();
            case DAYS, JULIAN -> OptionalLong.empty();
        };
    }
}
