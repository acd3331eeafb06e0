package io.serac.writer;

import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.testng.annotations.Test;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;

import static org.assertj.core.api.Assertions.assertThat;

public class TestHybridEncoder
{
    @Test
    public void testEveryWidthAndRunLength()
            throws IOException
    {
        Random random = new Random(1);
        for (int bitWidth = 1; bitWidth < Integer.SIZE; bitWidth++) {
            for (int round = 0; round < 60; round++) {
                int[] values = new int[random.nextInt(500)];
                for (int start = 0; start < values.length; ) {
                    int end = Math.min(values.length, start + (random.nextInt(8) == 0 ? random.nextInt(90) : 1));
                    Arrays.fill(values, start, end, random.nextInt() >>> (Integer.SIZE - bitWidth));
                    start = end;
                }
                ByteSink output = new ByteSink();
                HybridEncoder.encode(values, values.length, bitWidth, output);

                ByteArrayInputStream input = new ByteArrayInputStream(output.array(), 0, output.size());
                RunLengthBitPackingHybridDecoder decoder = new RunLengthBitPackingHybridDecoder(bitWidth, input);
                int[] decoded = new int[values.length];
                for (int i = 0; i < decoded.length; i++) {
                    decoded[i] = decoder.readInt();
                }
                assertThat(decoded).isEqualTo(values);
                assertThat(input.available()).isZero();
            }
        }
    }
}
