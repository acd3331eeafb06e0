package io.serac.reader.match;

import io.airlift.slice.Slice;
import io.serac.format.SplitBlockBloomFilter;
import io.serac.reader.decode.BinaryValues;
import io.serac.reader.decode.Bytes;
import io.serac.reader.decode.Mask;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.predicate.Range;
import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.List;

/// Ranges of strings, in the order of their unsigned bytes. The first eight bytes, taken as a number, settle most comparisons.
final class BytesRanges
        implements BytesMatcher
{
    private static final int MIN_HASHED_VALUES = 8;

    private final int base;
    private final byte[][] boundaries;
    private final long[] heads;
    private final boolean[] exceed;
    // For a list of many values, most of which a search would only rule out
    private final @Nullable SplitBlockBloomFilter hashes;

    BytesRanges(List<Range> ranges)
    {
        Boundaries points = Boundaries.of(ranges);
        base = points.base();
        exceed = points.exceed();
        boundaries = points.values().stream().map(value -> ((Slice) value).getBytes()).toArray(byte[][]::new);
        heads = Arrays.stream(boundaries).mapToLong(bytes -> head(Arrays.copyOf(bytes, Long.BYTES), 0, bytes.length)).toArray();
        if (ranges.size() >= MIN_HASHED_VALUES && ranges.stream().allMatch(Range::isSingleValue)) {
            hashes = SplitBlockBloomFilter.create(ranges.size(), 0.01, 16 * 1024 * 1024);
            for (byte[] bytes : boundaries) {
                hashes.insert(SplitBlockBloomFilter.hashBytes(bytes, 0, bytes.length));
            }
        }
        else {
            hashes = null;
        }
    }

    /// Orders, as a signed number, as the string's first eight bytes do.
    private static long head(byte[] bytes, int offset, int length)
    {
        long kept = length >= Long.BYTES ? -1 : (1L << length * Byte.SIZE) - 1;
        return Long.reverseBytes(Bytes.getLong(bytes, offset) & kept) ^ Long.MIN_VALUE;
    }

    @Override
    public Mask match(BinaryValues values, int first, Mask selected)
    {
        int length = selected.length();
        byte[] bytes = values.bytes();
        int[] starts = values.starts(first + selected.end());
        int gap = values.gap();
        long lowest = base == 1 ? Long.MIN_VALUE : heads[0];
        long span = ((base + heads.length) % 2 == 1 ? Long.MAX_VALUE : heads[heads.length - 1]) - lowest;

        long[] selection = selected.words();
        long[] words = Mask.newWords(length);
        for (int index = 0; index < Mask.wordCount(length); index++) {
            long matches = 0;
            for (long word = selection[index]; word != 0; word &= word - 1) {
                int value = first + index * Long.SIZE + Long.numberOfTrailingZeros(word);
                int start = starts[value];
                int size = starts[value + 1] - start - gap;
                long head = head(bytes, start, size);
                if (Long.compareUnsigned(head - lowest, span) <= 0 && (hashes == null || hashes.mightContain(SplitBlockBloomFilter.hashBytes(bytes, start, size)))) {
                    matches |= word & -word & -(rank(head, bytes, start, size) & 1);
                }
            }
            words[index] = matches;
        }
        return Mask.of(words, length);
    }

    @Override
    public Verdict judge(ValueBlock bounds, int position)
    {
        return Verdict.ofRanks(rank((VariableWidthBlock) bounds, position), rank((VariableWidthBlock) bounds, position + 1));
    }

    private int rank(VariableWidthBlock block, int position)
    {
        byte[] bytes = block.getRawSlice().byteArray();
        int start = block.getRawSliceOffset(position);
        int size = block.getSliceLength(position);
        return rank(head(bytes, start, size), bytes, start, size);
    }

    private int rank(long head, byte[] bytes, int start, int size)
    {
        int low = 0;
        int high = heads.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            boolean passed = head > heads[middle];
            if (head == heads[middle]) {
                int order = Arrays.compareUnsigned(bytes, start, start + size, boundaries[middle], 0, boundaries[middle].length);
                passed = order > 0 || (order == 0 && !exceed[middle]);
            }
            low = passed ? middle + 1 : low;
            high = passed ? high : middle;
        }
        return base + low;
    }
}
