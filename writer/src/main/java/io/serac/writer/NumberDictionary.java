package io.serac.writer;

import java.util.Arrays;

import static io.airlift.slice.SizeOf.sizeOf;

/// Gives numbers ids in the order in which they first appear.
final class NumberDictionary
{
    /// Open addressing; a slot holds an id plus one, or zero when free.
    private int[] slots = new int[16];
    private long[] values = new long[4];
    private int size;

    /// Sets `ids[i]` to the id of `source[i]` over a range.
    void encode(long[] source, int[] ids, int from, int to)
    {
        for (int i = from; i < to; i++) {
            long value = source[i];
            int slot = slotOf(value);
            int id = slots[slot] - 1;
            ids[i] = id >= 0 ? id : insert(slot, value);
        }
    }

    long[] values()
    {
        return values;
    }

    int size()
    {
        return size;
    }

    /// Keeps the first `finalSize` values and frees the rest, after which nothing can be encoded.
    void seal(int finalSize)
    {
        size = finalSize;
        values = Arrays.copyOf(values, finalSize);
        slots = new int[0];
    }

    long retainedBytes()
    {
        return sizeOf(slots) + sizeOf(values);
    }

    private int slotOf(long value)
    {
        int mask = slots.length - 1;
        int slot = (int) ((value * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(mask));
        while (slots[slot] != 0 && values[slots[slot] - 1] != value) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private int insert(int slot, long value)
    {
        values[size++] = value;
        slots[slot] = size;
        if (size == values.length) {
            // A sparse table makes collisions, and so mispredicted branches, rare
            values = Arrays.copyOf(values, size * (size < 4096 ? 4 : 2));
            slots = new int[values.length * 4];
            for (int id = 0; id < size; id++) {
                slots[slotOf(values[id])] = id + 1;
            }
        }
        return size - 1;
    }
}
