package io.serac.plugin.table;

import io.serac.planner.schema.IcebergTypes;
import io.serac.planner.schema.Values;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.UuidType;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.StandardErrorCode.INVALID_DEFAULT_COLUMN_VALUE;
import static java.lang.Math.toIntExact;
import static java.util.Locale.ENGLISH;

/// Converts column defaults between SQL literals, which is how Trino passes them, and Iceberg's values.
public final class DefaultValues
{
    private static final Pattern QUOTED = Pattern.compile("[^']*+'(.*)'", Pattern.DOTALL);
    private static final Pattern TIMESTAMP = Pattern.compile("([-+]?\\d+-\\d+-\\d+)(?: (\\d+:[\\d:.]+))? *(.+)?");
    private static final DateTimeFormatter DATE_TEXT = DateTimeFormatter.ofPattern("u-M-d", ENGLISH);
    private static final DateTimeFormatter TIME_TEXT = new DateTimeFormatterBuilder()
            .appendPattern("H:m[:s]")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
            .toFormatter(ENGLISH);

    private DefaultValues() {}

    /// The literal for what a write stores when it names no value. SQL has none for nested types.
    public static Optional<String> toSql(NestedField field)
    {
        Object value = field.writeDefault();
        if (value == null) {
            return Optional.empty();
        }
        return Optional.ofNullable(switch (field.type().typeId()) {
            case BOOLEAN, INTEGER, LONG -> value.toString();
            case FLOAT -> "REAL '%s'".formatted(value);
            case DOUBLE -> "DOUBLE '%s'".formatted(value);
            case DECIMAL -> "DECIMAL '%s'".formatted(((BigDecimal) value).toPlainString());
            case STRING -> "'%s'".formatted(value.toString().replace("'", "''"));
            case UUID -> "UUID '%s'".formatted(value);
            case BINARY, FIXED -> "X'%s'".formatted(HexFormat.of().withUpperCase().formatHex(ByteBuffers.toByteArray((ByteBuffer) value)));
            case DATE -> "DATE '%s'".formatted(DateTimeUtil.dateFromDays((int) value));
            case TIME -> "TIME '%s'".formatted(DateTimeUtil.timeFromMicros((long) value).format(DateTimeFormatter.ofPattern("HH:mm:ss.SSSSSS", ENGLISH)));
            case TIMESTAMP -> timestampSql(field, DateTimeUtil.timestampFromMicros((long) value), 6);
            case TIMESTAMP_NANO -> timestampSql(field, DateTimeUtil.timestampFromNanos((long) value), 9);
            default -> null;
        });
    }

    /// @param zone that of a timestamp that names none, in a column that has one
    public static Optional<Literal<?>> parse(ColumnMetadata column, ZoneId zone)
    {
        return column.getDefaultValue().filter(sql -> !sql.equalsIgnoreCase("null")).map(sql -> {
            Matcher quoted = QUOTED.matcher(sql);
            try {
                return literal(column.getType(), quoted.matches() ? quoted.group(1).replace("''", "'") : sql, zone);
            }
            catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
                throw new TrinoException(INVALID_DEFAULT_COLUMN_VALUE, "Cannot store %s as the default of column '%s': %s".formatted(sql, column.getName(), e.getMessage()), e);
            }
        });
    }

    private static Literal<?> literal(Type type, String text, ZoneId zone)
    {
        return switch (type) {
            case BooleanType _ -> Literal.of(Boolean.parseBoolean(text));
            case IntegerType _ -> Literal.of(number(text).intValueExact());
            case BigintType _ -> Literal.of(number(text).longValueExact());
            case RealType _ -> Literal.of((float) finite(number(text).floatValue()));
            case DoubleType _ -> Literal.of(finite(number(text).doubleValue()));
            case DecimalType decimal -> {
                BigDecimal value = number(text).setScale(decimal.getScale(), RoundingMode.HALF_UP);
                checkArgument(value.precision() <= decimal.getPrecision(), "it is out of range");
                yield Literal.of(value);
            }
            case VarcharType _ -> Literal.of(text);
            case UuidType _ -> Literal.of(UUID.fromString(text));
            case VarbinaryType _ -> Literal.of(ByteBuffer.wrap(HexFormat.of().parseHex(text)));
            case DateType _ -> Literal.of(toIntExact(LocalDate.parse(text.strip(), DATE_TEXT).toEpochDay()));
            case TimeType _ -> Literal.of(DateTimeUtil.microsFromTime(LocalTime.parse(text.strip(), TIME_TEXT)));
            case TimestampType _, TimestampWithTimeZoneType _ -> {
                ZonedDateTime time = timestamp(text, zone);
                LocalDateTime stored = type instanceof TimestampType ? time.toLocalDateTime() : LocalDateTime.ofInstant(time.toInstant(), ZoneOffset.UTC);
                yield Values.hasNanos(type) ? Expressions.nanos(DateTimeUtil.nanosFromTimestamp(stored)) : Expressions.micros(DateTimeUtil.microsFromTimestamp(stored));
            }
            default -> throw new IllegalArgumentException("type %s takes no default".formatted(type.getDisplayName()));
        };
    }

    private static BigDecimal number(String text)
    {
        String digits = text.strip().replace("_", "").toLowerCase(ENGLISH);
        checkArgument(!digits.endsWith("nan") && !digits.endsWith("infinity"), "Iceberg's metadata holds only finite numbers");
        for (Map.Entry<String, Integer> radix : Map.of("0x", 16, "0o", 8, "0b", 2).entrySet()) {
            if (digits.startsWith(radix.getKey(), digits.startsWith("-") ? 1 : 0)) {
                return new BigDecimal(new BigInteger(digits.replaceFirst(radix.getKey(), ""), radix.getValue()));
            }
        }
        return new BigDecimal(digits);
    }

    private static double finite(double value)
    {
        checkArgument(Double.isFinite(value), "it is out of range");
        return value;
    }

    private static ZonedDateTime timestamp(String text, ZoneId defaultZone)
    {
        Matcher parts = TIMESTAMP.matcher(text.strip());
        checkArgument(parts.matches(), "it is not a timestamp");
        LocalDateTime local = LocalDate.parse(parts.group(1), DATE_TEXT).atTime(parts.group(2) == null ? LocalTime.MIDNIGHT : LocalTime.parse(parts.group(2), TIME_TEXT));
        ZoneId zone = parts.group(3) == null ? defaultZone : TimeZoneKey.getTimeZoneKey(parts.group(3)).getZoneId();
        // A fixed offset keeps a local time that the zone skips
        return local.atZone(zone.getRules().getOffset(local));
    }

    private static String timestampSql(NestedField field, LocalDateTime time, int digits)
    {
        boolean zoned = IcebergTypes.primitiveToTrino(field.type()).orElseThrow() instanceof TimestampWithTimeZoneType;
        return "TIMESTAMP '%s%s'".formatted(time.format(DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss." + "S".repeat(digits), ENGLISH)), zoned ? " UTC" : "");
    }
}
