package io.serac.planner;

import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/// The primitive types, each with a few values at and around its edges, in Iceberg's representation, and the transforms that it takes.
@SuppressWarnings("ImmutableEnumChecker")
enum ColumnKind
{
    FLAG(Types.BooleanType.get(), List.of(false, true)),
    INT(Types.IntegerType.get(), List.of(Integer.MIN_VALUE, -26, -25, -7, -1, 0, 1, 2, 3, 24, 25, 1000, Integer.MAX_VALUE)),
    LONG(Types.LongType.get(), List.of(Long.MIN_VALUE, -2147483649L, -2147483648L, -26L, -25L, -1L, 0L, 1L, 2L, 25L, 2147483647L, 6_000_000_000L, Long.MAX_VALUE)),
    FLOAT(Types.FloatType.get(), List.of(Float.NEGATIVE_INFINITY, -2.5f, -0.0f, 0.0f, 0.1f, 8f, Float.POSITIVE_INFINITY, Float.NaN)),
    DOUBLE(Types.DoubleType.get(), List.of(Double.NEGATIVE_INFINITY, -2.5, -0.0, 0.0, 0.1, (double) 0.1f, 8.0, 1e300, Double.POSITIVE_INFINITY, Double.NaN)),
    DECIMAL(Types.DecimalType.of(8, 2), decimals("-999000.99", "-12.50", "-1.29", "-1.28", "-0.01", "0.00", "0.24", "0.25", "1.27", "1.28", "999999.99")),
    WIDE_DECIMAL(Types.DecimalType.of(24, 2), decimals("-1000000000000000000000.01", "-12.50", "-0.01", "0.00", "0.25", "1.28", "92233720368547758.08", "9999999999999999999999.99")),
    DATE(Types.DateType.get(), List.of(-719_162, -366, -365, -32, -31, -1, 0, 1, 30, 31, 364, 365, 20_000, 2_932_896)),
    TIME(Types.TimeType.get(), List.of(0L, 1L, 3_600_000_000L, 86_399_999_999L)),
    TIMESTAMP(Types.TimestampType.withoutZone(), instants(1_000_000)),
    ZONED(Types.TimestampType.withZone(), instants(1_000_000)),
    NANOS(Types.TimestampNanoType.withoutZone(), instants(1_000_000_000)),
    ZONED_NANOS(Types.TimestampNanoType.withZone(), instants(1_000_000_000)),
    TEXT(Types.StringType.get(), List.of("", "a", "a\0", "ab", "abc", "abd", "b", "north", "norway", "nos", "é", "€€€€", "\uD7FF\uD7FF\uD7FFx", "\uFFFD", "😀😀😀😀", "\uDBFF\uDFFF".repeat(4))),
    BYTES(Types.BinaryType.get(), Stream.of("", "00", "0000", "01", "01ff", "01ffff00", "02", "7f", "80", "ff", "ffffffff").map(hex -> ByteBuffer.wrap(HexFormat.of().parseHex(hex))).toList()),
    TOKEN(Types.UUIDType.get(), List.of(new UUID(0, 0), new UUID(0x1fL << 56, -1), new UUID(0x1fL << 56, 1), new UUID(0x7aL << 56, 0), new UUID(0xc4L << 56, 0), new UUID(-1, -1)));

    private static final List<String> TRANSFORMS = List.of("identity", "bucket[4]", "truncate[2]", "truncate[25]", "year", "month", "day", "hour");

    private final Type.PrimitiveType type;
    private final List<?> values;

    ColumnKind(Type.PrimitiveType type, List<?> values)
    {
        this.type = type;
        this.values = values;
    }

    static ColumnKind of(Type type)
    {
        return Arrays.stream(values()).filter(kind -> kind.type.equals(type)).findFirst().orElseThrow();
    }

    Type.PrimitiveType type()
    {
        return type;
    }

    /// Roughly in rising order.
    List<?> samples()
    {
        return values;
    }

    List<String> transforms()
    {
        return TRANSFORMS.stream().filter(transform -> Transforms.fromString(transform).canTransform(type)).toList();
    }

    ColumnKind widened()
    {
        return switch (this) {
            case INT -> LONG;
            case FLOAT -> DOUBLE;
            case DECIMAL -> WIDE_DECIMAL;
            default -> this;
        };
    }

    private static List<BigDecimal> decimals(String... numbers)
    {
        return Arrays.stream(numbers).map(BigDecimal::new).toList();
    }

    /// The first tick of some hours, days, months and years, and the last tick before each.
    private static List<Long> instants(long ticksPerSecond)
    {
        return LongStream.of(-365 * 24, -31 * 24, -24, -1, 0, 1, 24, 31 * 24, 365 * 24, 537_790)
                .map(hours -> hours * 3600 * ticksPerSecond)
                .flatMap(ticks -> LongStream.of(ticks - 1, ticks))
                .boxed()
                .toList();
    }
}
