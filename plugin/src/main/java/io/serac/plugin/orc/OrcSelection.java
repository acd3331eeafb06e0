package io.serac.plugin.orc;

import com.google.common.collect.Sets;
import io.serac.planner.schema.IcebergTypes;
import io.serac.plugin.batch.NestedBlocks;
import io.serac.reader.Projection;
import io.trino.orc.OrcColumn;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

import static io.serac.plugin.batch.NestedBlocks.UNCHANGED;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static java.util.Objects.requireNonNull;

/// What the ORC library is to decode for some projections, and how each is cut out of the result.
///
/// Two readers cannot share a stream, so each top-level column is read once, with all the fields that any projection wants.
/// A field that is wanted as two types is decoded as the first, and converted to the other.
final class OrcSelection
{
    private record Output(int channel, int[] fieldPath, UnaryOperator<Block> conversion) {}

    private final OrcSchema schema;
    private final Set<OrcColumn> wanted = Sets.newIdentityHashSet();
    private final Map<OrcColumn, OrcPrimitive> primitives = new IdentityHashMap<>();
    private final List<OrcColumn> topLevel;
    private final List<Output> outputs;

    OrcSelection(OrcSchema schema, List<Projection> projections)
    {
        this.schema = schema;
        projections.forEach(this::want);
        topLevel = projections.stream().map(projection -> schema.path(projection).getFirst()).distinct().toList();
        outputs = projections.stream().map(this::output).toList();
    }

    List<OrcColumn> columns()
    {
        return topLevel.stream().map(this::pruned).toList();
    }

    List<Type> types()
    {
        return topLevel.stream().map(this::storedType).toList();
    }

    Block extract(int projection, SourcePage page)
    {
        Output output = outputs.get(projection);
        Block block = page.getBlock(output.channel());
        for (int field : output.fieldPath()) {
            block = RowBlock.getRowFieldsFromBlock(block).get(field);
        }
        return output.conversion().apply(block);
    }

    private void want(Projection projection)
    {
        if (projection instanceof Projection.Constant) {
            return;
        }
        wanted.addAll(schema.path(projection));
        switch (projection) {
            case Projection.Primitive primitive -> primitives.putIfAbsent(schema.column(primitive), OrcPrimitive.of(schema.column(primitive), primitive));
            case Projection.Struct struct -> struct.fields().forEach(this::want);
            case Projection.ListOf list -> want(list.element());
            case Projection.MapOf map -> List.of(map.key(), map.value()).forEach(this::want);
            case Projection.Constant _, Projection.RowPosition _ -> throw new IllegalArgumentException("not stored: " + projection);
        }
    }

    private Output output(Projection projection)
    {
        List<OrcColumn> path = schema.path(projection);
        int[] fieldPath = IntStream.range(1, path.size()).map(depth -> children(path.get(depth - 1)).indexOf(path.get(depth))).toArray();
        return new Output(topLevel.indexOf(path.getFirst()), fieldPath, conversion(projection));
    }

    private UnaryOperator<Block> conversion(Projection projection)
    {
        return switch (projection) {
            case Projection.Struct struct -> rearrange(struct);
            case Projection.ListOf list -> NestedBlocks.inElements(conversion(list.element()));
            case Projection.MapOf map -> NestedBlocks.inEntries(map.type(), conversion(map.key()), conversion(map.value()));
            default -> requireNonNull(primitives.get(schema.column(projection))).conversionTo(projection.type());
        };
    }

    private UnaryOperator<Block> rearrange(Projection.Struct struct)
    {
        List<OrcColumn> stored = children(schema.column(struct));
        List<Projection> fields = struct.fields();
        int[] sources = fields.stream().mapToInt(field -> field instanceof Projection.Constant ? -1 : stored.indexOf(schema.column(field))).toArray();
        List<UnaryOperator<Block>> conversions = fields.stream().map(field -> field instanceof Projection.Constant ? UNCHANGED : conversion(field)).toList();
        if (Arrays.equals(sources, IntStream.range(0, stored.size()).toArray())) {
            return NestedBlocks.inFields(conversions);
        }
        return block -> {
            List<Block> decoded = RowBlock.getRowFieldsFromBlock(block);
            Block[] result = new Block[sources.length];
            Arrays.setAll(result, index -> fields.get(index) instanceof Projection.Constant constant
                    ? NestedBlocks.constantField(block, constant.value())
                    : conversions.get(index).apply(decoded.get(sources[index])));
            return NestedBlocks.withFields(block, result);
        };
    }

    private List<OrcColumn> children(OrcColumn column)
    {
        return column.getNestedColumns().stream().filter(wanted::contains).toList();
    }

    private OrcColumn pruned(OrcColumn column)
    {
        return new OrcColumn(
                column.getPath(),
                column.getColumnId(),
                uniqueName(column),
                column.getColumnType(),
                column.getOrcDataSourceId(),
                children(column).stream().map(this::pruned).toList(),
                // The library reads a time or a UUID only from a column that is marked as one
                IcebergTypes.primitiveToIceberg(storedType(column)).map(OrcTypes::attributes).orElse(Map.of()));
    }

    private Type storedType(OrcColumn column)
    {
        List<OrcColumn> children = children(column);
        return switch (column.getColumnType().getOrcTypeKind()) {
            // A row needs a field, and the library fills one that it cannot find with nulls
            case STRUCT -> RowType.from(children.isEmpty()
                    ? List.of(RowType.field("absent", BOOLEAN))
                    : children.stream().map(child -> RowType.field(uniqueName(child), storedType(child))).toList());
            case LIST -> new ArrayType(storedType(children.getFirst()));
            case MAP -> NestedBlocks.mapOf(storedType(children.getFirst()), storedType(children.getLast()));
            default -> requireNonNull(primitives.get(column)).storedType();
        };
    }

    /// The library matches a row's fields by name, without regard to case.
    private static String uniqueName(OrcColumn column)
    {
        return Integer.toString(column.getColumnId().getId());
    }
}
