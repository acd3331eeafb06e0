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
import io.trino.spi.type.StandardTypes;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeDescriptor;
import io.trino.spi.type.TypeManager;
import io.trino.spi.type.TypeNotFoundException;
import io.trino.spi.type.UuidType;
import io.trino.spi.type.VariantType;
import org.apache.iceberg.types.EdgeAlgorithm;
import org.apache.iceberg.types.Types;

import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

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
import static java.util.Locale.ENGLISH;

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

    private static final Set<String> WGS84 = Set.of("OGC:CRS84", "EPSG:4326");

    private IcebergTypes() {}

    public static Type toTrino(org.apache.iceberg.types.Type type, TypeManager typeManager)
    {
        return convert(type, typeManager, shape -> spatialToTrino(shape, typeManager));
    }

    /// As [#toTrino], but with shapes as the bytes that files hold.
    public static Type inFiles(org.apache.iceberg.types.Type type, TypeManager typeManager)
    {
        return convert(type, typeManager, _ -> VARBINARY);
    }

    public static boolean isSpatial(org.apache.iceberg.types.Type type)
    {
        return type instanceof Types.GeometryType || type instanceof Types.GeographyType;
    }

    public static Optional<org.apache.iceberg.types.Type> spatialToIceberg(Type type)
    {
        return switch (type.getBaseName()) {
            case StandardTypes.GEOMETRY -> Optional.of(Types.GeometryType.crs84());
            case StandardTypes.SPHERICAL_GEOGRAPHY -> Optional.of(Types.GeographyType.crs84());
            default -> Optional.empty();
        };
    }

    private static Type spatialToTrino(org.apache.iceberg.types.Type type, TypeManager typeManager)
    {
        if (type instanceof Types.GeographyType geography && !isSphericalWgs84(geography)) {
            throw new TrinoException(NOT_SUPPORTED, "Iceberg type '%s' is not supported: Trino's geography is WGS 84 with spherical edges".formatted(type));
        }
        try {
            return typeManager.getType(new TypeDescriptor(type instanceof Types.GeometryType ? StandardTypes.GEOMETRY : StandardTypes.SPHERICAL_GEOGRAPHY));
        }
        catch (TypeNotFoundException e) {
            throw new TrinoException(NOT_SUPPORTED, "Iceberg type '%s' needs Trino's geospatial plugin".formatted(type), e);
        }
    }

    private static boolean isSphericalWgs84(Types.GeographyType type)
    {
        return (type.crs() == null || WGS84.contains(type.crs().toUpperCase(ENGLISH))) && (type.algorithm() == null || type.algorithm() == EdgeAlgorithm.SPHERICAL);
    }

    private static Type convert(org.apache.iceberg.types.Type type, TypeManager typeManager, Function<org.apache.iceberg.types.Type, Type> shapes)
    {
        return switch (type) {
            case Types.StructType struct when !struct.fields().isEmpty() -> RowType.from(struct.fields().stream()
                    .map(field -> RowType.field(field.name(), convert(field.type(), typeManager, shapes)))
                    .toList());
            case Types.VariantType _ -> VariantType.VARIANT;
            case Types.UnknownType _ -> typeManager.getType(new TypeDescriptor("unknown"));
            case Types.GeometryType _, Types.GeographyType _ -> shapes.apply(type);
            case Types.ListType list -> new ArrayType(convert(list.elementType(), typeManager, shapes));
            case Types.MapType map -> new MapType(convert(map.keyType(), typeManager, shapes), convert(map.valueType(), typeManager, shapes), typeManager.getTypeOperators());
            default -> primitiveToTrino(type).orElseThrow(() -> new TrinoException(NOT_SUPPORTED, "Iceberg type '%s' is not supported".formatted(type)));
        };
    }

    /// Empty for nested types, and for those that have no bounds: variants, shapes and `unknown`.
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
