package io.serac.plugin.batch;

import io.serac.reader.decode.Mask;
import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.Block;
import io.trino.spi.block.ColumnarArray;
import io.trino.spi.block.ColumnarMap;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.type.MapType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeOperators;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;

import static io.trino.spi.block.ColumnarArray.toColumnarArray;
import static io.trino.spi.block.ColumnarMap.toColumnarMap;

/// Converts the blocks inside rows, arrays and maps, and leaves their nulls and offsets as they are.
public final class NestedBlocks
{
    /// The conversions here give this one back when there is nothing to do, so compare by identity.
    public static final UnaryOperator<Block> UNCHANGED = block -> block;

    private static final TypeOperators TYPE_OPERATORS = new TypeOperators();

    private NestedBlocks() {}

    public static UnaryOperator<Block> inFields(List<UnaryOperator<Block>> conversions)
    {
        if (conversions.stream().allMatch(conversion -> conversion == UNCHANGED)) {
            return UNCHANGED;
        }
        return block -> {
            Block[] fields = RowBlock.getRowFieldsFromBlock(block).toArray(Block[]::new);
            Arrays.setAll(fields, index -> conversions.get(index).apply(fields[index]));
            return withFields(block, fields);
        };
    }

    public static UnaryOperator<Block> inElements(UnaryOperator<Block> conversion)
    {
        if (conversion == UNCHANGED) {
            return UNCHANGED;
        }
        return block -> {
            ColumnarArray array = toColumnarArray(block);
            return ArrayBlock.fromElementBlock(block.getPositionCount(), present(block).validity(), offsets(block, array::getOffset), conversion.apply(array.getElementsBlock()));
        };
    }

    public static UnaryOperator<Block> inEntries(MapType result, UnaryOperator<Block> keys, UnaryOperator<Block> values)
    {
        if (keys == UNCHANGED && values == UNCHANGED) {
            return UNCHANGED;
        }
        return block -> {
            ColumnarMap map = toColumnarMap(block);
            return result.createBlockFromKeyValue(present(block).validity(), offsets(block, map::getOffset), keys.apply(map.getKeysBlock()), values.apply(map.getValuesBlock()));
        };
    }

    /// The type of a map as it is stored, before its entries are converted.
    public static MapType mapOf(Type key, Type value)
    {
        return new MapType(key, value, TYPE_OPERATORS);
    }

    /// Rows that are null where `rows` are.
    public static Block withFields(Block rows, Block[] fields)
    {
        return RowBlock.fromNotNullSuppressedFieldBlocks(rows.getPositionCount(), present(rows).validity(), fields);
    }

    /// A field that has one value wherever its row is not null.
    public static Block constantField(Block rows, Block value)
    {
        if (!rows.mayHaveNull() || value.isNull(0)) {
            return RunLengthEncodedBlock.create(value, rows.getPositionCount());
        }
        int[] ids = new int[rows.getPositionCount()];
        Arrays.setAll(ids, position -> rows.isNull(position) ? 1 : 0);
        return DictionaryBlock.create(ids.length, value.copyWithAppendedNull(), ids);
    }

    /// The positions that are not null.
    public static Mask present(Block block)
    {
        int count = block.getPositionCount();
        if (!block.mayHaveNull()) {
            return Mask.all(count);
        }
        long[] words = Mask.newWords(count);
        for (int position = 0; position < count; position++) {
            words[position >>> 6] |= (block.isNull(position) ? 0L : 1L) << position;
        }
        return Mask.of(words, count);
    }

    private static int[] offsets(Block block, IntUnaryOperator offset)
    {
        int[] offsets = new int[block.getPositionCount() + 1];
        Arrays.setAll(offsets, offset);
        return offsets;
    }
}
