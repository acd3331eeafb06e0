package io.serac.plugin.batch;

import com.google.common.collect.Streams;
import io.serac.planner.schema.Values;
import io.serac.reader.decode.Mask;
import io.serac.writer.WrittenFile;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.ColumnarMap;
import io.trino.spi.block.RowBlock;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.trino.spi.StandardErrorCode.CONSTRAINT_VIOLATION;
import static io.trino.spi.StandardErrorCode.NUMERIC_VALUE_OUT_OF_RANGE;
import static io.trino.spi.block.ColumnarArray.toColumnarArray;
import static io.trino.spi.block.ColumnarMap.toColumnarMap;

/// Looks at the pages of one file before they are written: refuses values that the schema does not allow, and gathers exact metrics.
public final class PageInspector
{
    private static final long UNKNOWN_SIZE = -1;

    /// A format's own limits.
    public interface Restriction
    {
        /// @param values of a primitive field, at any depth
        void check(String name, Type type, Block values);
    }

    private final Restriction restriction;
    private final List<Node> columns;
    private final List<Node> measured = new ArrayList<>();
    private long rowCount;

    public PageInspector(List<NestedField> fields, List<Type> types, Restriction restriction)
    {
        this.restriction = restriction;
        columns = Streams.zip(fields.stream(), types.stream(), (field, type) -> new Node(field, type, field.name(), false)).toList();
    }

    public void inspect(Page page)
    {
        rowCount += page.getPositionCount();
        for (int channel = 0; channel < columns.size(); channel++) {
            columns.get(channel).inspect(page.getBlock(channel));
        }
    }

    public WrittenFile describe(long fileBytes, List<Long> splitOffsets)
    {
        return new WrittenFile(rowCount, fileBytes, splitOffsets, measured.stream().collect(toImmutableMap(node -> node.field.fieldId(), Node::metrics)));
    }

    private final class Node
    {
        private final NestedField field;
        private final Type type;
        private final String name;
        private final List<Node> children;
        private final Extremes extremes;
        private long presentCount;

        private Node(NestedField field, Type type, String name, boolean repeated)
        {
            this.field = field;
            this.type = type;
            this.name = name;
            extremes = new Extremes(type);
            List<NestedField> fields = field.type().isNestedType() ? field.type().asNestedType().fields() : List.of();
            boolean childrenRepeated = repeated || !(type instanceof RowType);
            children = Streams.zip(fields.stream(), type.getTypeParameters().stream(), (child, childType) -> new Node(child, childType, name + "." + child.name(), childrenRepeated)).toList();
            if (children.isEmpty() && !repeated) {
                measured.add(this);
            }
        }

        /// @param block has no position for a row in which something around the field is null
        private void inspect(Block block)
        {
            Mask present = NestedBlocks.present(block);
            if (field.isRequired() && !present.isAll()) {
                throw new TrinoException(CONSTRAINT_VIOLATION, "NULL value not allowed for NOT NULL column: " + name);
            }
            presentCount += present.count();
            if (present.isEmpty()) {
                return;
            }
            List<Block> inner = switch (type) {
                case RowType _ -> RowBlock.getNullSuppressedRowFieldsFromBlock(block);
                case ArrayType _ -> List.of(toColumnarArray(block).getElementsBlock());
                case MapType _ -> {
                    ColumnarMap map = toColumnarMap(block);
                    yield List.of(map.getKeysBlock(), map.getValuesBlock());
                }
                default -> List.of();
            };
            Streams.forEachPair(children.stream(), inner.stream(), Node::inspect);
            if (field.type().isPrimitiveType()) {
                inspectValues(present.isAll() ? block : block.getPositions(present.positions(), 0, present.count()));
            }
        }

        private void inspectValues(Block values)
        {
            restriction.check(name, type, values);
            extremes.add(values);
            if (field.type() instanceof Types.FixedType fixed) {
                for (int position = 0; position < values.getPositionCount(); position++) {
                    int length = type.getSlice(values, position).length();
                    if (length != fixed.length()) {
                        throw new TrinoException(CONSTRAINT_VIOLATION, "Value of %s bytes not allowed for column %s, which has a fixed length of %s".formatted(length, name, fixed.length()));
                    }
                }
            }
            if (Values.hasNanos(type)) {
                try {
                    Stream.of(extremes.min(), extremes.max()).forEach(value -> Values.toIceberg(type, value.orElseThrow()));
                }
                catch (ArithmeticException e) {
                    throw new TrinoException(NUMERIC_VALUE_OUT_OF_RANGE, "Timestamp in column %s is outside the nanosecond range, 1677-09-21 to 2262-04-11".formatted(name), e);
                }
            }
        }

        private WrittenFile.ColumnMetrics metrics()
        {
            return new WrittenFile.ColumnMetrics(type, UNKNOWN_SIZE, rowCount, rowCount - presentCount, extremes.nanCount(), extremes.min(), extremes.max());
        }
    }
}
