package io.serac.plugin.read;

import io.serac.common.filter.Filter;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.HiddenColumn;
import io.serac.reader.FileField;
import io.serac.reader.Projection;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.NullableValue;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

import static io.serac.common.SeracErrorCode.ICEBERG_BAD_DATA;
import static io.trino.spi.type.TypeUtils.readNativeValue;

/// Turns a table's columns and filters into projections of one Parquet file.
record ParquetBinder(FieldMatcher fields, FileField.Struct root, String filePath, FileRequest.Constants constants)
{
    /// @param defaultInStruct whether the projection is a struct around the column's default, which rows have only where that struct is not null
    record Bound(Projection projection, boolean defaultInStruct) {}

    /// How far a column's path leads in the file.
    ///
    /// @param missing the first field on the path that the file lacks, or null if `found` is the column itself
    private record Reach(FileField found, @Nullable NestedField missing) {}

    boolean has(Column column)
    {
        return reach(column).missing() == null;
    }

    Bound bind(Column column)
    {
        if (column.id() == HiddenColumn.POSITION.column().id()) {
            return new Bound(new Projection.RowPosition(), false);
        }
        Optional<NullableValue> constant = constants.find(column.id(), column.type());
        if (constant.isPresent()) {
            return new Bound(constant(constant.get()), false);
        }
        Reach reach = reach(column);
        NestedField missing = reach.missing();
        if (missing == null) {
            return new Bound(project(reach.found(), fields.schema().field(column.id()), column.type()), false);
        }
        NullableValue value = missing.fieldId() == column.id() ? TableSchema.initialDefault(missing, column.type()) : NullableValue.asNull(column.type());
        if (value.isNull() || column.parents().isEmpty()) {
            return new Bound(constant(value), false);
        }
        return new Bound(new Projection.Struct((FileField.Struct) reach.found(), RowType.anonymousRow(column.type()), List.of(constant(value))), true);
    }

    Filter<Projection> bind(Filter<Column> filter)
    {
        return filter.rewrite(leaf -> {
            Bound bound = bind(leaf.column());
            if (bound.projection() instanceof Projection.Constant constant) {
                return Filter.constant(leaf.matches(readNativeValue(constant.type(), constant.value(), 0)));
            }
            if (!bound.defaultInStruct()) {
                return leaf.on(bound.projection());
            }
            Type struct = bound.projection().type();
            boolean defaultMatches = leaf.matches(TableSchema.initialDefault(fields.schema().field(leaf.column().id()), leaf.column().type()).getValue());
            return Filter.in(bound.projection(), Domain.create(defaultMatches ? ValueSet.all(struct) : ValueSet.none(struct), leaf.matches(null)));
        });
    }

    private Reach reach(Column column)
    {
        FileField found = root;
        for (int depth = 0; depth <= column.parents().size(); depth++) {
            NestedField field = fields.schema().field(depth < column.parents().size() ? column.parents().get(depth) : column.id());
            if (!(found instanceof FileField.Struct struct)) {
                throw mismatch(found, "a struct");
            }
            FileField child = fields.find(struct, field, filePath);
            if (child == null) {
                return new Reach(found, field);
            }
            found = child;
        }
        return new Reach(found, null);
    }

    private Projection project(FileField stored, NestedField field, Type type)
    {
        List<NestedField> children = field.type().isNestedType() ? field.type().asNestedType().fields() : List.of();
        return switch (stored) {
            case FileField.Primitive primitive when children.isEmpty() -> new Projection.Primitive(primitive, type);
            case FileField.Struct struct when field.type().isStructType() -> new Projection.Struct(struct, (RowType) type, IntStream.range(0, children.size())
                    .mapToObj(index -> projectChild(struct, children.get(index), type.getTypeParameters().get(index)))
                    .toList());
            case FileField.ListOf list when type instanceof ArrayType array -> new Projection.ListOf(list, array, project(list.element(), children.getFirst(), array.getElementType()));
            case FileField.MapOf map when type instanceof MapType mapType -> new Projection.MapOf(
                    map,
                    mapType,
                    project(map.key(), children.getFirst(), mapType.getKeyType()),
                    project(map.value(), children.getLast(), mapType.getValueType()));
            default -> throw mismatch(stored, type.getDisplayName());
        };
    }

    private Projection projectChild(FileField.Struct struct, NestedField field, Type type)
    {
        FileField stored = fields.find(struct, field, filePath);
        if (stored != null) {
            return project(stored, field, type);
        }
        return constant(constants.find(field.fieldId(), type).orElseGet(() -> TableSchema.initialDefault(field, type)));
    }

    private static Projection constant(NullableValue value)
    {
        return new Projection.Constant(value.getType(), value.asBlock());
    }

    private TrinoException mismatch(FileField stored, String wanted)
    {
        return new TrinoException(ICEBERG_BAD_DATA, "Column '%s' of file %s cannot be read as %s".formatted(stored.path(), filePath, wanted));
    }
}
