package io.serac.plugin.transform;

import io.airlift.slice.Murmur3Hash32;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceUtf8;
import io.airlift.slice.Slices;
import io.airlift.slice.XxHash64;
import io.serac.planner.schema.Layout;
import io.serac.planner.schema.Values;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Bitmap;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Int128;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import io.trino.spi.type.VarcharType;
import org.jspecify.annotations.Nullable;

import java.math.BigInteger;
import java.time.LocalDate;
import java.util.Locale;
import java.util.Optional;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.NUMERIC_VALUE_OUT_OF_RANGE;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_DAY;
import static io.trino.spi.type.Timestamps.NANOSECONDS_PER_MICROSECOND;
import static java.lang.Math.floorDiv;
import static java.lang.Math.floorMod;

/// One of Iceberg's transforms, bound to a source type. It has no state, so threads may share it.
public final class PartitionTransform
{
    private static final long MICROSECONDS_PER_HOUR = MICROSECONDS_PER_DAY / 24;
    private static final int EPOCH_YEAR = 1970;

    private enum Kind
    {
        IDENTITY, YEAR, MONTH, DAY, HOUR, BUCKET, TRUNCATE
    }

    private final String name;
    private final Kind kind;
    private final int width;
    private final Type sourceType;
    private final Type resultType;
    private final @Nullable StoredNumber number;
    private final boolean date;
    private final boolean nanos;
    private final boolean decimal;
    private final long smallest;

    private PartitionTransform(String name, Kind kind, int width, Type sourceType, Type resultType)
    {
        this.name = name;
        this.kind = kind;
        this.width = width;
        this.sourceType = sourceType;
        this.resultType = resultType;
        number = StoredNumber.of(sourceType).orElse(null);
        date = sourceType instanceof DateType;
        nanos = Values.hasNanos(sourceType);
        decimal = sourceType instanceof DecimalType;
        smallest = switch (sourceType) {
            case DecimalType type when type.isShort() -> 1 - Decimals.longTenToNth(type.getPrecision());
            case IntegerType _ -> Integer.MIN_VALUE;
            default -> Long.MIN_VALUE;
        };
    }

