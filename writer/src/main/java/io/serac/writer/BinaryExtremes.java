package io.serac.writer;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;

/// Finds the least and greatest of values that lie in one [ByteSink]'s array. Most are ruled out by their first eight bytes.
final class BinaryExtremes
{
    private final byte[] bytes;
    private final long signFlip;
    private long minPrefix = Long.MAX_VALUE;
    private long maxPrefix = Long.MIN_VALUE;
    private int minOffset = -1;
    private int minLength;
    private int maxOffset = -1;
    private int maxLength;

    /// @param signed whether values are two's complement numbers of one length, rather than strings of unsigned bytes
    BinaryExtremes(ByteSink values, boolean signed)
    {
        this.bytes = values.array();
        this.signFlip = signed ? 0 : Long.MIN_VALUE;
    }

    void add(int offset, int length)
    {
        int halfShift = Math.min(length, Long.BYTES) * 4;
        long prefix = ((long) ByteSink.BIG_ENDIAN_LONG.get(bytes, offset) & ~(-1L >>> halfShift >>> halfShift)) ^ signFlip;
        if (prefix <= minPrefix && (prefix < minPrefix || minOffset < 0 || compare(offset, length, minOffset, minLength) < 0)) {
            minPrefix = prefix;
            minOffset = offset;
            minLength = length;
        }
        if (prefix >= maxPrefix && (prefix > maxPrefix || maxOffset < 0 || compare(offset, length, maxOffset, maxLength) > 0)) {
            maxPrefix = prefix;
            maxOffset = offset;
            maxLength = length;
        }
    }

    @Nullable
    Bounds bounds()
    {
        if (minOffset < 0) {
            return null;
        }
        byte[] min = Arrays.copyOfRange(bytes, minOffset, minOffset + minLength);
        return new Bounds(min, minOffset == maxOffset && minLength == maxLength ? min : Arrays.copyOfRange(bytes, maxOffset, maxOffset + maxLength));
    }

    private int compare(int offset, int length, int otherOffset, int otherLength)
    {
        return Arrays.compareUnsigned(bytes, offset, offset + length, bytes, otherOffset, otherOffset + otherLength);
    }
}
