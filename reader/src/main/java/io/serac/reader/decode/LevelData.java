package io.serac.reader.decode;

import org.jspecify.annotations.Nullable;

import static io.serac.reader.io.DataException.checkData;

/// A page's definition or repetition levels. They are never decoded to numbers, only to masks of the entries that reach a level.
public final class LevelData
{
    private static final long LOW_BITS = 0x0101_0101_0101_0101L;
    private static final long HIGH_BITS = LOW_BITS << 7;

    private final ByteCursor data;
    private final boolean legacy;
    private final int width;
    private final int count;
    private final @Nullable Mask[] masks;

    /// @param legacy whether the encoding is `BIT_PACKED` rather than the hybrid of runs and packed groups
    public LevelData(ByteCursor data, boolean legacy, int maxLevel, int count)
    {
        this.data = data;
        this.legacy = legacy;
        this.width = width(maxLevel);
        this.count = count;
        this.masks = new Mask[maxLevel + 1];
    }

    public static int width(int maxLevel)
    {
        return Integer.SIZE - Integer.numberOfLeadingZeros(maxLevel);
    }

    public Mask atLeast(int level)
    {
        Mask mask = masks[level];
        if (mask == null) {
            mask = level == 0 || count == 0 ? Mask.all(count) : legacy ? decodeLegacy(level) : decodeHybrid(level);
            masks[level] = mask;
        }
        return mask;
    }

    private Mask decodeHybrid(int level)
    {
        ByteCursor first = data.copy();
        long firstHeader = first.readVarint();
        if ((firstHeader & 1) == 0 && firstHeader >>> 1 >= count && first.readByte() >= level) {
            return Mask.all(count);
        }

        ByteCursor in = data.copy();
        long[] words = Mask.newWords(count);
        for (int position = 0; position < count; ) {
            long header = in.readVarint();
            checkData(header >>> Integer.SIZE == 0, "a run of levels is too long");
            int length;
            if ((header & 1) == 0) {
                length = (int) Math.min(header >>> 1, count - position);
                if (in.readByte() >= level) {
                    setRange(words, position, length);
                }
            }
            else {
                length = (int) Math.min((header >>> 1) * Byte.SIZE, count - position);
                int offset = in.take(((long) length * width + 7) >>> 3);
                if (width == 1) {
                    copyBits(in.bytes, offset, words, position, length);
                }
                else {
                    compareGroups(in.bytes, offset, level, words, position, length);
                }
            }
            position += length;
        }
        return Mask.of(words, count);
    }

    private static void setRange(long[] words, int position, int length)
    {
        for (int done = 0; done < length; done += Long.SIZE) {
            Mask.put(words, position + done, lowBits(length - done));
        }
    }

    private static void copyBits(byte[] bytes, int offset, long[] words, int position, int length)
    {
        for (int done = 0; done < length; done += Long.SIZE) {
            Mask.put(words, position + done, Bytes.getLong(bytes, offset + (done >>> 3)) & lowBits(length - done));
        }
    }

    /// Spreads eight levels over eight bytes, where an addition carries into the top bit of each that reaches the level.
    private void compareGroups(byte[] bytes, int offset, int level, long[] words, int position, int length)
    {
        long lanes = LOW_BITS * ((1 << width) - 1);
        long addend = LOW_BITS * (0x80 - level);
        int next = offset;
        for (int done = 0; done < length; done += Long.SIZE) {
            long bits = 0;
            int size = Math.min(Long.SIZE, length - done);
            for (int shift = 0; shift < size; shift += Byte.SIZE) {
                bits |= Long.compress(Long.expand(Bytes.getLong(bytes, next), lanes) + addend, HIGH_BITS) << shift;
                next += width;
            }
            Mask.put(words, position + done, bits & lowBits(size));
        }
    }

    private static long lowBits(int count)
    {
        return -1L >>> -Math.min(count, Long.SIZE);
    }

    /// Values are packed from the highest bit down.
    private Mask decodeLegacy(int level)
    {
        long[] words = Mask.newWords(count);
        for (int index = 0; index < count; index++) {
            long bit = (long) index * width;
            long value = Long.reverseBytes(Bytes.getLong(data.bytes, data.position + (int) (bit >>> 3))) << (bit & 7) >>> -width;
            words[index >>> 6] |= (value >= level ? 1L : 0) << index;
        }
        return Mask.of(words, count);
    }
}