    /// @param field any but a void one
    public static PartitionTransform of(Layout.Field field)
    {
        if (field.alwaysNull() || field.resultType().isEmpty()) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot compute transform %s of '%s'".formatted(field.transform(), field.name()));
        }
        Kind kind = Kind.valueOf(field.function().toUpperCase(Locale.ENGLISH));
        return new PartitionTransform(field.name(), kind, field.parameter(), field.sourceType().orElseThrow(), field.resultType().orElseThrow());
    }

    public static int bucketOfNumber(long value, int count)
    {
        return (Murmur3Hash32.hash(value) & Integer.MAX_VALUE) % count;
    }

    public static int bucketOfBytes(Slice value, int count)
    {
        return (Murmur3Hash32.hash(value) & Integer.MAX_VALUE) % count;
    }

    public static int bucketOfDecimal(BigInteger unscaled, int count)
    {
        return bucketOfBytes(Slices.wrappedBuffer(unscaled.toByteArray()), count);
    }

    public Type resultType()
    {
        return resultType;
    }

    public Block apply(Block source)
    {
        if (kind == Kind.IDENTITY) {
            return source;
        }
        int count = source.getPositionCount();
        return switch (source) {
            case ValueBlock values -> transform(values);
            case RunLengthEncodedBlock run -> RunLengthEncodedBlock.create(transform(run.getValue()), count);
            // A dictionary may hold values that no row has, so only transforms that cannot fail see all of it
            case DictionaryBlock coded when sourceType instanceof VarcharType && coded.getDictionary().getPositionCount() < count -> coded.createProjection(transform(coded.getDictionary()));
            case DictionaryBlock coded -> transform(coded.getDictionary().copyPositions(coded.getRawIds(), coded.getRawIdsOffset(), count));
        };
    }

    /// The same number for all values with the same result.
    public long hash(Block source, int row)
    {
        ValueBlock values = source.getUnderlyingValueBlock();
        int position = source.getUnderlyingValuePosition(row);
        if (values.isNull(position)) {
            return 0;
        }
        if (number != null) {
            return ofNumber(number.read(values, position));
        }
        if (kind == Kind.BUCKET) {
            return bucket(values, position);
        }
        return shortened(values, position) instanceof Slice bytes ? XxHash64.hash(bytes) : shortened(values, position).hashCode();
    }

    private Block transform(ValueBlock values)
    {
        int count = values.getPositionCount();
        if (number == null && kind == Kind.TRUNCATE) {
            BlockBuilder results = resultType.createBlockBuilder(null, count);
            for (int position = 0; position < count; position++) {
                TypeUtils.writeNativeValue(resultType, results, values.isNull(position) ? null : shortened(values, position));
            }
            return results.build();
        }
        long[] results = new long[count];
        long[] valid = values.mayHaveNull() ? Bitmap.allocateWords(count, true) : null;
        for (int position = 0; position < count; position++) {
            if (valid != null && values.isNull(position)) {
                Bitmap.clear(valid, 0, position);
            }
            else {
                results[position] = number == null ? bucket(values, position) : ofNumber(number.read(values, position));
            }
        }
        if (!(resultType instanceof IntegerType || resultType instanceof DateType)) {
            return new LongArrayBlock(count, Optional.ofNullable(valid), results);
        }
        int[] narrow = new int[count];
        for (int position = 0; position < count; position++) {
            narrow[position] = (int) results[position];
        }
        return new IntArrayBlock(count, Optional.ofNullable(valid), narrow);
    }

    private long ofNumber(long stored)
    {
        long value = nanos ? floorDiv(stored, NANOSECONDS_PER_MICROSECOND) : stored;
        return switch (kind) {
            case IDENTITY -> stored;
            case YEAR -> LocalDate.ofEpochDay(day(value)).getYear() - EPOCH_YEAR;
            case MONTH -> {
                LocalDate day = LocalDate.ofEpochDay(day(value));
                yield (day.getYear() - EPOCH_YEAR) * 12L + day.getMonthValue() - 1;
            }
            case DAY -> day(value);
            case HOUR -> {
                long hour = floorDiv(value, MICROSECONDS_PER_HOUR);
                if (hour != (int) hour) {
                    throw outOfRange();
                }
                yield hour;
            }
            case BUCKET -> decimal ? bucketOfDecimal(BigInteger.valueOf(value), width) : bucketOfNumber(value, width);
            case TRUNCATE -> {
                int remainder = floorMod(value, width);
                if (value < smallest + remainder) {
                    throw outOfRange();
                }
                yield value - remainder;
            }
        };
    }

    private long day(long value)
    {
        return date ? value : floorDiv(value, MICROSECONDS_PER_DAY);
    }

    private int bucket(ValueBlock values, int position)
    {
        return decimal ? bucketOfDecimal(Values.unscaled(sourceType.getObject(values, position)), width) : bucketOfBytes(sourceType.getSlice(values, position), width);
    }

    /// The result of the identity or of truncation, for a type that is not stored as one number.
    private Object shortened(ValueBlock values, int position)
    {
        if (sourceType instanceof DecimalType type) {
            BigInteger unscaled = Values.unscaled(type.getObject(values, position));
            BigInteger result = kind == Kind.IDENTITY ? unscaled : unscaled.subtract(unscaled.mod(BigInteger.valueOf(width)));
            if (result.abs().compareTo(Decimals.bigIntegerTenToNth(type.getPrecision())) >= 0) {
                throw outOfRange();
            }
            return Int128.valueOf(result);
        }
        Slice bytes = sourceType.getSlice(values, position);
        if (kind == Kind.IDENTITY || bytes.length() <= width) {
            return bytes;
        }
        int end = sourceType instanceof VarcharType ? SliceUtf8.offsetOfCodePoint(bytes, width) : width;
        return end < 0 ? bytes : bytes.slice(0, end);
    }

    private TrinoException outOfRange()
    {
        return new TrinoException(NUMERIC_VALUE_OUT_OF_RANGE, "A row's value for partition field '%s' is out of range for %s".formatted(name, resultType.getDisplayName()));
    }
}
