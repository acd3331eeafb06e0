package io.serac.plugin.write.sort;

import com.google.common.primitives.Ints;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.VariableWidthBlockBuilder;
import io.trino.spi.type.FixedWidthType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;

import java.util.ArrayList;
import java.util.List;

/// Collects pages, and joins them into one without dictionary or run-length blocks.
final class RowBuffer
{
    private final List<Type> types;
    private final List<List<Block>> columns;
    private int rowCount;
    private long retainedBytes;

    RowBuffer(List<Type> types)
    {
        this.types = types;
        columns = types.stream().<List<Block>>map(_ -> new ArrayList<>()).toList();
    }

    void add(Page page)
    {
        for (int channel = 0; channel < columns.size(); channel++) {
            Block block = page.getBlock(channel);
            // A view would keep all of what it is a view of
            if (block.getRetainedSizeInBytes() > 2 * block.getSizeInBytes()) {
                block = block.copyRegion(0, block.getPositionCount());
            }
            columns.get(channel).add(block);
            retainedBytes += Math.max(block.getRetainedSizeInBytes(), block.getSizeInBytes());
        }
        rowCount += page.getPositionCount();
    }

    boolean isEmpty()
    {
        return rowCount == 0;
    }

    /// Includes what sorting the rows will take.
    long retainedBytes()
    {
        return retainedBytes + (long) rowCount * KeySort.BYTES_PER_ROW;
    }

    /// Empties the buffer, a column at a time, so that only one column is ever held twice.
    Page take()
    {
        Block[] blocks = new Block[columns.size()];
        for (int channel = 0; channel < blocks.length; channel++) {
            List<Block> parts = columns.get(channel);
            BlockBuilder joined = switch (types.get(channel)) {
                case FixedWidthType fixed -> fixed.createFixedSizeBlockBuilder(rowCount);
                case VarcharType _, VarbinaryType _ -> new VariableWidthBlockBuilder(null, rowCount, Ints.saturatedCast(parts.stream().mapToLong(Block::getSizeInBytes).sum()));
                case Type nested -> nested.createBlockBuilder(null, rowCount);
            };
            parts.forEach(part -> joined.appendBlockRange(part, 0, part.getPositionCount()));
            parts.clear();
            blocks[channel] = joined.buildValueBlock();
        }
        Page page = new Page(rowCount, blocks);
        rowCount = 0;
        retainedBytes = 0;
        return page;
    }
}
