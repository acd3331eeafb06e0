package io.serac.plugin.variant;

import com.google.common.primitives.Shorts;
import com.google.common.primitives.SignedBytes;
import io.airlift.slice.Slice;
import io.serac.planner.schema.Values;
import io.serac.reader.FileField;
import io.serac.reader.LogicalType;
import io.serac.reader.LogicalType.Simple;
import io.serac.reader.LogicalType.Unit;
import io.serac.reader.io.DataException;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Type;
import io.trino.spi.type.UuidType;
import io.trino.spi.variant.Variant;

import java.math.BigDecimal;
import java.util.function.Function;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.TimeType.TIME_MICROS;
import static io.trino.spi.type.TimestampType.TIMESTAMP_MICROS;
import static io.trino.spi.type.TimestampType.TIMESTAMP_NANOS;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static io.trino.spi.type.VarcharType.VARCHAR;

/// A primitive Parquet column of a shredded variant: the type to read it as, and the variant that a native value of that type stands for.
record TypedValue(Type type, Function<Object, Variant> toVariant)
{
    static TypedValue of(FileField.Primitive field)
    {
        return switch (field.logicalType()) {
            case Simple.NONE -> switch (field.physicalType()) {
                case BOOLEAN -> of(BOOLEAN, value -> Variant.ofBoolean((boolean) value));
                case INT32 -> integer(field, Integer.SIZE);
                case INT64 -> integer(field, Long.SIZE);
                case FLOAT -> of(REAL, value -> Variant.ofFloat((float) value));
                case DOUBLE -> of(DOUBLE, value -> Variant.ofDouble((double) value));
                case BYTE_ARRAY -> new TypedValue(VARBINARY, value -> Variant.ofBinary((Slice) value));
                case INT96, FIXED_LEN_BYTE_ARRAY -> throw invalid(field);
            };
            case Simple.TEXT -> new TypedValue(VARCHAR, value -> Variant.ofString((Slice) value));
            case Simple.UUID -> new TypedValue(UuidType.UUID, value -> Variant.ofUuid((Slice) value));
            case Simple.DATE -> of(DATE, value -> Variant.ofDate((int) value));
            case LogicalType.Int(int bits, boolean signed) when signed -> integer(field, bits);
            case LogicalType.Decimal(int precision, int scale) -> of(DecimalType.createDecimalType(precision, scale), value -> Variant.ofDecimal((BigDecimal) value));
            case LogicalType.Time(Unit unit) when unit == Unit.MICROS -> of(TIME_MICROS, value -> Variant.ofTimeMicrosNtz((long) value));
            case LogicalType.Timestamp(Unit unit, boolean utc) when unit == Unit.MICROS ->
                    of(TIMESTAMP_MICROS, value -> utc ? Variant.ofTimestampMicrosUtc((long) value) : Variant.ofTimestampMicrosNtz((long) value));
            case LogicalType.Timestamp(Unit unit, boolean utc) when unit == Unit.NANOS ->
                    of(TIMESTAMP_NANOS, value -> utc ? Variant.ofTimestampNanosUtc((long) value) : Variant.ofTimestampNanosNtz((long) value));
            default -> throw invalid(field);
        };
    }

    private static TypedValue integer(FileField.Primitive field, int bits)
    {
        return new TypedValue(BIGINT, switch (bits) {
            case Byte.SIZE -> value -> Variant.ofByte(SignedBytes.checkedCast((long) value));
            case Short.SIZE -> value -> Variant.ofShort(Shorts.checkedCast((long) value));
            case Integer.SIZE -> value -> Variant.ofInt(Math.toIntExact((long) value));
            case Long.SIZE -> value -> Variant.ofLong((long) value);
            default -> throw invalid(field);
        });
    }

    /// @param toVariant takes Iceberg's representation of a value
    private static TypedValue of(Type type, Function<Object, Variant> toVariant)
    {
        return new TypedValue(type, value -> toVariant.apply(Values.toIceberg(type, value)));
    }

    private static DataException invalid(FileField.Primitive field)
    {
        return DataException.damaged("'%s' has a type that no variant is shredded as: %s %s".formatted(field.path(), field.physicalType(), field.logicalType()));
    }
}
