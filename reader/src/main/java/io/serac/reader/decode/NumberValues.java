package io.serac.reader.decode;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

/// Plain numbers of 32 or 64 bits.
public record NumberValues(byte[] bytes, int offset, int width)
        implements PageValues
{
    private static final ValueLayout INT = ValueLayout.JAVA_INT_UNALIGNED.withOrder(LITTLE_ENDIAN);
    private static final ValueLayout LONG = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(LITTLE_ENDIAN);

    public void read(int first, Mask selected, int[] output, int outputOffset)
    {
        int start = offset + first * Integer.BYTES;
        if (selected.isAll()) {
            MemorySegment.copy(MemorySegment.ofArray(bytes), INT, start, output, outputOffset, selected.length());
            return;
        }
        long[] words = selected.words();
        int next = outputOffset;
        for (int index = 0; index < Mask.wordCount(selected.length()); index++) {
            int base = start + index * Long.SIZE * Integer.BYTES;
            for (long word = words[index]; word != 0; word &= word - 1) {
                output[next++] = Bytes.getInt(bytes, base + Long.numberOfTrailingZeros(word) * Integer.BYTES);
            }
        }
    }

    public void read(int first, Mask selected, long[] output, int outputOffset)
    {
        int start = offset + first * Long.BYTES;
        if (selected.isAll()) {
            MemorySegment.copy(MemorySegment.ofArray(bytes), LONG, start, output, outputOffset, selected.length());
            return;
        }
        long[] words = selected.words();
        int next = outputOffset;
        for (int index = 0; index < Mask.wordCount(selected.length()); index++) {
            int base = start + index * Long.SIZE * Long.BYTES;
            for (long word = words[index]; word != 0; word &= word - 1) {
                output[next++] = Bytes.getLong(bytes, base + Long.numberOfTrailingZeros(word) * Long.BYTES);
            }
        }
    }

    @Override
    public long retainedBytes()
    {
        return 0;
    }
}
