package io.serac.plugin.orc;

import com.google.common.collect.ImmutableMap;
import io.trino.orc.metadata.ColumnMetadata;
import io.trino.orc.metadata.OrcColumnId;
import io.trino.orc.metadata.OrcType;
import io.trino.orc.metadata.OrcType.OrcTypeKind;
import io.trino.spi.TrinoException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

import static io.trino.orc.reader.ColumnReaders.ICEBERG_BINARY_TYPE;
import static io.trino.orc.reader.ColumnReaders.ICEBERG_LONG_TYPE;
import static io.trino.orc.reader.ColumnReaders.ICEBERG_VARIANT_TYPE_KIND;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/// Lists a table's columns as an ORC footer does, with the attributes that Iceberg's specification gives them.
final class OrcTypes
{
    private static final String TIMESTAMP_UNIT = "iceberg.timestamp-unit";
    private static final List<String> VARIANT_FIELDS = List.of("metadata", "value");

    private OrcTypes() {}

    static ColumnMetadata<OrcType> of(List<NestedField> columns)
    {
        return new ColumnMetadata<>(list(0, Types.StructType.of(columns), Map.of()));
    }

    /// The type, followed by all those within it.
    private static List<OrcType> list(int columnId, Type type, Map<String, String> identity)
    {
        List<OrcType> types = new ArrayList<>();
        List<OrcColumnId> childIds = new ArrayList<>();
        List<NestedField> fields = type.isNestedType() ? type.asNestedType().fields() : List.of();
        List<String> names = type.isVariantType() ? VARIANT_FIELDS : fields.stream().map(NestedField::name).toList();
        for (int index = 0; index < names.size(); index++) {
            int childId = columnId + 1 + types.size();
            childIds.add(new OrcColumnId(childId));
            types.addAll(type.isVariantType() ? list(childId, Types.BinaryType.get(), Map.of()) : list(childId, fields.get(index).type(), identity(fields.get(index))));
        }
        Optional<Types.DecimalType> decimal = type instanceof Types.DecimalType found ? Optional.of(found) : Optional.empty();
        types.addFirst(new OrcType(
                kind(type),
                childIds,
                names,
                Optional.empty(),
                decimal.map(Types.DecimalType::precision),
                decimal.map(Types.DecimalType::scale),
                ImmutableMap.<String, String>builder().putAll(identity).putAll(attributes(type)).buildOrThrow()));
        return types;
    }

    private static Map<String, String> identity(NestedField field)
    {
        return ImmutableMap.of(OrcSchema.FIELD_ID, Integer.toString(field.fieldId()), "iceberg.required", Boolean.toString(field.isRequired()));
    }

    private static OrcTypeKind kind(Type type)
    {
        return switch (type.typeId()) {
            case BOOLEAN -> OrcTypeKind.BOOLEAN;
            case INTEGER -> OrcTypeKind.INT;
            case LONG, TIME -> OrcTypeKind.LONG;
            case FLOAT -> OrcTypeKind.FLOAT;
            case DOUBLE -> OrcTypeKind.DOUBLE;
            case DECIMAL -> OrcTypeKind.DECIMAL;
            case DATE -> OrcTypeKind.DATE;
            case TIMESTAMP, TIMESTAMP_NANO -> type.equals(Types.TimestampType.withZone()) || type.equals(Types.TimestampNanoType.withZone()) ? OrcTypeKind.TIMESTAMP_INSTANT : OrcTypeKind.TIMESTAMP;
            case STRING -> OrcTypeKind.STRING;
            case UUID, FIXED, BINARY, GEOMETRY, GEOGRAPHY -> OrcTypeKind.BINARY;
            case STRUCT, VARIANT -> OrcTypeKind.STRUCT;
            case LIST -> OrcTypeKind.LIST;
            case MAP -> OrcTypeKind.MAP;
            default -> throw new TrinoException(NOT_SUPPORTED, "Iceberg type '%s' cannot be written to ORC files".formatted(type));
        };
    }

    /// These tell apart the types that ORC stores alike.
    static Map<String, String> attributes(Type type)
    {
        return switch (type.typeId()) {
            case LONG, TIME -> Map.of(ICEBERG_LONG_TYPE, type.typeId().name());
            case UUID, BINARY, GEOMETRY, GEOGRAPHY -> Map.of(ICEBERG_BINARY_TYPE, type.typeId().name());
            case FIXED -> ImmutableMap.of(ICEBERG_BINARY_TYPE, "FIXED", "iceberg.length", Integer.toString(((Types.FixedType) type).length()));
            case TIMESTAMP -> Map.of(TIMESTAMP_UNIT, "MICROS");
            case TIMESTAMP_NANO -> Map.of(TIMESTAMP_UNIT, "NANOS");
            // The first is the specification's, and the second Trino's
            case VARIANT -> ImmutableMap.of("iceberg.struct-type", "VARIANT", ICEBERG_VARIANT_TYPE_KIND, "true");
            default -> Map.of();
        };
    }
}
