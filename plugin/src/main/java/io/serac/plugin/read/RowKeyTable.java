package io.serac.plugin.read;

import com.google.common.primitives.Ints;
import io.trino.spi.BlocksHash;
import io.trino.spi.Page;
import io.trino.spi.block.Block;

import java.util.stream.IntStream;

import static io.airlift.slice.SizeOf.sizeOf;

/// Keys of any types, in the engine's own hash table.
final class RowKeyTable
        implements KeyTable
{
    private final BlocksHash hash;
    private int[] ages = new int[1024];
    private int size;

    RowKeyTable(BlocksHash hash)
    {
        this.hash = hash;
    }

    @Override
    public void addAbsent(Page keys, int age)
    {
        Block[] blocks = blocks(keys);
        for (int row = 0; row < keys.getPositionCount(); row++) {
            if (hash.putIfAbsent(blocks, row) == size) {
                ages = Ints.ensureCapacity(ages, size + 1, size / 2);
                ages[size++] = age;
            }
        }
    }

    @Override
    public int[] ages(Page keys)
    {
        Block[] blocks = blocks(keys);
        int[] found = new int[keys.getPositionCount()];
        for (int row = 0; row < found.length; row++) {
            int group = hash.getIfPresent(blocks, row);
            found[row] = group < 0 ? ABSENT : ages[group];
        }
        return found;
    }

    @Override
    public long retainedBytes()
    {
        return hash.getEstimatedSize() + sizeOf(ages);
    }

    private static Block[] blocks(Page page)
    {
        return IntStream.range(0, page.getChannelCount()).mapToObj(page::getBlock).toArray(Block[]::new);
    }
}
