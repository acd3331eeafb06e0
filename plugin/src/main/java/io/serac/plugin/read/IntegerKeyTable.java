package io.serac.plugin.read;

import io.airlift.slice.XxHash64;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.type.Type;

import java.util.Arrays;

import static io.airlift.slice.SizeOf.sizeOf;
import static io.serac.planner.manifest.Longs.ABSENT;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;
import static java.lang.Math.multiplyExact;

/// Keys of one integer column, by far the commonest kind. Keys that lie close together are looked up by their offset, the others by hash.
final class IntegerKeyTable
        implements KeyTable
{
    // An offset takes 4 bytes and a hashed key up to 48, so this many offsets a key cost no more
    private static final int MAX_OFFSETS_PER_KEY = 12;

    private final Type type;
    private int nullAge = ABSENT;
    private long min = Long.MAX_VALUE;
    private long max = Long.MIN_VALUE;
    private int size;
    /// Empty when `ages` is indexed by offset from `min`.
    private long[] keys = new long[1024];
    private int[] ages = absent(1024);

    IntegerKeyTable(Type type)
    {
        this.type = type;
    }

    static boolean supports(Type type)
    {
        return type.equals(BIGINT) || type.equals(INTEGER);
    }

    @Override
    public void addAbsent(Page page, int age)
    {
        Block block = page.getBlock(0);
        for (int row = 0; row < block.getPositionCount(); row++) {
            if (block.isNull(row)) {
                nullAge = Math.min(nullAge, age);
                continue;
            }
            long key = type.getLong(block, row);
            int slot = slot(key);
            if (ages[slot] == ABSENT) {
                keys[slot] = key;
                ages[slot] = age;
                min = Math.min(min, key);
                max = Math.max(max, key);
                if (++size > keys.length / 2) {
                    rebuild(new long[multiplyExact(keys.length, 2)], keys.length * 2);
                }
            }
        }
    }

    @Override
    public void seal(MemoryContext memory)
    {
        long span = max - min;
        if (size > 0 && span >= 0 && span < Math.min((long) size * MAX_OFFSETS_PER_KEY, 1 << 30)) {
            memory.setBytes(retainedBytes() + span * Integer.BYTES);
            rebuild(new long[0], (int) span + 1);
        }
    }

    @Override
    public int[] ages(Page page)
    {
        Block block = page.getBlock(0);
        int[] found = new int[block.getPositionCount()];
        if (block instanceof LongArrayBlock longs && !longs.mayHaveNull()) {
            for (int row = 0; row < found.length; row++) {
                found[row] = age(longs.getLong(row));
            }
            return found;
        }
        for (int row = 0; row < found.length; row++) {
            found[row] = block.isNull(row) ? nullAge : age(type.getLong(block, row));
        }
        return found;
    }

    @Override
    public long retainedBytes()
    {
        return sizeOf(keys) + sizeOf(ages);
    }

    @Override
    public long peakBytes(int moreKeys)
    {
        // The arrays double, and the old ones live until they have been copied
        return retainedBytes() * (size + moreKeys > keys.length / 2 ? 3 : 1);
    }

    private int age(long key)
    {
        return key < min || key > max ? ABSENT : ages[slot(key)];
    }

    private int slot(long key)
    {
        if (keys.length == 0) {
            return (int) (key - min);
        }
        int mask = keys.length - 1;
        int slot = (int) XxHash64.hash(key) & mask;
        while (ages[slot] != ABSENT && keys[slot] != key) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private void rebuild(long[] newKeys, int slots)
    {
        long[] oldKeys = keys;
        int[] oldAges = ages;
        keys = newKeys;
        ages = absent(slots);
        for (int old = 0; old < oldKeys.length; old++) {
            if (oldAges[old] != ABSENT) {
                int slot = slot(oldKeys[old]);
                ages[slot] = oldAges[old];
                if (keys.length > 0) {
                    keys[slot] = oldKeys[old];
                }
            }
        }
    }

    private static int[] absent(int size)
    {
        int[] ages = new int[size];
        Arrays.fill(ages, ABSENT);
        return ages;
    }
}
