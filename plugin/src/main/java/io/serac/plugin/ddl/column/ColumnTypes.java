package io.serac.plugin.ddl.column;

import io.serac.planner.schema.IcebergTypes;
import io.serac.plugin.table.DefaultValues;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.CharType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.SmallintType;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.TinyintType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeOperators;
import io.trino.spi.type.VarcharType;
import io.trino.spi.type.VariantType;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

import static io.trino.spi.StandardErrorCode.DUPLICATE_COLUMN_NAME;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;

/// Gives Trino's types their Iceberg form.
public final class ColumnTypes
{
    private int lastId;

    private ColumnTypes() {}

    /// The narrowest type that Iceberg has for the values, but for digits of a second past those that the format version keeps.
    public static Type widen(Type type, int formatVersion, TypeOperators operators)
    {
        return replacePrimitives(type, primitive -> switch (primitive) {
            case TinyintType _, SmallintType _ -> INTEGER;
            case CharType _, VarcharType _ -> VARCHAR;
            case TimeType _ -> TimeType.TIME_MICROS;
            case TimestampType timestamp -> TimestampType.createTimestampType(precision(timestamp.getPrecision(), formatVersion));
            case TimestampWithTimeZoneType timestamp -> TimestampWithTimeZoneType.createTimestampWithTimeZoneType(precision(timestamp.getPrecision(), formatVersion));
            default -> primitive;
        }, operators);
    }

    public static Type replacePrimitives(Type type, UnaryOperator<Type> replacement, TypeOperators operators)
    {
        return switch (type) {
            case ArrayType array -> new ArrayType(replacePrimitives(array.getElementType(), replacement, operators));
            case MapType map -> new MapType(replacePrimitives(map.getKeyType(), replacement, operators), replacePrimitives(map.getValueType(), replacement, operators), operators);
            case RowType row -> RowType.from(row.getFields().stream()
                    .map(field -> new RowType.Field(field.getName(), replacePrimitives(field.getType(), replacement, operators)))
                    .toList());
            default -> replacement.apply(type);
        };
    }

    /// Numbers the fields as Iceberg does for a new table: a struct's own fields first, then those inside them.
    public static Schema schema(List<ColumnMetadata> columns, ZoneId zone)
    {
        ColumnTypes types = new ColumnTypes();
        types.lastId = columns.size();
        List<NestedField> fields = new ArrayList<>();
        for (ColumnMetadata column : columns) {
            fields.add(NestedField.builder()
                    .withId(fields.size() + 1)
                    .withName(column.getName())
                    .ofType(types.convert(column.getName(), column.getType()))
                    .isOptional(column.isNullable())
                    .withDoc(column.getComment().orElse(null))
                    .withWriteDefault(DefaultValues.parse(column, zone).orElse(null))
                    .build());
        }
        return new Schema(fields);
    }

    /// The field ids are placeholders.
    public static org.apache.iceberg.types.Type toIceberg(String column, Type type)
    {
        org.apache.iceberg.types.Type converted = new ColumnTypes().convert(column, type);
        SchemaLimits.check(List.of(NestedField.optional(0, column, converted)));
        return converted;
    }

    private org.apache.iceberg.types.Type convert(String column, Type type)
    {
        return switch (type) {
            case ArrayType array -> Types.ListType.ofOptional(++lastId, convert(column, array.getElementType()));
            case MapType map -> Types.MapType.ofOptional(++lastId, ++lastId, convert(column, map.getKeyType()), convert(column, map.getValueType()));
            case RowType row -> struct(column, row);
            case VarcharType _ -> Types.StringType.get();
            case VariantType _ -> Types.VariantType.get();
            default -> IcebergTypes.primitiveToIceberg(type)
                    .or(() -> IcebergTypes.spatialToIceberg(type))
                    .orElseThrow(() -> new TrinoException(NOT_SUPPORTED, "Type not supported for Iceberg: %s, in column '%s'".formatted(type.getDisplayName(), column)));
        };
    }

    private Types.StructType struct(String column, RowType row)
    {
        int firstId = lastId + 1;
        lastId += row.getFields().size();
        Set<String> names = new HashSet<>();
        List<NestedField> fields = new ArrayList<>();
        for (RowType.Field field : row.getFields()) {
            String name = field.getName().orElseThrow(() -> new TrinoException(NOT_SUPPORTED, "Row type field does not have a name: %s, in column '%s'".formatted(row.getDisplayName(), column)));
            if (!names.add(name.toLowerCase(ENGLISH))) {
                throw new TrinoException(DUPLICATE_COLUMN_NAME, "Field name '%s' specified more than once".formatted(name.toLowerCase(ENGLISH)));
            }
            fields.add(NestedField.optional(firstId + fields.size(), name, convert(column, field.getType())));
        }
        return Types.StructType.of(fields);
    }

    private static int precision(int wanted, int formatVersion)
    {
        return wanted > 6 && formatVersion >= 3 ? 9 : 6;
    }
}
