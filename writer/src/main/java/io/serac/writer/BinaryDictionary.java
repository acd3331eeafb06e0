package io.serac.writer;

import java.util.Arrays;

import static io.airlift.slice.SizeOf.sizeOf;

/// Gives binary values ids in the order in which they first appear.
final class BinaryDictionary
{
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
    private static final int MAX_INLINE_LENGTH = 7;
    /// Up to this length, overlapping words from the start, middle and end cover a value with no loop to mispredict.
    private static final int MAX_THREE_WORD_LENGTH = 24;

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
            if (keys[id] == key && (key >= 0 || hasValue(id, bytes, offset, length))) {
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

    /// For a value too long to be its own key.
    private boolean hasValue(int id, byte[] bytes, int offset, int length)
    {
        byte[] stored = plain.array();
        int start = offset(id);
        if (length > MAX_THREE_WORD_LENGTH || length != length(id)) {
            return Arrays.equals(stored, start, starts[id + 1], bytes, offset, offset + length);
        }
        int last = length - Long.BYTES;
        return ((word(stored, start) ^ word(bytes, offset))
                | (word(stored, start + last / 2) ^ word(bytes, offset + last / 2))
                | (word(stored, start + last) ^ word(bytes, offset + last))) == 0;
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
        long key = 0;
        if (offset + Long.BYTES <= bytes.length) {
            key = word(bytes, offset) & ((1L << (length * Byte.SIZE)) - 1);
        }
        else {
            for (int i = 0; i < length; i++) {
                key |= (bytes[offset + i] & 0xFFL) << (i * Byte.SIZE);
            }
        }
        return key | (long) length << (MAX_INLINE_LENGTH * Byte.SIZE);
    }

    private static long hashKey(byte[] bytes, int offset, int length)
    {
        int last = length - Long.BYTES;
        long hash = mix(word(bytes, offset) + length) + word(bytes, offset + last / 2);
        if (length > MAX_THREE_WORD_LENGTH) {
            for (int index = Long.BYTES; index < last; index += Long.BYTES) {
                hash = mix(hash) + word(bytes, offset + index);
            }
        }
        return mix(mix(hash) + word(bytes, offset + last)) | Long.MIN_VALUE;
    }

    private static long word(byte[] bytes, int offset)
    {
        return (long) ByteSink.LONG.get(bytes, offset);
    }

    private static long mix(long value)
    {
        return (value * MULTIPLIER) ^ Math.multiplyHigh(value, MULTIPLIER);
    }
}
