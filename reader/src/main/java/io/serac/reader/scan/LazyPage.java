package io.serac.reader.scan;

import io.serac.reader.decode.Mask;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.SourcePage;
import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.ObjLongConsumer;

import static com.google.common.base.Preconditions.checkState;
import static io.airlift.slice.SizeOf.sizeOf;

/// Decodes each column when it is first asked for, for the rows that are still selected then.
public final class LazyPage
        implements SourcePage
{
    public interface Decoder
    {
        Block decode(int channel, Mask rows);
    }

    private final Decoder decoder;
    private final @Nullable Block[] blocks;
    private Mask rows;
    private int positionCount;
    private boolean expired;

    public LazyPage(int channelCount, Mask rows, Decoder decoder)
    {
        this.decoder = decoder;
        this.blocks = new Block[channelCount];
        this.rows = rows;
        this.positionCount = rows.count();
    }

    /// The reader has moved on, so only the blocks decoded so far remain.
    public void expire()
    {
        expired = true;
    }

    @Override
    public int getPositionCount()
    {
        return positionCount;
    }

    @Override
    public long getSizeInBytes()
    {
        long size = 0;
        for (Block block : blocks) {
            size += block == null ? 0 : block.getSizeInBytes();
        }
        return size;
    }

    @Override
    public long getRetainedSizeInBytes()
    {
        long size = sizeOf(blocks);
        for (Block block : blocks) {
            size += block == null ? 0 : block.getRetainedSizeInBytes();
        }
        return size;
    }

    @Override
    public void retainedBytesForEachPart(ObjLongConsumer<Object> consumer)
    {
        for (Block block : blocks) {
            if (block != null) {
                block.retainedBytesForEachPart(consumer);
            }
        }
    }

    @Override
    public int getChannelCount()
    {
        return blocks.length;
    }

    @Override
    public Block getBlock(int channel)
    {
        Block block = blocks[channel];
        if (block == null) {
            checkState(!expired, "page is used after its reader moved on");
            block = decoder.decode(channel, rows);
            blocks[channel] = block;
        }
        return block;
    }

    @Override
    public Page getPage()
    {
        Block[] loaded = new Block[blocks.length];
        Arrays.setAll(loaded, this::getBlock);
        return new Page(positionCount, loaded);
    }

    @Override
    public void selectPositions(int[] positions, int offset, int size)
    {
        long[] words = Mask.newWords(positionCount);
        boolean ascending = true;
        for (int index = offset; index < offset + size; index++) {
            int position = Objects.checkIndex(positions[index], positionCount);
            words[position >>> 6] |= 1L << position;
            ascending &= index == offset || position > positions[index - 1];
        }
        if (!ascending) {
            // A mask can neither reorder nor repeat rows
            getPage();
        }
        else if (size == positionCount) {
            return;
        }
        else if (positionCount == rows.count()) {
            rows = Mask.of(words, positionCount).expand(rows);
        }
        for (int channel = 0; channel < blocks.length; channel++) {
            Block block = blocks[channel];
            blocks[channel] = block == null ? null : block.copyPositions(positions, offset, size);
        }
        positionCount = size;
    }
}
