package io.serac.plugin.read;

import io.serac.common.filter.Filter;
import io.serac.planner.schema.CalendarFunction;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.Computation;
import io.serac.plugin.batch.BlockFilter;
import io.serac.plugin.batch.NestedBlocks;
import io.serac.reader.decode.Mask;
import io.trino.spi.block.Block;
import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.ColumnarArray;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.NullableValue;
import io.trino.spi.type.MapType;

import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;

import static io.trino.spi.block.ColumnarArray.toColumnarArray;
import static io.trino.spi.block.ColumnarMap.toColumnarMap;

/// Evaluates a [Computation] a block at a time.
final class ComputedBlocks
{
    private ComputedBlocks() {}

    /// The function keeps state between blocks, and serves one thread.
    static UnaryOperator<Block> function(Computation computation)
    {
        return switch (computation) {
            case Computation.Calendar(Column source, CalendarFunction function) -> new CalendarBlocks(function, source.type());
            case Computation.Cardinality(Column source) when source.type() instanceof MapType -> maps -> sizes(maps, toColumnarMap(maps)::getEntryCount);
            case Computation.Cardinality _ -> arrays -> sizes(arrays, toColumnarArray(arrays)::getLength);
            case Computation.Contains(Column source, NullableValue element) -> {
                BlockFilter<Column> equal = new BlockFilter<>(Filter.in(source, Domain.singleValue(element.getType(), element.getValue())));
                yield arrays -> contains(arrays, equal);
            }
        };
    }

    private static Block sizes(Block collections, IntUnaryOperator size)
    {
        long[] sizes = new long[collections.getPositionCount()];
        for (int row = 0; row < sizes.length; row++) {
            sizes[row] = size.applyAsInt(row);
        }
        return new LongArrayBlock(sizes.length, NestedBlocks.present(collections).validity(), sizes);
    }

    private static Block contains(Block block, BlockFilter<Column> equal)
    {
        ColumnarArray arrays = toColumnarArray(block);
        Block elements = arrays.getElementsBlock();
        Mask matches = equal.select((_, _) -> elements, Mask.all(elements.getPositionCount()));
        byte[] found = new byte[arrays.getPositionCount()];
        markRows(arrays, matches, row -> found[row] = 1);

        // Without a match, a null element makes the answer unknown
        long[] unknown = Mask.newWords(found.length);
        markRows(arrays, Mask.all(matches.length()).andNot(NestedBlocks.present(elements)), row -> unknown[row >>> 6] |= (1L - found[row]) << row);
        return new ByteArrayBlock(found.length, NestedBlocks.present(block).andNot(Mask.of(unknown, found.length)).validity(), found);
    }

    private static void markRows(ColumnarArray arrays, Mask elements, IntConsumer mark)
    {
        int row = 0;
        for (int element : elements.positions()) {
            while (arrays.getOffset(row + 1) <= element) {
                row++;
            }
            mark.accept(row);
        }
    }
}
