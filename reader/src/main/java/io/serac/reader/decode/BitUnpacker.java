package io.serac.reader.decode;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;

import java.util.stream.IntStream;

import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;

/// Unpacks integers of one bit width, stored from the lowest bit up.
public final class BitUnpacker
{
    // A group of eight values fills whole bytes, and one vector of 256 bits. Narrower hardware takes the scalar loop.
    private static final int GROUP = 8;
    private static final boolean VECTORIZED = IntVector.SPECIES_PREFERRED.length() >= GROUP;
    private static final int MIN_VECTORIZED_COUNT = 32;

    // For each width and lane, the 32-bit word in which the lane's value starts, and the bit within it
    private static final int[] WORDS = IntStream.range(0, (Integer.SIZE + 1) * GROUP).map(index -> index / GROUP * (index % GROUP) / Integer.SIZE).toArray();
    private static final int[] SHIFTS = IntStream.range(0, (Integer.SIZE + 1) * GROUP).map(index -> index / GROUP * (index % GROUP) % Integer.SIZE).toArray();

    private BitUnpacker() {}

    /// The value at an index, for a width of at most 32.
    static int get(byte[] bytes, int offset, int width, int index)
    {
        long bit = (long) index * width;
        return (int) (Bytes.getLong(bytes, offset + (int) (bit >>> 3)) >>> (bit & 7) & ((1L << width) - 1));
    }

    /// The value at an index, for a width from 1 to 64.
    static long getLong(byte[] bytes, int offset, int width, int index)
    {
        long bit = (long) index * width;
        int position = offset + (int) (bit >>> 3);
        int shift = (int) bit & 7;
        return (Bytes.getLong(bytes, position) >>> shift | (long) bytes[position + Long.BYTES] << 1 << ~shift) & (-1L >>> -width);
    }

    /// Unpacks the values from index `from` up to `to`.
    public static void unpack(byte[] bytes, int offset, int width, int from, int to, int[] output, int outputOffset)
    {
        int index = from;
        int shift = outputOffset - from;
        if (VECTORIZED && to - from >= MIN_VECTORIZED_COUNT) {
            for (; index % GROUP != 0; index++) {
                output[index + shift] = get(bytes, offset, width, index);
            }
            int groups = (to - index) / GROUP;
            unpackGroups(bytes, offset + index / GROUP * width, width, groups, output, index + shift);
            index += groups * GROUP;
        }
        for (; index < to; index++) {
            output[index + shift] = get(bytes, offset, width, index);
        }
    }

    private static void unpackGroups(byte[] bytes, int offset, int width, int groups, int[] output, int outputOffset)
    {
        IntVector lowWords = IntVector.fromArray(IntVector.SPECIES_256, WORDS, width * GROUP);
        IntVector highWords = lowWords.add(1).and(GROUP - 1);
        IntVector lowShifts = IntVector.fromArray(IntVector.SPECIES_256, SHIFTS, width * GROUP);
        IntVector highShifts = lowShifts.not().and(Integer.SIZE - 1);
        int mask = (int) ((1L << width) - 1);
        for (int group = 0; group < groups; group++) {
            IntVector packed = ByteVector.fromArray(ByteVector.SPECIES_256, bytes, offset + group * width).reinterpretAsInts();
            IntVector low = lowWords.selectFrom(packed).lanewise(LSHR, lowShifts);
            // Two shifts, because one of 32 would do nothing
            IntVector high = highWords.selectFrom(packed).lanewise(LSHL, 1).lanewise(LSHL, highShifts);
            low.or(high).and(mask).intoArray(output, outputOffset + group * GROUP);
        }
    }
}
