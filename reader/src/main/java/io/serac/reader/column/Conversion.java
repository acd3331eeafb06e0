package io.serac.reader.column;

import io.airlift.slice.Slice;
import io.serac.reader.FileField;
import io.serac.reader.LogicalType;
import io.serac.reader.LogicalType.Simple;
import io.serac.reader.PhysicalType;
import io.serac.reader.Projection;
import io.serac.reader.io.DataException;
import io.serac.reader.io.FileInput;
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
import io.trino.spi.type.UuidType;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;
import org.jspecify.annotations.Nullable;

import java.util.List;

import static io.serac.reader.PhysicalType.BYTE_ARRAY;
import static io.serac.reader.PhysicalType.FIXED_LEN_BYTE_ARRAY;
import static io.serac.reader.PhysicalType.FLOAT;
import static io.serac.reader.PhysicalType.INT32;
import static io.serac.reader.PhysicalType.INT64;
import static io.serac.reader.PhysicalType.INT96;

/// The ways from a block of a physical type to a block of a Trino type.
///
/// Each keeps the order of the values, so that converted bounds still bound them, and leaves its input unchanged.
public sealed interface Conversion
        permits Conversion.Identity, NumberConversion, TimestampConversion
{
    Conversion IDENTITY = new Identity();

    ValueBlock apply(ValueBlock physical);

    /// Converts the bounds in statistics. Null if there are none, or they do not fit the type.
    default @Nullable ValueBlock bounds(FileField.Primitive field, List<Slice> bounds)
    {
        try {
            return bounds.isEmpty() ? null : apply(PlainBlocks.ofBounds(field, bounds));
        }
        catch (DataException | ArithmeticException | IllegalArgumentException _) {
            // A bound need not be one of the values, so one beyond the type's range is no fault
            return null;
        }
    }

    record Identity()
            implements Conversion
    {
        @Override
        public ValueBlock apply(ValueBlock physical)
        {
            return physical;
        }
    }

    /// @throws TrinoException if the field cannot be read as the type
    static Conversion of(Projection.Primitive projection, FileInput input)
    {
        FileField.Primitive field = projection.field();
        Conversion conversion = field.logicalType() == Simple.NULL ? NumberConversion.ONLY_NULLS : find(field, projection.type());
        if (conversion == null) {
            String stored = field.physicalType() + (field.logicalType() == Simple.NONE ? "" : " (%s)".formatted(field.logicalType()));
            throw input.failure(field, DataException.damaged("it is stored as %s, which cannot be read as %s".formatted(stored, projection.type().getDisplayName())));
        }
        return conversion;
    }

    private static @Nullable Conversion find(FileField.Primitive field, Type type)
    {
        PhysicalType physical = field.physicalType();
        LogicalType logical = field.logicalType();
        boolean half = logical == Simple.FLOAT16 && field.length() == Short.BYTES;
        boolean bytes = physical == BYTE_ARRAY || physical == FIXED_LEN_BYTE_ARRAY;
        if (logical instanceof LogicalType.Decimal decimal) {
            return type instanceof DecimalType wanted && wanted.getScale() == decimal.scale() && wanted.getPrecision() >= decimal.precision() ? toDecimal(physical, wanted) : null;
        }
        boolean unsigned = logical instanceof LogicalType.Int integer && !integer.signed();
        return switch (type) {
            case BooleanType _ when physical == PhysicalType.BOOLEAN -> IDENTITY;
            case IntegerType _ when physical == INT32 -> unsigned ? NumberConversion.REQUIRE_POSITIVE : IDENTITY;
            case BigintType _ when physical == INT32 -> unsigned ? NumberConversion.UNSIGNED_INT_TO_LONG : NumberConversion.INT_TO_LONG;
            case BigintType _ when physical == INT64 -> unsigned ? NumberConversion.REQUIRE_POSITIVE : IDENTITY;
            case RealType _ when physical == FLOAT -> IDENTITY;
            case RealType _ when half -> NumberConversion.HALF_TO_REAL;
            case DoubleType _ when physical == PhysicalType.DOUBLE -> IDENTITY;
            case DoubleType _ when physical == FLOAT -> NumberConversion.REAL_TO_DOUBLE;
            case DoubleType _ when half -> NumberConversion.HALF_TO_DOUBLE;
            case DateType _ when physical == INT32 && !unsigned && !(logical instanceof LogicalType.Time) -> IDENTITY;
            case TimeType time when time.getPrecision() == 6 -> toTime(physical, logical);
            case TimestampType timestamp -> toTimestamp(field, timestamp.getPrecision(), false);
            case TimestampWithTimeZoneType timestamp -> toTimestamp(field, timestamp.getPrecision(), true);
            case VarcharType _, VarbinaryType _ when bytes && !half -> IDENTITY;
            case UuidType _ when physical == FIXED_LEN_BYTE_ARRAY && field.length() == 2 * Long.BYTES -> NumberConversion.BYTES_TO_UUID;
            default -> null;
        };
    }

    private static @Nullable Conversion toDecimal(PhysicalType physical, DecimalType type)
    {
        return switch (physical) {
            case INT32 -> type.isShort() ? NumberConversion.INT_TO_LONG : NumberConversion.INT_TO_INT128;
            case INT64 -> type.isShort() ? IDENTITY : NumberConversion.LONG_TO_INT128;
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> type.isShort() ? NumberConversion.BYTES_TO_LONG : NumberConversion.BYTES_TO_INT128;
            default -> null;
        };
    }

    private static @Nullable Conversion toTime(PhysicalType physical, LogicalType logical)
    {
        if (logical instanceof LogicalType.Time(LogicalType.Unit unit) && physical == (unit == LogicalType.Unit.MILLIS ? INT32 : INT64)) {
            return switch (unit) {
                case MILLIS -> NumberConversion.MILLIS_TO_TIME;
                case MICROS -> NumberConversion.MICROS_TO_TIME;
                case NANOS -> NumberConversion.NANOS_TO_TIME;
            };
        }
        return physical == INT64 && logical == Simple.NONE ? NumberConversion.MICROS_TO_TIME : null;
    }

    private static @Nullable Conversion toTimestamp(FileField.Primitive field, int precision, boolean zoned)
    {
        boolean nanos = precision == 9;
        TimestampConversion.Source source = switch (field.logicalType()) {
            case LogicalType _ when field.physicalType() == INT96 -> TimestampConversion.Source.JULIAN;
            case LogicalType.Timestamp timestamp when field.physicalType() == INT64 -> TimestampConversion.Source.valueOf(timestamp.unit().name());
            case Simple simple when simple == Simple.NONE && field.physicalType() == INT64 -> nanos ? TimestampConversion.Source.NANOS : TimestampConversion.Source.MICROS;
            case Simple simple when simple == Simple.DATE && field.physicalType() == INT32 -> TimestampConversion.Source.DAYS;
            default -> null;
        };
        return source == null || (precision != 6 && !nanos) ? null : new TimestampConversion(source, nanos, zoned);
    }
}
