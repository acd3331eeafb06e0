package io.serac.reader.metadata;

import io.serac.format.SplitBlockBloomFilter;

import java.util.OptionalInt;

import static io.serac.reader.metadata.ThriftReader.END;

public final class BloomFilterHeader
{
    private BloomFilterHeader() {}

    /// The size of the bitset that follows the header. Empty unless it is an uncompressed split-block filter of xxHash values.
    public static OptionalInt readBitsetSize(ThriftReader in)
    {
        int size = 0;
        boolean known = true;
        for (int id = in.nextField(0); id != END; id = in.nextField(id)) {
            switch (id) {
                case 1 -> size = in.readInt();
                case 2, 3, 4 -> known &= in.readUnionTag() == 1;
                default -> in.skip();
            }
        }
        return known && size > 0 && size % SplitBlockBloomFilter.BLOCK_BYTES == 0 ? OptionalInt.of(size) : OptionalInt.empty();
    }
}
