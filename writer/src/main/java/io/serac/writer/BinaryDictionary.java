package io.serac.writer;

import java.util.Arrays;

import static io.airlift.slice.SizeOf.sizeOf;

/// Gives binary values ids in the order in which they first appear.
final class BinaryDictionary
{
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
    private static final int MAX_INLINE_LENGTH = 7;

    private final int lengthBytes;
    /// The values in plain encoding, which is the dictionary page.
    private final ByteSink plain = new ByteSink();
    /// Open addressing; a slot holds an id plus one, or zero when free.
    private int[] slots = new int[64];
    /// A short value's bytes and length, so that one comparison settles equality; for others, a hash made negative.
    private long[] keys = new long[4];
    private int[] starts = new int[5];
    private int size;

    /// @param lengthBytes the size of the length that precedes each value in plain encoding
    BinaryDictionary(int lengthBytes)
    {
        this.lengthBytes = lengthBytes;
    }

    int idOf(byte[] bytes, int offset, int length)
    {
        long key = length <= MAX_INLINE_LENGTH ? inlineKey(bytes, offset, length) : hashKey(bytes, offset, length);
        int mask = slots.length - 1;
        for (int slot = firstSlot(key); ; slot = (slot + 1) & mask) {
            int id = slots[slot] - 1;
            if (id < 0) {
                return insert(slot, key, bytes, offset, length);
            }
            if (keys[id] == key && (key >= 0 || Arrays.equals(plain.array(), offset(id), starts[id + 1], bytes, offset, offset + length))) {
                return id;
            }
        }
    }

    ByteSink plain()
    {
        return plain;
    }

    int offset(int id)
    {
        return starts[id] + lengthBytes;
    }

    int length(int id)
    {
        return starts[id + 1] - offset(id);
    }

    int size()
    {
        return size;
    }

    /// Keeps only the plain encoding of the first `finalSize` values, after which nothing can be looked up.
    void seal(int finalSize)
    {
        size = finalSize;
        plain.truncate(starts[finalSize]);
        slots = new int[0];
        keys = new long[0];
        starts = slots;
    }

    long retainedBytes()
    {
        return plain.retainedBytes() + sizeOf(slots) + sizeOf(keys) + sizeOf(starts);
    }

    private int firstSlot(long key)
    {
        return (int) ((key * MULTIPLIER) >>> Long.numberOfLeadingZeros(slots.length - 1));
    }

    private int insert(int slot, long key, byte[] bytes, int offset, int length)
    {
        if (lengthBytes > 0) {
            plain.writeInt(length);
        }
        plain.write(bytes, offset, length);
        keys[size++] = key;
        starts[size] = plain.size();
        slots[slot] = size;
        if (size == keys.length) {
            grow();
        }
        return size - 1;
    }

    private void grow()
    {
        keys = Arrays.copyOf(keys, size * 2);
        starts = Arrays.copyOf(starts, keys.length + 1);
        // A sparse table makes collisions, and so mispredicted branches, rare
        slots = new int[keys.length * (size < 256 ? 16 : 4)];
        for (int id = 0; id < size; id++) {
            int slot = firstSlot(keys[id]);
            while (slots[slot] != 0) {
                slot = (slot + 1) & (slots.length - 1);
            }
            slots[slot] = id + 1;
        }
    }

    private static long inlineKey(byte[] bytes, int offset, int length)
    {
        long word = 0;
        if (offset + Long.BYTES <= bytes.length) {
            word = (long) ByteSink.LONG.get(bytes, offset) & ((1L << (length * Byte.SIZE)) - 1);
        }
        else {
            for (int i = 0; i < length; i++) {
                word |= (bytes[offset + i] & 0xFFL) << (i * Byte.SIZE);
            }
        }
        return word | (long) length << (MAX_INLINE_LENGTH * Byte.SIZE);
    }

    private static long hashKey(byte[] bytes, int offset, int length)
    {
        long hash = length;
        int lastWord = offset + length - Long.BYTES;
        for (int word = offset; word < lastWord; word += Long.BYTES) {
            hash = mix(hash ^ (long) ByteSink.LONG.get(bytes, word));
        }
        return mix(hash ^ (long) ByteSink.LONG.get(bytes, lastWord)) | Long.MIN_VALUE;
    }

    private static long mix(long value)
    {
        return (value * MULTIPLIER) ^ Math.multiplyHigh(value, MULTIPLIER);
    }
}
