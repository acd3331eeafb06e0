package io.serac.format;

import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.io.api.Binary;
import org.testng.annotations.Test;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Random;

import static org.assertj.core.api.Assertions.assertThat;

public class TestSplitBlockBloomFilter
{
    @Test
    public void testSameBitsAsParquetJava()
            throws IOException
    {
        SplitBlockBloomFilter filter = SplitBlockBloomFilter.create(3000, 0.01, 1 << 20);
        BlockSplitBloomFilter expected = new BlockSplitBloomFilter(BlockSplitBloomFilter.optimalNumOfBits(3000, 0.01) / 8);
        Random random = new Random(1);
        for (int index = 0; index < 1000; index++) {
            long number = random.nextLong();
            byte[] bytes = new byte[random.nextInt(80)];
            random.nextBytes(bytes);
            filter.insert(SplitBlockBloomFilter.hashLong(number));
            filter.insert(SplitBlockBloomFilter.hashInt((int) number));
            filter.insert(SplitBlockBloomFilter.hashBytes(bytes, 0, bytes.length));
            expected.insertHash(expected.hash(number));
            expected.insertHash(expected.hash((int) number));
            expected.insertHash(expected.hash(Binary.fromConstantByteArray(bytes)));
        }
        ByteArrayOutputStream bits = new ByteArrayOutputStream();
        expected.writeTo(bits);
        assertThat(filter.bitset().getBytes()).isEqualTo(bits.toByteArray());
        random.longs(10_000).forEach(hash -> assertThat(filter.mightContain(hash)).isEqualTo(expected.findHash(hash)));
    }
}
