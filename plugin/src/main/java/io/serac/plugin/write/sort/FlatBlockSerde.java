package io.serac.plugin.write.sort;

import io.airlift.slice.SliceInput;
import io.airlift.slice.SliceOutput;
import io.trino.spi.block.ArrayBlockEncoding;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockEncoding;
import io.trino.spi.block.BlockEncodingSerde;
import io.trino.spi.block.ByteArrayBlockEncoding;
import io.trino.spi.block.DictionaryBlockEncoding;
import io.trino.spi.block.Fixed12BlockEncoding;
import io.trino.spi.block.Int128ArrayBlockEncoding;
import io.trino.spi.block.IntArrayBlockEncoding;
import io.trino.spi.block.LongArrayBlockEncoding;
import io.trino.spi.block.MapBlockEncoding;
import io.trino.spi.block.RowBlockEncoding;
import io.trino.spi.block.RunLengthBlockEncoding;
import io.trino.spi.block.VariableWidthBlockEncoding;
import io.trino.spi.block.VariantBlockEncoding;
import io.trino.spi.type.Type;

import java.util.ArrayList;
import java.util.List;

/// Trino's own block encodings, which the engine does not lend to connectors as a whole. Only the instance that wrote a block can read it.
final class FlatBlockSerde
        implements BlockEncodingSerde
{
    private static final List<BlockEncoding> ENCODINGS = List.of(
            new LongArrayBlockEncoding(false, false),
            new IntArrayBlockEncoding(false, false),
            new ByteArrayBlockEncoding(false, false),
            new VariableWidthBlockEncoding(),
            new Fixed12BlockEncoding(),
            new Int128ArrayBlockEncoding(),
            new RowBlockEncoding(),
            new ArrayBlockEncoding(),
            new MapBlockEncoding(),
            new VariantBlockEncoding(),
            new RunLengthBlockEncoding(),
            new DictionaryBlockEncoding());
    private static final List<Class<?>> BLOCK_CLASSES = ENCODINGS.stream().<Class<?>>map(BlockEncoding::getBlockClass).toList();

    private final List<Type> types = new ArrayList<>();

    @Override
    public void writeBlock(SliceOutput output, Block block)
    {
        int encoding = BLOCK_CLASSES.indexOf(block.getClass());
        output.writeByte(encoding);
        ENCODINGS.get(encoding).writeBlock(this, output, block);
    }

    @Override
    public Block readBlock(SliceInput input)
    {
        return ENCODINGS.get(input.readByte()).readBlock(this, input);
    }

    @Override
    public void writeType(SliceOutput output, Type type)
    {
        if (!types.contains(type)) {
            types.add(type);
        }
        output.writeInt(types.indexOf(type));
    }

    @Override
    public Type readType(SliceInput input)
    {
        return types.get(input.readInt());
    }
}
