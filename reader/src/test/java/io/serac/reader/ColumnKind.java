package io.serac.reader;

import io.airlift.slice.Slices;
import io.trino.spi.type.Int128;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.Type;
import org.apache.parquet.io.api.Binary;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongFunction;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.DecimalType.createDecimalType;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.TimeType.TIME_MICROS;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.spi.type.TimestampType.TIMESTAMP_MICROS;
import static io.trino.spi.type.TimestampType.TIMESTAMP_NANOS;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MICROS;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_NANOS;
import static io.trino.spi.type.UuidType.UUID;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.lang.Math.floorDiv;
import static java.lang.Math.floorMod;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

/// A way to store a primitive column, and a Trino type to read it as. A seed gives both the stored and the expected value.
///
/// @param declaration a field in Parquet's schema language, with `%s` for its name
record ColumnKind(String declaration, Type type, LongFunction<Object> stored, LongFunction<Object> expected)
{
    private static final double[] ODD_DOUBLES = {0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

    static final List<ColumnKind> ALL = List.of(
            new ColumnKind("boolean %s", BOOLEAN, seed -> seed % 3 == 0, seed -> seed % 3 == 0),
            new ColumnKind("int32 %s", INTEGER, seed -> (int) seed, seed -> (long) (int) seed),
            new ColumnKind("int32 %s", BIGINT, seed -> (int) seed, seed -> (long) (int) seed),
            new ColumnKind("int32 %s (INTEGER(16,true))", INTEGER, seed -> (int) (short) seed, seed -> (long) (short) seed),
            new ColumnKind("int32 %s (INTEGER(32,false))", BIGINT, seed -> (int) seed, seed -> seed & 0xFFFF_FFFFL),
            new ColumnKind("int64 %s", BIGINT, seed -> seed, seed -> seed),
            new ColumnKind("int64 %s (INTEGER(64,false))", BIGINT, seed -> seed >>> 1, seed -> seed >>> 1),
            new ColumnKind("float %s", REAL, seed -> (float) real(seed), seed -> (long) Float.floatToIntBits((float) real(seed))),
            new ColumnKind("float %s", DOUBLE, seed -> (float) real(seed), seed -> (double) (float) real(seed)),
            new ColumnKind("double %s", DOUBLE, ColumnKind::real, ColumnKind::real),
            new ColumnKind("double %s", DOUBLE, seed -> seed == -1 ? -0.0 : seed / 4.0, seed -> seed == -1 ? -0.0 : seed / 4.0),
            new ColumnKind("fixed_len_byte_array(2) %s (FLOAT16)", REAL, seed -> littleEndian(2, Float.floatToFloat16(seed % 1000), 0), seed -> (long) Float.floatToIntBits(seed % 1000)),
            new ColumnKind("int32 %s (DECIMAL(8,2))", createDecimalType(12, 2), seed -> (int) (seed % 100_000_000), seed -> seed % 100_000_000),
            new ColumnKind("int32 %s (DECIMAL(8,2))", createDecimalType(24, 2), seed -> (int) (seed % 100_000_000), seed -> Int128.valueOf(seed % 100_000_000)),
            new ColumnKind("int64 %s (DECIMAL(18,2))", createDecimalType(18, 2), seed -> seed / 10, seed -> seed / 10),
            new ColumnKind("int64 %s (DECIMAL(18,2))", createDecimalType(19, 2), seed -> seed / 10, seed -> Int128.valueOf(seed / 10)),
            new ColumnKind("fixed_len_byte_array(9) %s (DECIMAL(18,1))", createDecimalType(18, 1), seed -> bigEndian(Int128.valueOf(seed / 10), 9), seed -> seed / 10),
            new ColumnKind("fixed_len_byte_array(16) %s (DECIMAL(38,38))", createDecimalType(38, 38), seed -> bigEndian(wide(seed), 16), ColumnKind::wide),
            new ColumnKind("binary %s (DECIMAL(38,0))", createDecimalType(38, 0), seed -> Binary.fromConstantByteArray(wide(seed).toBigInteger().toByteArray()), ColumnKind::wide),
            new ColumnKind("int32 %s (DATE)", DATE, seed -> (int) seed, seed -> (long) (int) seed),
            new ColumnKind("int32 %s (DATE)", TIMESTAMP_MICROS, seed -> (int) (seed % 100_000), seed -> seed % 100_000 * 86_400_000_000L),
            new ColumnKind("int32 %s (TIME(MILLIS,false))", TIME_MICROS, seed -> floorMod(seed, 86_400_000), seed -> floorMod(seed, 86_400_000) * 1_000_000_000L),
            new ColumnKind("int64 %s (TIME(MICROS,false))", TIME_MICROS, seed -> floorMod(seed, 86_400_000_000L), seed -> floorMod(seed, 86_400_000_000L) * 1_000_000),
            new ColumnKind("int64 %s (TIME(NANOS,false))", TIME_MICROS, seed -> floorMod(seed, 86_400_000_000L), seed -> floorMod(seed, 86_400_000_000L) / 1000 * 1_000_000),
            new ColumnKind("int64 %s (TIMESTAMP(MILLIS,false))", TIMESTAMP_MICROS, seed -> seed % (1L << 45), seed -> seed % (1L << 45) * 1000),
            new ColumnKind("int64 %s (TIMESTAMP(NANOS,false))", TIMESTAMP_MICROS, seed -> seed, seed -> floorDiv(seed, 1000)),
            new ColumnKind("int64 %s (TIMESTAMP(NANOS,false))", TIMESTAMP_NANOS, seed -> seed, seed -> new LongTimestamp(floorDiv(seed, 1000), floorMod(seed, 1000) * 1000)),
            new ColumnKind("int64 %s (TIMESTAMP(MICROS,true))", TIMESTAMP_TZ_MICROS, seed -> seed % (1L << 55), seed -> instant(seed % (1L << 55), 1000)),
            new ColumnKind("int64 %s (TIMESTAMP(NANOS,true))", TIMESTAMP_TZ_NANOS, seed -> seed, seed -> instant(seed, 1_000_000)),
            new ColumnKind("int96 %s", TIMESTAMP_TZ_NANOS, seed -> littleEndian(12, floorMod(seed, 86_400_000_000_000L), floorDiv(seed, 86_400_000_000_000L) + 2_440_588), seed -> instant(seed, 1_000_000)),
            new ColumnKind("binary %s (STRING)", VARCHAR, seed -> Binary.fromString(text(seed)), seed -> utf8Slice(text(seed))),
            new ColumnKind("binary %s (STRING)", VARCHAR, seed -> Binary.fromString("/shop/item/" + seed), seed -> utf8Slice("/shop/item/" + seed)),
            new ColumnKind("binary %s", VARBINARY, seed -> littleEndian(floorMod(seed, 11), seed, 0), seed -> Slices.wrappedBuffer(littleEndian(floorMod(seed, 11), seed, 0).getBytes())),
            new ColumnKind("fixed_len_byte_array(3) %s", VARBINARY, seed -> littleEndian(3, seed, 0), seed -> Slices.wrappedBuffer(littleEndian(3, seed, 0).getBytes())),
            new ColumnKind("fixed_len_byte_array(16) %s (UUID)", UUID, seed -> littleEndian(16, seed / 3, seed), seed -> Slices.wrappedBuffer(littleEndian(16, seed / 3, seed).getBytes())));

    private static double real(long seed)
    {
        return floorMod(seed, 40) < ODD_DOUBLES.length ? ODD_DOUBLES[floorMod(seed, 40)] : seed / 8.0;
    }

    private static Int128 wide(long seed)
    {
        return Int128.valueOf(BigInteger.valueOf(seed).multiply(BigInteger.valueOf(seed / 3).abs().max(BigInteger.ONE)));
    }

    private static String text(long seed)
    {
        return seed == 0 ? "" : (seed % 5 == 0 ? "é" : "") + Long.toString(seed, 7).repeat(floorMod(seed, 7) == 3 ? 5 : 1);
    }

    private static LongTimestampWithTimeZone instant(long ticks, int ticksPerMilli)
    {
        return LongTimestampWithTimeZone.fromEpochMillisAndFraction(floorDiv(ticks, ticksPerMilli), floorMod(ticks, ticksPerMilli) * (1_000_000_000 / ticksPerMilli), UTC_KEY);
    }

    private static Binary littleEndian(int length, long first, long second)
    {
        return Binary.fromConstantByteArray(Arrays.copyOf(ByteBuffer.allocate(16).order(LITTLE_ENDIAN).putLong(first).putLong(second).array(), length));
    }

    private static Binary bigEndian(Int128 value, int length)
    {
        return Binary.fromConstantByteArray(Arrays.copyOfRange(value.toBigEndianBytes(), 16 - length, 16));
    }
}
