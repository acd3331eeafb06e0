package io.serac.format;

import io.airlift.compress.v3.xxhash.XxHash64JavaHasher;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;

import static com.google.common.base.Preconditions.checkArgument;

/// Parquet's bloom filter: blocks of eight 32-bit words, with one bit in each word for a value.
///
/// Values are hashed in their plain encoding, at the column's physical type, and strings without their length.
/// Floating point values are hashed by their raw bits, so a search for zero must try both signs.
public final class SplitBlockBloomFilter
{
    public static final int BLOCK_BYTES = 32;

    private static final int[] SALTS = {0x47B6137B, 0x44974D91, 0x8824AD5B, 0xA2B7289D, 0x705495C7, 0x2DF1424B, 0x9EFC4947, 0x5C6BFB31};

    private final Slice bitset;

    /// Wraps the bitset, without copying it.
    public SplitBlockBloomFilter(Slice bitset)
    {
        checkArgument(bitset.length() > 0 && bitset.length() % BLOCK_BYTES == 0, "bloom filter of %s bytes is not made of whole blocks", bitset.length());
        this.bitset = bitset;
    }

    /// An empty filter whose size is a power of two, unless `maxBytes` caps it.
    public static SplitBlockBloomFilter create(long distinctValues, double falsePositiveRate, int maxBytes)
    {
        checkArgument(falsePositiveRate > 0 && falsePositiveRate < 1, "false positive rate must lie between 0 and 1");
        double bytes = -distinctValues / Math.log(1 - Math.pow(falsePositiveRate, 1.0 / SALTS.length));
        long powerOfTwo = Long.highestOneBit(Math.clamp((long) Math.ceil(bytes), BLOCK_BYTES, 1 << 30) * 2L - 1);
        int cap = Math.max(BLOCK_BYTES, maxBytes - maxBytes % BLOCK_BYTES);
        return new SplitBlockBloomFilter(Slices.allocate((int) Math.min(powerOfTwo, cap)));
    }

    public static long hashInt(int value)
    {
        return hashBytes(new byte[] {(byte) value, (byte) (value >> 8), (byte) (value >> 16), (byte) (value >> 24)}, 0, Integer.BYTES);
    }

    public static long hashLong(long value)
    {
        return XxHash64JavaHasher.hash(value, 0);
    }

    public static long hashBytes(byte[] bytes, int offset, int length)
    {
        return XxHash64JavaHasher.hash(bytes, offset, length, 0);
    }

    public void insert(long hash)
    {
        int block = blockOffset(hash, bitset.length());
        for (int word = 0; word < SALTS.length; word++) {
            int offset = block + word * Integer.BYTES;
            bitset.setInt(offset, bitset.getInt(offset) | bit(hash, word));
        }
    }

    public boolean mightContain(long hash)
    {
        int block = blockOffset(hash, bitset.length());
        for (int word = 0; word < SALTS.length; word++) {
            if ((bitset.getInt(block + word * Integer.BYTES) & bit(hash, word)) == 0) {
                return false;
            }
        }
        return true;
    }

    /// The bytes that follow the filter's header in a file.
    public Slice bitset()
    {
        return bitset;
    }

    /// Where the block of a hash lies in a bitset of the given size. That block alone is a filter that answers for the hash.
    public static int blockOffset(long hash, int bitsetBytes)
    {
        return (int) (((hash >>> 32) * (bitsetBytes / BLOCK_BYTES)) >>> 32) * BLOCK_BYTES;
    }

    private static int bit(long hash, int word)
    {
        return 1 << (((int) hash * SALTS[word]) >>> 27);
    }
}
