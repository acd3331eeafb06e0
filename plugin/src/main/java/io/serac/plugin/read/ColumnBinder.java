package io.serac.plugin.read;

import io.serac.common.filter.Filter;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.HiddenColumn;
import io.serac.planner.schema.IcebergTypes;
import io.serac.plugin.batch.NestedBlocks;
import io.serac.plugin.spatial.StoredShapes;
import io.serac.plugin.variant.StoredVariant;
import io.serac.reader.FileField;
import io.serac.reader.Projection;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.NullableValue;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

import static io.serac.common.SeracErrorCode.ICEBERG_BAD_DATA;
import static io.serac.plugin.batch.NestedBlocks.UNCHANGED;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.VarbinaryType.VARBINARY;

/// Turns a table's columns and filters into projections of one file.
record ColumnBinder(FieldMatcher fields, FileField.Struct root, String filePath, FileRequest.Constants constants)
{
    /// @param conversion makes the column of the projection's blocks
    /// @param defaultInStruct whether the projection is a struct around the column's default, which rows have only where that struct is not null
    private record Bound(Projection projection, UnaryOperator<Block> conversion, boolean defaultInStruct)
    {
        private Bound(Projection projection)
        {
            this(projection, UNCHANGED, false);
        }
    }

    /// How far a column's path leads in the file.
    ///
    /// @param missing the first field on the path that the file lacks, or null if `found` is the column itself
    private record Reach(FileField found, @Nullable NestedField missing) {}

    boolean has(Column column)
    {
        return reach(column).missing() == null;
    }

    /// Empty unless the column's values are those of one of the file's leaves, as they are.
    Optional<Projection.Primitive> leaf(Column column)
    {
        Bound bound = bind(column);
        return bound.projection() instanceof Projection.Primitive primitive && bound.conversion() == UNCHANGED ? Optional.of(primitive) : Optional.empty();
    }

    /// @param reader reads projections of the file
    Rows read(List<Column> columns, Function<List<Projection>, Rows> reader)
    {
        List<Bound> bound = columns.stream().map(this::bind).toList();
        Rows rows = reader.apply(bound.stream().map(Bound::projection).toList());
        if (bound.stream().allMatch(column -> column.conversion() == UNCHANGED)) {
            return rows;
        }
        return new DerivedRows(rows, _ -> {}, IntStream.range(0, bound.size())
                .<DerivedRows.Output>mapToObj(channel -> page -> bound.get(channel).conversion().apply(page.getBlock(channel)))
                .toList());
    }

    private Bound bind(Column column)
    {
        if (column.id() == HiddenColumn.POSITION.column().id()) {
            return new Bound(new Projection.RowPosition());
        }
        Optional<NullableValue> constant = constants.find(column.id(), column.type());
        if (constant.isPresent()) {
            return constant(constant.get());
        }
        Reach reach = reach(column);
        NestedField missing = reach.missing();
        if (missing == null) {
            return project(reach.found(), fields.schema().field(column.id()), column.type());
        }
        NullableValue value = missing.fieldId() == column.id() ? TableSchema.initialDefault(missing, column.type()) : NullableValue.asNull(column.type());
        if (value.isNull() || column.parents().isEmpty()) {
            return constant(value);
        }
        Projection around = new Projection.Struct((FileField.Struct) reach.found(), RowType.anonymousRow(column.type()), List.of(constant(value).projection()));
        return new Bound(around, block -> RowBlock.getRowFieldsFromBlock(block).getFirst(), true);
    }

