package io.serac.reader.decode;

import io.trino.spi.block.Bitmap;
import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Optional;

import static java.lang.Math.addExact;

/// An immutable sequence of bits: which rows are selected, which values are not null, which entries start a row.
///
/// A full mask costs no memory, and operations on it take no time.
public final class Mask
{
    private final int length;
    private final int count;
    // Bits past the length are clear. Null for a full mask, until its words are asked for.
    private long @Nullable [] words;

    private Mask(long @Nullable [] words, int length, int count)
    {
        this.words = words;
        this.length = length;
        this.count = count;
    }

    public static Mask all(int length)
    {
        return new Mask(null, length, length);
    }

    public static Mask none(int length)
    {
        return new Mask(newWords(length), length, 0);
    }

    /// Takes over the words, and ignores bits past the length.
    public static Mask of(long[] words, int length)
    {
        int used = wordCount(length);
        if (used > 0) {
            words[used - 1] &= -1L >>> -length;
        }
        int count = 0;
        for (int index = 0; index < used; index++) {
            count += Long.bitCount(words[index]);
        }
        return new Mask(words, length, count);
    }

    /// Has spare words, so that [#put] and [#get] need no branch.
    public static long[] newWords(int length)
    {
        return new long[(length >>> 6) + 2];
    }

    public static int wordCount(int length)
    {
        return (length + 63) >>> 6;
    }

    /// Sets the given bits, shifted to a position.
    public static void put(long[] words, int position, long bits)
    {
        words[position >>> 6] |= bits << position;
        words[(position >>> 6) + 1] |= bits >>> 1 >>> ~position;
    }

    /// The 64 bits from a position.
    private static long get(long[] words, int position)
    {
        return words[position >>> 6] >>> position | words[(position >>> 6) + 1] << 1 << ~position;
    }

    public int length()
    {
        return length;
    }

    /// The number of set bits.
    public int count()
    {
        return count;
    }

    public boolean isAll()
    {
        return count == length;
    }

    public boolean isEmpty()
    {
        return count == 0;
    }

    /// Whether it is cheaper to visit the set bits one by one than to process everything in bulk.
    public boolean isSparse()
    {
        return count < length / 8;
    }

    /// Whether so few bits are clear that it pays to copy whole runs.
    public boolean isDense()
    {
        return length - count <= length / 16;
    }

    /// The position of the first set or clear bit from a position on, or the length if there is none.
    public int next(int from, boolean set)
    {
        if (isAll()) {
            return set ? from : length;
        }
        long[] bits = words();
        long flip = set ? 0 : -1;
        int index = from >>> 6;
        long word = (bits[index] ^ flip) & -1L << from;
        while (word == 0 && index < length >>> 6) {
            index++;
            word = bits[index] ^ flip;
        }
        return Math.min(index * Long.SIZE + Long.numberOfTrailingZeros(word), length);
    }

    /// Not to be changed.
    public long[] words()
    {
        if (words == null) {
            words = newWords(length);
            Bitmap.setBits(words, 0, 0, length);
        }
        return words;
    }

    /// The form that Trino's blocks take.
    public Optional<long[]> validity()
    {
        return isAll() ? Optional.empty() : Optional.of(words());
    }

    public boolean get(int position)
    {
        return isAll() || (words()[position >>> 6] >>> position & 1) != 0;
    }

    /// The number of set bits from one position up to another.
    public int count(int from, int to)
    {
        if (isAll()) {
            return to - from;
        }
        long[] bits = words();
        int total = Long.bitCount(bits[to >>> 6] & ~(-1L << to)) - Long.bitCount(bits[from >>> 6] & ~(-1L << from));
        for (int index = from >>> 6; index < to >>> 6; index++) {
            total += Long.bitCount(bits[index]);
        }
        return total;
    }

    /// The position of the first set bit at or after `from` once `skip` of them are passed, or the length if there is none.
    public int find(int from, int skip)
    {
        if (isAll()) {
            return (int) Math.min((long) from + skip, length);
        }
        long[] bits = words();
        int remaining = skip;
        long ignored = ~(-1L << from);
        for (int index = from >>> 6; index < wordCount(length); index++) {
            long word = bits[index] & ~ignored;
            if (remaining < Long.bitCount(word)) {
                return index * Long.SIZE + Long.numberOfTrailingZeros(Long.expand(1L << remaining, word));
            }
            remaining -= Long.bitCount(word);
            ignored = 0;
        }
        return length;
    }

