package io.serac.plugin.write.sort;

import io.airlift.slice.Slice;
import io.serac.plugin.transform.StoredNumber;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Int128ArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Type;
import io.trino.spi.type.UuidType;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;

import java.util.UUID;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.RealType.REAL;

/// Spells the values of a key as sequences of 64-bit words that compare, unsigned, as the values do.
/// Word zero tells null from the rest.
final class KeyWords
{
    /// The eighth byte of a word tells how many of the others are the value's, or that more follow.
    private static final int BYTES_PER_WORD = 7;

    private enum Kind
    {
        NUMBER, REAL, DOUBLE, DECIMAL, UUID, BYTES
    }

    private final SortKey key;
    private final Kind kind;
    private final StoredNumber number;
    private final long flip;

    KeyWords(SortKey key, Type type)
    {
        this.key = key;
        number = StoredNumber.of(type).orElse(StoredNumber.LONG);
        flip = key.descending() ? -1 : 0;
        kind = switch (type) {
            case RealType _ -> Kind.REAL;
            case DoubleType _ -> Kind.DOUBLE;
            case Type _ when StoredNumber.of(type).isPresent() -> Kind.NUMBER;
            case DecimalType _ -> Kind.DECIMAL;
            case UuidType _ -> Kind.UUID;
            case VarcharType _, VarbinaryType _ -> Kind.BYTES;
            default -> throw new TrinoException(NOT_SUPPORTED, "Cannot sort by a value of type " + type.getDisplayName());
        };
    }

    ValueBlock block(Page flatPage)
    {
        return (ValueBlock) flatPage.getBlock(key.channel());
    }

    long word(ValueBlock block, int position, int depth)
    {
        if (depth == 0) {
            return block.isNull(position) == key.nullsFirst() ? 0 : 1;
        }
        return flip ^ switch (kind) {
            case NUMBER -> number.read(block, position) ^ Long.MIN_VALUE;
            case REAL -> ofDouble(Float.intBitsToFloat((int) number.read(block, position)));
            case DOUBLE -> ofDouble(Double.longBitsToDouble(number.read(block, position)));
            case DECIMAL -> depth == 1 ? half(block, position, depth) ^ Long.MIN_VALUE : half(block, position, depth);
            case UUID -> Long.reverseBytes(half(block, position, depth));
            case BYTES -> ofBytes((VariableWidthBlock) block, position, (depth - 1) * BYTES_PER_WORD);
        };
    }

    /// Whether a value has a word after this one.
    boolean continues(long word, int depth)
    {
        if (depth == 0) {
            return (word == 0) != key.nullsFirst();
        }
        return kind == Kind.BYTES ? ((word ^ flip) & 0xFF) > BYTES_PER_WORD : depth == 1 && (kind == Kind.DECIMAL || kind == Kind.UUID);
    }

    int compare(Page left, int leftRow, Page right, int rightRow)
    {
        for (int depth = 0; ; depth++) {
            long word = word(block(left), leftRow, depth);
            int order = Long.compareUnsigned(word, word(block(right), rightRow, depth));
            if (order != 0 || !continues(word, depth)) {
                return order;
            }
        }
    }

    private static long half(ValueBlock block, int position, int depth)
    {
        return depth == 1 ? ((Int128ArrayBlock) block).getInt128High(position) : ((Int128ArrayBlock) block).getInt128Low(position);
    }

    private static long ofDouble(double value)
    {
        long bits = Double.doubleToLongBits(value);
        return bits < 0 ? ~bits : bits ^ Long.MIN_VALUE;
    }

    private static long ofBytes(VariableWidthBlock block, int position, int skipped)
    {
        Slice bytes = block.getRawSlice();
        int start = block.getRawSliceOffset(position) + skipped;
        int remaining = block.getSliceLength(position) - skipped;
        if (remaining > BYTES_PER_WORD) {
            return Long.reverseBytes(bytes.getLong(start)) | 0xFF;
        }
        long word = remaining;
        for (int index = 0; index < remaining; index++) {
            word |= (bytes.getByte(start + index) & 0xFFL) << (Byte.SIZE * (BYTES_PER_WORD - index));
        }
        return word;
    }
}
