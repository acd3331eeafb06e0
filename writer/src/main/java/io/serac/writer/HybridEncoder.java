package io.serac.writer;

import java.util.Arrays;

/// Parquet's mix of repeated and bit-packed runs, for levels and dictionary ids.
final class HybridEncoder
{
    private static final int GROUP = 8;
    /// A shorter repeat saves next to nothing, and costs the reader a switch of loops.
    private static final int MIN_REPEAT_BITS = 64;

    private HybridEncoder() {}

    static int bitWidth(int maxValue)
    {
        return Integer.SIZE - Integer.numberOfLeadingZeros(maxValue | 1);
    }

    static void encode(int[] values, int count, int bitWidth, ByteSink output)
    {
        int minRepeat = Math.max(GROUP, MIN_REPEAT_BITS / bitWidth);
        int packedStart = 0;
        int position = 0;
        // A packed run holds whole groups, so a repeat can start only at a group's edge
        while (position + minRepeat <= count) {
            int value = values[position];
            if (((values[position + 1] ^ value) | (values[position + 2] ^ value) | (values[position + 4] ^ value) | (values[position + 7] ^ value)) != 0) {
                position += GROUP;
                continue;
            }
            int mismatch = Arrays.mismatch(values, position, count - 1, values, position + 1, count);
            int length = mismatch < 0 ? count - position : mismatch + 1;
            if (length < minRepeat) {
                position += Math.max(GROUP, length & -GROUP);
                continue;
            }
            writePacked(values, packedStart, position, bitWidth, output);
            writeRepeat(value, length, bitWidth, output);
            position += length;
            packedStart = position;
        }
        writePacked(values, packedStart, count, bitWidth, output);
    }

    static void writeRepeat(int value, int count, int bitWidth, ByteSink output)
    {
        output.writeVarInt((long) count << 1);
        for (int shift = 0; shift < bitWidth; shift += Byte.SIZE) {
            output.write(value >>> shift);
        }
    }

    private static void writePacked(int[] values, int from, int to, int bitWidth, ByteSink output)
    {
        if (from == to) {
            return;
        }
        int groups = Math.ceilDiv(to - from, GROUP);
        output.writeVarInt((long) groups << 1 | 1);
        byte[] target = output.reserve((long) groups * bitWidth);
        int offset = output.size();
        int end = offset + groups * bitWidth;

        int position = from;
        if (bitWidth <= Byte.SIZE) {
            for (; position + GROUP <= to; position += GROUP, offset += bitWidth) {
                ByteSink.LONG.set(target, offset, packFour(values, position, bitWidth) | packFour(values, position + 4, bitWidth) << (4 * bitWidth));
            }
        }
        long word = 0;
        int bits = 0;
        if (bitWidth <= 14) {
            // Four values and the seven bits that may be left over fit one word
            for (; position + 4 <= to; position += 4) {
                word |= packFour(values, position, bitWidth) << bits;
                bits += 4 * bitWidth;
                ByteSink.LONG.set(target, offset, word);
                offset += bits >>> 3;
                word >>>= bits & -Byte.SIZE;
                bits &= 7;
            }
        }
        for (; position < to; position++) {
            word |= (long) values[position] << bits;
            bits += bitWidth;
            ByteSink.LONG.set(target, offset, word);
            offset += bits >>> 3;
            word >>>= bits & -Byte.SIZE;
            bits &= 7;
        }
        Arrays.fill(target, offset + Integer.signum(bits), end, (byte) 0);
        output.setSize(end);
    }

    private static long packFour(int[] values, int position, int bitWidth)
    {
        long low = values[position] | values[position + 1] << bitWidth;
        long high = values[position + 2] | values[position + 3] << bitWidth;
        return low | high << (2 * bitWidth);
    }
}
