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
        if (selected.isDense()) {
            copyRuns(start, selected, INT, output, outputOffset);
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
        if (selected.isDense()) {
            copyRuns(start, selected, LONG, output, outputOffset);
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

    private void copyRuns(int start, Mask selected, ValueLayout layout, Object output, int outputOffset)
    {
        MemorySegment page = MemorySegment.ofArray(bytes);
        int next = outputOffset;
        for (int from = selected.next(0, true); from < selected.length(); ) {
            int to = selected.next(from, false);
            MemorySegment.copy(page, layout, start + (long) from * width, output, next, to - from);
            next += to - from;
            from = selected.next(to, true);
        }
    }

    @Override
    public long retainedBytes()
    {
        return 0;
    }
}