    /// The position after the last set bit.
    public int end()
    {
        if (isAll() || isEmpty()) {
            return count;
        }
        long[] bits = words();
        int index = wordCount(length) - 1;
        while (bits[index] == 0) {
            index--;
        }
        return (index + 1) * Long.SIZE - Long.numberOfLeadingZeros(bits[index]);
    }

    /// The positions of the set bits.
    public int[] positions()
    {
        int[] positions = new int[count];
        long[] bits = words();
        int next = 0;
        for (int index = 0; next < count; index++) {
            for (long word = bits[index]; word != 0; word &= word - 1) {
                positions[next++] = index * Long.SIZE + Long.numberOfTrailingZeros(word);
            }
        }
        return positions;
    }

    public Mask slice(int from, int to)
    {
        if (from == 0 && to == length) {
            return this;
        }
        if (isAll()) {
            return all(to - from);
        }
        long[] bits = words();
        long[] result = newWords(to - from);
        for (int index = 0; index < wordCount(to - from); index++) {
            result[index] = get(bits, from + index * Long.SIZE);
        }
        return of(result, to - from);
    }

    public Mask and(Mask other)
    {
        if (isAll() || other.isEmpty()) {
            return other;
        }
        return other.isAll() || isEmpty() ? this : combine(other, 0, 0);
    }

    public Mask andNot(Mask other)
    {
        return other.isEmpty() || isEmpty() ? this : combine(other, 0, -1);
    }

    public Mask or(Mask other)
    {
        if (isAll() || other.isEmpty()) {
            return this;
        }
        return other.isAll() || isEmpty() ? other : combine(other, -1, -1);
    }

    private Mask combine(Mask other, long flip, long flipOther)
    {
        long[] left = words();
        long[] right = other.words();
        long[] result = newWords(length);
        for (int index = 0; index < wordCount(length); index++) {
            result[index] = ((left[index] ^ flip) & (right[index] ^ flipOther)) ^ flip;
        }
        return of(result, length);
    }

    /// The bits of this mask at the positions that the other selects, side by side.
    public Mask compress(Mask selected)
    {
        if (selected.isAll()) {
            return this;
        }
        if (isAll()) {
            return all(selected.count);
        }
        long[] bits = words();
        long[] selection = selected.words();
        long[] result = newWords(selected.count);
        int position = 0;
        for (int index = 0; index < wordCount(length); index++) {
            put(result, position, Long.compress(bits[index], selection[index]));
            position += Long.bitCount(selection[index]);
        }
        return of(result, selected.count);
    }

    /// The reverse of [#compress(Mask)]: this mask's bits, spread over the positions that the other selects.
    public Mask expand(Mask selected)
    {
        if (selected.isAll()) {
            return this;
        }
        if (isAll()) {
            return selected;
        }
        long[] bits = words();
        long[] selection = selected.words();
        long[] result = newWords(selected.length);
        int position = 0;
        for (int index = 0; index < wordCount(selected.length); index++) {
            result[index] = Long.expand(get(bits, position), selection[index]);
            position += Long.bitCount(selection[index]);
        }
        return of(result, selected.length);
    }

    /// Extends each set bit up to the next start.
    ///
    /// @param starts a superset of this mask
    /// @param leading whether to set the bits before the first start
    public Mask fillTo(Mask starts, boolean leading)
    {
        long[] bits = words();
        long[] boundaries = starts.words();
        long[] result = newWords(length);
        long carry = leading ? 1 : 0;
        for (int index = 0; index < wordCount(length); index++) {
            // Adding one just after a start carries through the gap that follows it
            long gaps = ~boundaries[index];
            result[index] = bits[index] | (((gaps + (bits[index] << 1 | carry)) ^ gaps) & gaps);
            carry = result[index] >>> 63;
        }
        return of(result, length);
    }

    public static Mask concat(List<Mask> parts)
    {
        if (parts.size() == 1) {
            return parts.getFirst();
        }
        int length = 0;
        boolean all = true;
        for (Mask part : parts) {
            length = addExact(length, part.length);
            all &= part.isAll();
        }
        if (all) {
            return all(length);
        }
        long[] result = newWords(length);
        int position = 0;
        for (Mask part : parts) {
            part.copyTo(result, position);
            position += part.length;
        }
        return of(result, length);
    }

    /// Sets this mask's bits in the target, from a position.
    public void copyTo(long[] target, int position)
    {
        long[] bits = words();
        for (int index = 0; index < wordCount(length); index++) {
            put(target, position + index * Long.SIZE, bits[index]);
        }
    }
}
