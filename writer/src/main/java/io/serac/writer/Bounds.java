package io.serac.writer;

import com.google.common.primitives.Bytes;
import io.airlift.slice.SliceUtf8;
import io.airlift.slice.Slices;
import io.trino.spi.type.VarcharType;
import org.jspecify.annotations.Nullable;

import java.util.Arrays;

import static java.nio.charset.StandardCharsets.UTF_8;

/// The least and greatest of some values, in their plain encoding without a length.
record Bounds(byte[] min, byte[] max)
{
    static @Nullable Bounds union(LeafLayout layout, @Nullable Bounds left, @Nullable Bounds right)
    {
        if (left == null || right == null) {
            return left == null ? right : left;
        }
        return new Bounds(
                layout.compare(left.min, right.min) <= 0 ? left.min : right.min,
                layout.compare(left.max, right.max) >= 0 ? left.max : right.max);
    }

    /// The bounds as Parquet's statistics hold them: a zero covers both signs, and long binaries are cut to about `maxLength`.
    Bounds forStatistics(LeafLayout layout, int maxLength)
    {
        return switch (layout.physicalType()) {
            case FLOAT, DOUBLE -> new Bounds(withZeroSign(min, 0x80), withZeroSign(max, 0));
            case BYTE_ARRAY -> {
                boolean text = layout.type() instanceof VarcharType;
                yield new Bounds(
                        min.length <= maxLength ? min : Arrays.copyOf(min, text ? characterStart(min, maxLength) : maxLength),
                        max.length <= maxLength ? max : text ? roundTextUp(max, maxLength) : roundBytesUp(max, maxLength));
            }
            default -> this;
        };
    }

    long retainedBytes()
    {
        return (long) min.length + max.length;
    }

    private static byte[] withZeroSign(byte[] value, int signByte)
    {
        byte[] zero = new byte[value.length];
        int last = value.length - 1;
        zero[last] = (byte) signByte;
        return (value[last] & 0x7F) == 0 && Arrays.equals(value, 0, last, zero, 0, last) ? zero : value;
    }

    private static int characterStart(byte[] text, int offset)
    {
        while (offset > 0 && (text[offset] & 0xC0) == 0x80) {
            offset--;
        }
        return offset;
    }

    /// Ends the text with the successor of the last character that has one, or keeps it whole if none has.
    private static byte[] roundTextUp(byte[] text, int maxLength)
    {
        int end = characterStart(text, maxLength);
        while (end > 0) {
            int start = characterStart(text, end - 1);
            int codePoint = SliceUtf8.tryGetCodePointAt(Slices.wrappedBuffer(text, start, end - start), 0);
            if (codePoint >= 0 && codePoint < Character.MAX_CODE_POINT) {
                int next = codePoint + 1 == Character.MIN_SURROGATE ? Character.MAX_SURROGATE + 1 : codePoint + 1;
                byte[] rounded = Bytes.concat(Arrays.copyOf(text, start), Character.toString(next).getBytes(UTF_8));
                // Only malformed text can fail this
                if (Arrays.compareUnsigned(rounded, text) > 0) {
                    return rounded;
                }
            }
            end = start;
        }
        return text;
    }

    private static byte[] roundBytesUp(byte[] value, int maxLength)
    {
        for (int last = maxLength - 1; last >= 0; last--) {
            if (value[last] != (byte) 0xFF) {
                byte[] rounded = Arrays.copyOf(value, last + 1);
                rounded[last]++;
                return rounded;
            }
        }
        return value;
    }
}
