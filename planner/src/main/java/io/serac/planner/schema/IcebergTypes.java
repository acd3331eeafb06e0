package io.serac.planner.schema;

import com.google.common.collect.BiMap;
import com.google.common.collect.ImmutableBiMap;
import io.trino.spi.TrinoException;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeManager;
import io.trino.spi.type.UuidType;
import io.trino.spi.type.VariantType;
import org.apache.iceberg.types.Types;

import java.util.Optional;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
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

/// Maps Iceberg's types to Trino's and back.
public final class IcebergTypes
{
    private static final BiMap<org.apache.iceberg.types.Type, Type> ONE_TO_ONE = ImmutableBiMap.<org.apache.iceberg.types.Type, Type>builder()
            .put(Types.BooleanType.get(), BOOLEAN)
            .put(Types.IntegerType.get(), INTEGER)
            .put(Types.LongType.get(), BIGINT)
            .put(Types.FloatType.get(), REAL)
            .put(Types.DoubleType.get(), DOUBLE)
            .put(Types.DateType.get(), DATE)
            .put(Types.TimeType.get(), TIME_MICROS)
            .put(Types.TimestampType.withoutZone(), TIMESTAMP_MICROS)
            .put(Types.TimestampType.withZone(), TIMESTAMP_TZ_MICROS)
            .put(Types.TimestampNanoType.withoutZone(), TIMESTAMP_NANOS)
            .put(Types.TimestampNanoType.withZone(), TIMESTAMP_TZ_NANOS)
            .put(Types.StringType.get(), VARCHAR)
            .put(Types.BinaryType.get(), VARBINARY)
            .put(Types.UUIDType.get(), UuidType.UUID)
            .buildOrThrow();

    private IcebergTypes() {}

    public static Type toTrino(org.apache.iceberg.types.Type type, TypeManager typeManager)
    {
        return switch (type) {
            case Types.StructType struct when !struct.fields().isEmpty() -> RowType.from(struct.fields().stream()
                    .map(field -> RowType.field(field.name(), toTrino(field.type(), typeManager)))
                    .toList());
            case Types.VariantType _ -> VariantType.VARIANT;
            case Types.ListType list -> new ArrayType(toTrino(list.elementType(), typeManager));
            case Types.MapType map -> new MapType(toTrino(map.keyType(), typeManager), toTrino(map.valueType(), typeManager), typeManager.getTypeOperators());
            default -> primitiveToTrino(type).orElseThrow(() -> new TrinoException(NOT_SUPPORTED, "Iceberg type '%s' is not supported".formatted(type)));
        };
    }

    /// Empty for nested types, and for those that the connector cannot read.
    public static Optional<Type> primitiveToTrino(org.apache.iceberg.types.Type type)
    {
        return switch (type) {
            case Types.DecimalType decimal -> Optional.of(DecimalType.createDecimalType(decimal.precision(), decimal.scale()));
            case Types.FixedType _ -> Optional.of(VARBINARY);
            default -> Optional.ofNullable(ONE_TO_ONE.get(type));
        };
    }

    /// Empty unless Iceberg has a primitive type that reads back as exactly this one.
    public static Optional<org.apache.iceberg.types.Type> primitiveToIceberg(Type type)
    {
        if (type instanceof DecimalType decimal) {
            return Optional.of(Types.DecimalType.of(decimal.getPrecision(), decimal.getScale()));
        }
        return Optional.ofNullable(ONE_TO_ONE.inverse().get(type));
    }

    public static boolean isPrimitive(Type type)
    {
        return type instanceof DecimalType || ONE_TO_ONE.containsValue(type);
    }

    public static boolean isFloatingPoint(Type type)
    {
        return type instanceof DoubleType || type instanceof RealType;
    }
}
