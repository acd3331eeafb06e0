package io.serac.writer;

import io.serac.format.SplitBlockBloomFilter;
import io.serac.writer.WriteOptions.BloomFilterOptions;
import org.jspecify.annotations.Nullable;

import java.util.Arrays;

import static io.airlift.slice.SizeOf.sizeOf;

/// Collects a column chunk's distinct hashes, so that its filter is no larger than they need. Once they are so many
/// that the filter would be near its limit anyway, it takes that size and their place.
final class BloomFilterBuilder
{
    private static final int MAX_SLOTS = 1 << 24;

    private final BloomFilterOptions options;
    /// Open addressing, with zero for a free slot.
    private long[] hashes = new long[8];
    private boolean hasZero;
    private int size;
    private @Nullable SplitBlockBloomFilter filter;

    BloomFilterBuilder(BloomFilterOptions options)
    {
        this.options = options;
    }

    /// @param fixedLength zero if each value is led by its length
    void addPlainValues(byte[] bytes, int from, int to, int fixedLength)
    {
        int offset = from;
        while (offset < to) {
            int length = fixedLength;
            if (fixedLength == 0) {
                length = (int) ByteSink.INT.get(bytes, offset);
                offset += Integer.BYTES;
            }
            add(SplitBlockBloomFilter.hashBytes(bytes, offset, length));
            offset += length;
        }
    }

    byte[] build()
    {
        return (filter == null ? toFilter(size) : filter).bitset().getBytes();
    }

    long retainedBytes()
    {
        return sizeOf(hashes) + (filter == null ? 0 : filter.bitset().length());
    }

    private void add(long hash)
    {
        if (filter != null) {
            filter.insert(hash);
            return;
        }
        hasZero |= hash == 0;
        if (hash == 0 || !insert(hashes, hash) || ++size < hashes.length / 4 * 3) {
            return;
        }
        if (hashes.length >= Math.min(options.maxBytes() / 2, MAX_SLOTS)) {
            filter = toFilter(Integer.MAX_VALUE);
            hashes = new long[0];
            return;
        }
        long[] grown = new long[hashes.length * 2];
        Arrays.stream(hashes).filter(known -> known != 0).forEach(known -> insert(grown, known));
        hashes = grown;
    }

    private SplitBlockBloomFilter toFilter(int distinctValues)
    {
        SplitBlockBloomFilter result = SplitBlockBloomFilter.create(distinctValues, options.falsePositiveProbability(), options.maxBytes());
        Arrays.stream(hashes).filter(hash -> hash != 0 || hasZero).forEach(result::insert);
        return result;
    }

    private static boolean insert(long[] table, long hash)
    {
        int slot = (int) hash & (table.length - 1);
        while (table[slot] != 0 && table[slot] != hash) {
            slot = (slot + 1) & (table.length - 1);
        }
        boolean added = table[slot] == 0;
        table[slot] = hash;
        return added;
    }
}
