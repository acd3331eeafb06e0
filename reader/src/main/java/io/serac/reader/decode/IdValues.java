package io.serac.reader.decode;

import java.util.Arrays;

import static io.serac.reader.io.DataException.checkData;

/// Dictionary ids in the hybrid of runs and bit-packed groups. Booleans are ids too, of one bit.
///
/// Runs are decoded where they are asked for. Going back to where the last read began is cheap, and going further starts over.
public final class IdValues
        implements PageValues
{
    private final ByteCursor in;
    private final int width;
    private final Checkpoint origin;
    private Checkpoint checkpoint;

    // The current run. It repeats `runData` or, if packed, starts at that offset.
    private int runStart;
    private int runEnd;
    private boolean packed;
    private int runData;

    private record Checkpoint(int position, int runStart, int runEnd, boolean packed, int runData) {}

    private IdValues(ByteCursor in, int width, Checkpoint origin)
    {
        this.in = in;
        this.width = width;
        this.origin = origin;
        this.checkpoint = origin;
        restore(origin);
    }

    static IdValues hybrid(ByteCursor in, int width)
    {
        checkData(width <= Integer.SIZE, "a page's dictionary ids are wider than 32 bits");
        return new IdValues(in, width, new Checkpoint(in.position, 0, 0, false, 0));
    }

    /// Single bits, without the header of a run.
    static IdValues packed(ByteCursor in, int count)
    {
        int offset = in.take(Math.ceilDiv(count, Byte.SIZE));
        return new IdValues(in, 1, new Checkpoint(in.end, 0, count, true, offset));
    }

    /// The one id of some values if they lie in a single run, or else -1.
    public int repeatedId(int first, int count)
    {
        begin(first);
        return !packed && count <= runEnd - first ? runData : -1;
    }

    /// Ids are not checked against the dictionary's size.
    public void read(int first, Mask selected, int[] output, int outputOffset, Scratch scratch)
    {
        begin(first);
        if (selected.isAll()) {
            readRange(first, first + selected.length(), output, outputOffset);
        }
        else if (selected.isSparse()) {
            readScattered(first, selected, output, outputOffset);
        }
        else {
            int[] all = scratch.ints(selected.length());
            readRange(first, first + selected.length(), all, 0);
            keep(all, selected, output, outputOffset);
        }
    }

    private void readRange(int from, int to, int[] output, int outputOffset)
    {
        int shift = outputOffset - from;
        for (int index = from; index < to; ) {
            advanceTo(index);
            int end = Math.min(runEnd, to);
            if (packed) {
                BitUnpacker.unpack(in.bytes, runData, width, index - runStart, end - runStart, output, index + shift);
            }
            else {
                Arrays.fill(output, index + shift, end + shift, runData);
            }
            index = end;
        }
    }

    private void readScattered(int first, Mask selected, int[] output, int outputOffset)
    {
        long[] words = selected.words();
        int next = outputOffset;
        for (int index = 0; index < Mask.wordCount(selected.length()); index++) {
            for (long word = words[index]; word != 0; word &= word - 1) {
                int value = first + index * Long.SIZE + Long.numberOfTrailingZeros(word);
                advanceTo(value);
                output[next++] = packed ? BitUnpacker.get(in.bytes, runData, width, value - runStart) : runData;
            }
        }
    }

    private static void keep(int[] values, Mask selected, int[] output, int outputOffset)
    {
        int next = outputOffset;
        if (selected.isDense()) {
            for (int from = selected.next(0, true); from < selected.length(); ) {
                int to = selected.next(from, false);
                System.arraycopy(values, from, output, next, to - from);
                next += to - from;
                from = selected.next(to, true);
            }
            return;
        }
        long[] words = selected.words();
        for (int index = 0; index < Mask.wordCount(selected.length()); index++) {
            for (long word = words[index]; word != 0; word &= word - 1) {
                output[next++] = values[index * Long.SIZE + Long.numberOfTrailingZeros(word)];
            }
        }
    }

    private void begin(int index)
    {
        if (index < runStart) {
            restore(index >= checkpoint.runStart() ? checkpoint : origin);
        }
        advanceTo(index);
        checkpoint = new Checkpoint(in.position, runStart, runEnd, packed, runData);
    }

    private void restore(Checkpoint saved)
    {
        in.position = saved.position();
        runStart = saved.runStart();
        runEnd = saved.runEnd();
        packed = saved.packed();
        runData = saved.runData();
    }

    private void advanceTo(int index)
    {
        while (index >= runEnd) {
            nextRun();
        }
    }

    private void nextRun()
    {
        long header = in.readVarint();
        checkData(header >>> Integer.SIZE == 0, "a run of dictionary ids is too long");
        long length = header >>> 1;
        packed = (header & 1) != 0;
        if (packed) {
            long size = length * width;
            length *= Byte.SIZE;
            if (size > in.remaining()) {
                // Some writers cut the last group short
                size = in.remaining();
                length = size * Byte.SIZE / width;
            }
            runData = in.take(size);
        }
        else {
            int size = (width + 7) >>> 3;
            runData = (int) (Bytes.getInt(in.bytes, in.take(size)) & ((1L << size * Byte.SIZE) - 1));
        }
        runStart = runEnd;
        runEnd = (int) Math.min(runEnd + length, Integer.MAX_VALUE);
    }

    @Override
    public long retainedBytes()
    {
        return 0;
    }
}
