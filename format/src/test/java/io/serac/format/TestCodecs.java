package io.serac.format;

import org.apache.parquet.format.CompressionCodec;
import org.testng.annotations.Test;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;

import static org.apache.parquet.format.CompressionCodec.BROTLI;
import static org.apache.parquet.format.CompressionCodec.GZIP;
import static org.apache.parquet.format.CompressionCodec.LZ4;
import static org.apache.parquet.format.CompressionCodec.LZ4_RAW;
import static org.apache.parquet.format.CompressionCodec.LZO;
import static org.apache.parquet.format.CompressionCodec.SNAPPY;
import static org.apache.parquet.format.CompressionCodec.UNCOMPRESSED;
import static org.apache.parquet.format.CompressionCodec.ZSTD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

public class TestCodecs
{
    @Test
    public void testRoundTripAndDamage()
            throws IOException
    {
        Random random = new Random(1);
        try (PageDecompressor decompressor = new PageDecompressor()) {
            for (CompressionCodec codec : List.of(UNCOMPRESSED, ZSTD, SNAPPY, GZIP, LZ4, LZ4_RAW)) {
                try (PageCompressor compressor = PageCompressor.create(codec, OptionalInt.empty())) {
                    for (int length : new int[] {0, 1, 1000, 128 * 1024, 700_001}) {
                        byte[] input = new byte[length + 3];
                        int spread = random.nextBoolean() ? 4 : 256;
                        for (int index = 0; index < input.length; index++) {
                            input[index] = (byte) random.nextInt(spread);
                        }
                        byte[] compressed = new byte[5 + compressor.maxCompressedLength(length)];
                        int size = compressor.compress(input, 3, length, compressed, 5);
                        byte[] output = new byte[length + 1];
                        decompressor.decompress(codec, compressed, 5, size, output, length);
                        assertThat(Arrays.mismatch(output, 0, length, input, 3, input.length)).as("%s of %s bytes", codec, length).isEqualTo(-1);
                        assertThatThrownBy(() -> decompressor.decompress(codec, compressed, 5, size, output, length + 1)).isInstanceOf(IOException.class);
                    }
                }
            }
        }
    }

    @Test
    public void testUnsupportedCodecIsNamed()
    {
        assertThatThrownBy(() -> PageCompressor.create(BROTLI, OptionalInt.empty())).hasMessageContaining("BROTLI");
        assertThatThrownBy(() -> new PageDecompressor().decompress(LZO, new byte[1], 0, 1, new byte[1], 1)).hasMessageContaining("LZO");
    }
}