    Filter<Projection> bind(Filter<Column> filter)
    {
        return filter.rewrite(leaf -> {
            Bound bound = bind(leaf.column());
            if (bound.projection() instanceof Projection.Constant constant) {
                return Filter.constant(leaf.matches(readNativeValue(constant.type(), constant.value(), 0)));
            }
            if (bound.conversion() == UNCHANGED) {
                return leaf.on(bound.projection());
            }
            // A column that is stored as another type is only ever tested for null
            boolean presentMatches = bound.defaultInStruct()
                    ? leaf.matches(TableSchema.initialDefault(fields.schema().field(leaf.column().id()), leaf.column().type()).getValue())
                    : ((Filter.In<Column>) leaf).domain().getValues().isAll();
            Type stored = bound.projection().type();
            return Filter.in(bound.projection(), Domain.create(presentMatches ? ValueSet.all(stored) : ValueSet.none(stored), leaf.matches(null)));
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

    /// A projection has the column's type unless it holds a variant or a shape, which is read as it is stored.
    private Bound project(FileField stored, NestedField field, Type type)
    {
        List<NestedField> children = field.type().isNestedType() ? field.type().asNestedType().fields() : List.of();
        return switch (stored) {
            case FileField.Struct struct when field.type().isVariantType() -> projectVariant(struct);
            case FileField.Primitive _ when field.type() instanceof Types.UnknownType -> constant(NullableValue.asNull(type));
            case FileField.Primitive primitive when IcebergTypes.isSpatial(field.type()) -> {
                StoredShapes shapes = StoredShapes.of(field);
                yield new Bound(new Projection.Primitive(primitive, VARBINARY), block -> shapes.read(block, filePath), false);
            }
            case FileField.Primitive primitive when field.type().isPrimitiveType() -> new Bound(new Projection.Primitive(primitive, type));
            case FileField.Struct struct when field.type().isStructType() -> {
                List<Bound> bound = IntStream.range(0, children.size())
                        .mapToObj(index -> projectChild(struct, children.get(index), type.getTypeParameters().get(index)))
                        .toList();
                List<Projection> projections = bound.stream().map(Bound::projection).toList();
                UnaryOperator<Block> conversion = NestedBlocks.inFields(bound.stream().map(Bound::conversion).toList());
                RowType storedType = conversion == UNCHANGED ? (RowType) type : RowType.anonymous(projections.stream().map(Projection::type).toList());
                yield new Bound(new Projection.Struct(struct, storedType, projections), conversion, false);
            }
            case FileField.ListOf list when type instanceof ArrayType array -> {
                Bound element = project(list.element(), children.getFirst(), array.getElementType());
                ArrayType storedType = element.conversion() == UNCHANGED ? array : new ArrayType(element.projection().type());
                yield new Bound(new Projection.ListOf(list, storedType, element.projection()), NestedBlocks.inElements(element.conversion()), false);
            }
            case FileField.MapOf map when type instanceof MapType mapType -> {
                Bound key = project(map.key(), children.getFirst(), mapType.getKeyType());
                Bound value = project(map.value(), children.getLast(), mapType.getValueType());
                UnaryOperator<Block> conversion = NestedBlocks.inEntries(mapType, key.conversion(), value.conversion());
                MapType storedType = conversion == UNCHANGED ? mapType : NestedBlocks.mapOf(key.projection().type(), value.projection().type());
                yield new Bound(new Projection.MapOf(map, storedType, key.projection(), value.projection()), conversion, false);
            }
            default -> throw mismatch(stored, type.getDisplayName());
        };
    }

    private Bound projectVariant(FileField.Struct struct)
    {
        StoredVariant variant = new StoredVariant(struct, filePath);
        return new Bound(variant.projection(), variant::toVariants, false);
    }

    private Bound projectChild(FileField.Struct struct, NestedField field, Type type)
    {
        FileField stored = fields.find(struct, field, filePath);
        if (stored != null) {
            return project(stored, field, type);
        }
        return constant(constants.find(field.fieldId(), type).orElseGet(() -> TableSchema.initialDefault(field, type)));
    }

    private static Bound constant(NullableValue value)
    {
        return new Bound(new Projection.Constant(value.getType(), value.asBlock()));
    }

    private TrinoException mismatch(FileField stored, String wanted)
    {
        return new TrinoException(ICEBERG_BAD_DATA, "Column '%s' of file %s cannot be read as %s".formatted(stored.path(), filePath, wanted));
    }
}
