package io.serac.plugin.write;

import io.airlift.slice.Slices;
import io.serac.planner.schema.Values;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import io.trino.spi.type.UuidType;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;

import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.UUID;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.TimeType.TIME_MICROS;
import static io.trino.spi.type.TimestampType.TIMESTAMP_MICROS;
import static io.trino.spi.type.TimestampType.TIMESTAMP_NANOS;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MICROS;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_NANOS;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static io.trino.spi.type.VarcharType.VARCHAR;

/// Blocks of each primitive type and shape.
final class RandomValues
{
    static final List<Type> TYPES = List.of(
            BOOLEAN, INTEGER, BIGINT, REAL, DOUBLE, DATE, TIME_MICROS, TIMESTAMP_MICROS, TIMESTAMP_NANOS, TIMESTAMP_TZ_MICROS, TIMESTAMP_TZ_NANOS,
            DecimalType.createDecimalType(18, 2), DecimalType.createDecimalType(38, 2), VARCHAR, VARBINARY, UuidType.UUID);

    private RandomValues() {}

    static Block block(Type type, Random random, int count, int distinct)
    {
        boolean nulls = random.nextBoolean();
        BlockBuilder values = type.createBlockBuilder(null, count);
        for (int position = 0; position < count; position++) {
            TypeUtils.writeNativeValue(type, values, nulls && random.nextInt(10) == 0 ? null : Values.fromIceberg(type, value(type, new Random(random.nextInt(distinct)))));
        }
        return switch (random.nextInt(6)) {
            case 0 -> RunLengthEncodedBlock.create(values.build().getSingleValueBlock(0), count);
            case 1, 2 -> DictionaryBlock.create(count, values.build(), random.ints(count, 0, count).toArray());
            default -> values.build();
        };
    }

    private static Object value(Type type, Random random)
    {
        long number = random.nextLong() >> random.nextInt(5, Long.SIZE);
        return switch (type) {
            case BooleanType _ -> number % 2 == 0;
            case IntegerType _, DateType _ -> (int) number;
            case RealType _, DoubleType _ -> number % 7 == 0 ? List.of(Double.NaN, -0.0, 0.0, Double.NEGATIVE_INFINITY).get(random.nextInt(4)) : (Object) (number / 8.0);
            case TimeType _ -> Math.floorMod(number, 86_400_000_000L);
            case DecimalType decimal -> BigInteger.valueOf(number).shiftLeft(decimal.isShort() ? 0 : random.nextInt(60));
            case UuidType _ -> new UUID(number % 3 * Long.MAX_VALUE, random.nextLong());
            // Long common prefixes, and zero bytes that could pass for the end
            case VarcharType _, VarbinaryType _ -> Slices.utf8Slice("é".repeat(random.nextInt(9)) + Long.toString(number % 1000).replace('0', '\0').substring(random.nextInt(2)));
            default -> number;
        };
    }
}
