package io.serac.reader.decode;

import io.trino.spi.block.VariableWidthBlock;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.SizeOf.sizeOf;
import static io.serac.reader.io.DataException.checkData;

/// Byte strings in place. Value `i` runs from `starts[i]` up to `starts[i + 1] - gap`.
public final class BinaryValues
        implements PageValues
{
    private static final int SHORT_VALUE = 4 * Long.BYTES;

    private final byte[] bytes;
    private final int[] starts;
    // The plain encoding has each value's length between it and the value before
    private final int gap;
    private final int end;
    // Plain values are located only as far as they are needed
    private int located;

    private BinaryValues(byte[] bytes, int[] starts, int gap, int end, int located)
    {
        this.bytes = bytes;
        this.starts = starts;
        this.gap = gap;
        this.end = end;
        this.located = located;
    }

    /// A view of a block that the reader built, whose array is therefore padded.
    public static BinaryValues of(VariableWidthBlock block)
    {
        checkArgument(block.getRawArrayBase() == 0 && block.getRawSlice().byteArrayOffset() == 0, "block is a region");
        return new BinaryValues(block.getRawSlice().byteArray(), block.getRawOffsets(), 0, 0, block.getPositionCount());
    }

    static BinaryValues plain(ByteCursor in, int count)
    {
        checkData(count <= in.remaining() / Integer.BYTES, "a page ends too early");
        int[] starts = new int[count + 1];
        starts[0] = in.position + Integer.BYTES;
        return new BinaryValues(in.bytes, starts, Integer.BYTES, in.end, 0);
    }

    static BinaryValues fixed(byte[] bytes, int offset, int count, int width)
    {
        int[] starts = new int[count + 1];
        for (int index = 0; index <= count; index++) {
            starts[index] = offset + index * width;
        }
        return new BinaryValues(bytes, starts, 0, 0, count);
    }

    static BinaryValues deltaLength(ByteCursor in, int count)
    {
        int[] starts = DeltaDecoder.toInts(in, count);
        long position = in.position;
        int signs = 0;
        for (int index = 0; index < count; index++) {
            int length = starts[index];
            signs |= length;
            starts[index] = (int) position;
            position += length;
        }
        checkData(signs >= 0 && position <= in.end, "a value is longer than its page");
        starts[count] = (int) position;
        return new BinaryValues(in.bytes, starts, 0, 0, count);
    }

    /// Each value is a prefix of the one before, and a suffix of its own.
    static BinaryValues deltaPrefix(ByteCursor in, int count)
    {
        int[] prefixes = DeltaDecoder.toInts(in, count);
        int[] suffixes = deltaLength(in, count).starts;
        long size = 0;
        long length = 0;
        for (int index = 0; index < count; index++) {
            checkData(prefixes[index] >= 0 && prefixes[index] <= length, "a value's prefix is longer than the value before");
            length = (long) prefixes[index] + suffixes[index + 1] - suffixes[index];
            size += length;
        }
        byte[] bytes = Bytes.allocate(size);
        int[] starts = new int[count + 1];
        for (int index = 0; index < count; index++) {
            int suffixStart = starts[index] + prefixes[index];
            int suffixLength = suffixes[index + 1] - suffixes[index];
            System.arraycopy(bytes, starts[Math.max(index - 1, 0)], bytes, starts[index], prefixes[index]);
            System.arraycopy(in.bytes, suffixes[index], bytes, suffixStart, suffixLength);
            starts[index + 1] = suffixStart + suffixLength;
        }
        return new BinaryValues(bytes, starts, 0, 0, count);
    }

    /// @param width zero for any
    BinaryValues checkWidth(int width)
    {
        for (int index = 0; width > 0 && index < located; index++) {
            checkData(starts[index + 1] - starts[index] == width, "a value does not have the column's fixed length");
        }
        return this;
    }

    public byte[] bytes()
    {
        return bytes;
    }

    public int gap()
    {
        return gap;
    }

    /// Valid for the first `count` values. Not to be changed.
    public int[] starts(int count)
    {
        if (count > located) {
            locate(count);
        }
        return starts;
    }

    private void locate(int count)
    {
        locateEqualLengths(count);
        int position = starts[located];
        for (int index = located; index < count; index++) {
            int length = Bytes.getInt(bytes, position - Integer.BYTES);
            checkData(length >= 0 && length <= end - position, "a value is longer than its page");
            position += length + Integer.BYTES;
            starts[index + 1] = position;
        }
        located = count;
    }

    /// While lengths repeat, as those of keys and codes do, no load has to wait for the one before.
    private void locateEqualLengths(int count)
    {
        int position = starts[located];
        int length = Bytes.getInt(bytes, position - Integer.BYTES);
        if (length < 0 || length > end - position) {
            return;
        }
        int step = length + Integer.BYTES;
        int limit = Math.min(count, located + (end - position + Integer.BYTES) / step);
        int index = located;
        while (index < limit && Bytes.getInt(bytes, position - Integer.BYTES) == length) {
            position += step;
            index++;
            starts[index] = position;
        }
        located = index;
    }

    /// The total length of some values.
    public int size(int first, Mask selected)
    {
        int[] offsets = starts(first + selected.end());
        if (selected.isAll()) {
            return offsets[first + selected.length()] - offsets[first] - gap * selected.length();
        }
        long[] words = selected.words();
        int size = 0;
        for (int index = 0; index < Mask.wordCount(selected.length()); index++) {
            for (long word = words[index]; word != 0; word &= word - 1) {
                int value = first + index * Long.SIZE + Long.numberOfTrailingZeros(word);
                size += offsets[value + 1] - offsets[value] - gap;
            }
        }
        return size;
    }

    /// Appends some values to the padded output, which holds `outputCount` values so far.
    public void read(int first, Mask selected, byte[] output, int[] outputOffsets, int outputCount)
    {
        int length = selected.length();
        int[] offsets = starts(first + selected.end());
        int position = outputOffsets[outputCount];
        if (selected.isAll() && gap == 0) {
            System.arraycopy(bytes, offsets[first], output, position, offsets[first + length] - offsets[first]);
            int shift = position - offsets[first];
            for (int index = 1; index <= length; index++) {
                outputOffsets[outputCount + index] = offsets[first + index] + shift;
            }
            return;
        }
        long[] words = selected.words();
        int next = outputCount;
        for (int index = 0; index < Mask.wordCount(length); index++) {
            for (long word = words[index]; word != 0; word &= word - 1) {
                int value = first + index * Long.SIZE + Long.numberOfTrailingZeros(word);
                int size = offsets[value + 1] - offsets[value] - gap;
                copy(bytes, offsets[value], output, position, size);
                position += size;
                next++;
                outputOffsets[next] = position;
            }
        }
    }

    /// A short value takes a fixed number of loads and stores, whose excess the next value overwrites.
    private static void copy(byte[] source, int from, byte[] target, int to, int size)
    {
        if (size <= SHORT_VALUE) {
            for (int offset = 0; offset < SHORT_VALUE; offset += Long.BYTES) {
                Bytes.setLong(target, to + offset, Bytes.getLong(source, from + offset));
            }
        }
        else {
            System.arraycopy(source, from, target, to, size);
        }
    }

    @Override
    public long retainedBytes()
    {
        return sizeOf(starts);
    }
}
