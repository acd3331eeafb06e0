package io.serac.reader.match;

import io.serac.reader.decode.Mask;
import io.trino.spi.block.Bitmap;
import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.predicate.Range;
import io.trino.spi.type.Type;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorSpecies;

import java.util.Arrays;
import java.util.List;

import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.RealType.REAL;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.ULE;
import static jdk.incubator.vector.VectorOperators.XOR;

/// Ranges of any type that fits a long.
///
/// A floating point number is compared by a key: its bits, with those of the magnitude flipped if it is negative. Keys order
/// as the numbers do, with NaN beyond the infinities, where no range reaches.
public final class NumberMatcher
        implements ValueMatcher
{
    private static final VectorSpecies<Long> SPECIES = LongVector.SPECIES_PREFERRED;
    // Up to here, a vector pass for each range beats a lookup for each value
    private static final int MAX_SCANNED_RANGES = 4;
    private static final int MAX_BITSET_SPAN = 1 << 23;
    private static final long HASH_MULTIPLIER = 0x9E37_79B9_7F4A_7C15L;
    private static final int WIDENED_AT_ONCE = 1024;

    // The magnitude's bits for floating point types, or else zero
    private final long flip;
    private final long largestKey;
    // Inclusive, sorted, and apart from each other
    private final long[] lows;
    private final long[] highs;
    private final Strategy strategy;
    private final long[] bits;

    private enum Strategy
    {
        SCAN,
        /// A bit for each key from the lowest on.
        BITSET,
        /// A bit for each hash of a key, and a search where it is set.
        HASH,
        SEARCH,
    }

    public static NumberMatcher of(Type type, List<Range> ranges)
    {
        long flip = type == DOUBLE ? Long.MAX_VALUE : type == REAL ? Integer.MAX_VALUE : 0;
        long largest = type == DOUBLE ? Double.doubleToLongBits(Double.POSITIVE_INFINITY) : type == REAL ? Float.floatToIntBits(Float.POSITIVE_INFINITY) : Long.MAX_VALUE;
        long[] lows = new long[ranges.size()];
        long[] highs = new long[ranges.size()];
        int count = 0;
        for (Range range : ranges) {
            long low = range.isLowUnbounded() ? ~largest : boundKey(range.getLowBoundedValue(), flip, range.isLowInclusive());
            long high = range.isHighUnbounded() ? largest : boundKey(range.getHighBoundedValue(), flip, !range.isHighInclusive());
            boolean openLow = !range.isLowUnbounded() && !range.isLowInclusive();
            boolean openHigh = !range.isHighUnbounded() && !range.isHighInclusive();
            if ((openLow && low == Long.MAX_VALUE) || (openHigh && high == Long.MIN_VALUE)) {
                continue;
            }
            low += openLow ? 1 : 0;
            high -= openHigh ? 1 : 0;
            if (low <= high) {
                if (count == 0 || low - 1 > highs[count - 1]) {
                    lows[count++] = low;
                }
                highs[count - 1] = high;
            }
        }
        return new NumberMatcher(flip, largest, Arrays.copyOf(lows, count), Arrays.copyOf(highs, count));
    }

    /// @param lowerZero which of the two keys of a floating point zero to take: -1 for -0.0, or 0
    private static long boundKey(Object value, long flip, boolean lowerZero)
    {
        long bits = switch (value) {
            case Boolean flag -> flag ? 1 : 0;
            case Double number -> Double.doubleToLongBits(number);
            default -> flip == 0 ? (long) value : (int) (long) value;
        };
        if (flip != 0 && (bits & flip) == 0) {
            return lowerZero ? -1 : 0;
        }
        return key(bits, flip);
    }

    private static long key(long bits, long flip)
    {
        return bits ^ (bits >> 63 & flip);
    }

    private NumberMatcher(long flip, long largestKey, long[] lows, long[] highs)
    {
        this.flip = flip;
        this.largestKey = largestKey;
        this.lows = lows;
        this.highs = highs;
        if (lows.length <= MAX_SCANNED_RANGES) {
            strategy = Strategy.SCAN;
            bits = new long[0];
        }
        else if (Long.compareUnsigned(span(), MAX_BITSET_SPAN) < 0) {
            strategy = Strategy.BITSET;
            bits = Mask.newWords((int) span() + 1);
            for (int range = 0; range < lows.length; range++) {
                Bitmap.setBits(bits, 0, (int) (lows[range] - lows[0]), (int) (highs[range] - lows[range] + 1));
            }
        }
        else if (keyCountUpTo(16L * lows.length) >= 0) {
            strategy = Strategy.HASH;
            bits = new long[(int) Math.min(Long.highestOneBit(keyCountUpTo(16L * lows.length)), 1 << 20)];
            for (int range = 0; range < lows.length; range++) {
                for (long step = 0; step <= highs[range] - lows[range]; step++) {
                    long hash = hash(lows[range] + step);
                    bits[(int) (hash >>> 6)] |= 1L << hash;
                }
            }
        }
        else {
            strategy = Strategy.SEARCH;
            bits = new long[0];
        }
    }

    private long span()
    {
        return highs[highs.length - 1] - lows[0];
    }

    /// The number of keys in all ranges, or -1 if there are more than the limit.
    private long keyCountUpTo(long limit)
    {
        long count = 0;
        for (int range = 0; range < lows.length; range++) {
            if (Long.compareUnsigned(highs[range] - lows[range], limit - count) >= 0) {
                return -1;
            }
            count += highs[range] - lows[range] + 1;
        }
        return count;
    }

    private long hash(long key)
    {
        return key * HASH_MULTIPLIER >>> Long.numberOfLeadingZeros((long) bits.length * Long.SIZE - 1);
    }

    @Override
    public Mask match(ValueBlock values)
    {
        int count = values.getPositionCount();
        long[] words = Mask.newWords(count);
        if (values instanceof LongArrayBlock longs) {
            match(longs.getRawValues(), count, words, 0);
            return Mask.of(words, count);
        }
        long[] widened = new long[Math.min(count, WIDENED_AT_ONCE)];
        for (int from = 0; from < count; from += WIDENED_AT_ONCE) {
            int size = Math.min(WIDENED_AT_ONCE, count - from);
            widen(values, from, size, widened);
            match(widened, size, words, from / Long.SIZE);
        }
        return Mask.of(words, count);
    }

    private static void widen(ValueBlock values, int from, int count, long[] output)
    {
        if (values instanceof IntArrayBlock block) {
            int[] ints = block.getRawValues();
            for (int index = 0; index < count; index++) {
                output[index] = ints[from + index];
            }
            return;
        }
        for (int index = 0; index < count; index++) {
            output[index] = valueAt(values, from + index);
        }
    }

    private void match(long[] values, int count, long[] words, int firstWord)
    {
        // Whole words go to the kernels, and the rest one by one
        int wordCount = strategy == Strategy.SEARCH ? 0 : count / Long.SIZE;
        switch (strategy) {
            case SCAN -> {
                for (int range = 0; range < lows.length && wordCount > 0; range++) {
                    scanRange(values, wordCount, range, words, firstWord);
                }
            }
            case BITSET -> probeBitset(values, wordCount, words, firstWord);
            case HASH -> probeHashes(values, wordCount, words, firstWord);
            case SEARCH -> {}
        }
        for (int index = wordCount * Long.SIZE; index < count; index++) {
            words[firstWord + (index >>> 6)] |= (long) (rank(key(values[index], flip)) & 1) << index;
        }
    }

    /// The one kernel of all comparisons: a key is in a range if its distance from the low end, taken as unsigned, is small enough.
    private void scanRange(long[] values, int wordCount, int range, long[] words, int firstWord)
    {
        LongVector flips = LongVector.broadcast(SPECIES, flip);
        LongVector low = LongVector.broadcast(SPECIES, lows[range]);
        LongVector width = LongVector.broadcast(SPECIES, highs[range] - lows[range]);
        for (int word = 0; word < wordCount; word++) {
            long matches = 0;
            for (int lane = 0; lane < Long.SIZE; lane += SPECIES.length()) {
                LongVector vector = LongVector.fromArray(SPECIES, values, word * Long.SIZE + lane);
                matches |= vector.lanewise(ASHR, 63).and(flips).lanewise(XOR, vector).sub(low).compare(ULE, width).toLong() << lane;
            }
            words[firstWord + word] |= matches;
        }
    }

    private void probeBitset(long[] values, int wordCount, long[] words, int firstWord)
    {
        long lowest = lows[0];
        // The bit after the span is clear, and stands for every key outside it
        long outside = span() + 1;
        for (int word = 0; word < wordCount; word++) {
            long matches = 0;
            for (int lane = 0; lane < Long.SIZE; lane++) {
                long distance = key(values[word * Long.SIZE + lane], flip) - lowest;
                long beyond = (distance | (outside - distance)) >> 63;
                int bit = (int) (distance & ~beyond | outside & beyond);
                matches |= (bits[bit >>> 6] >>> bit & 1) << lane;
            }
            words[firstWord + word] = matches;
        }
    }

    private void probeHashes(long[] values, int wordCount, long[] words, int firstWord)
    {
        for (int word = 0; word < wordCount; word++) {
            long matches = 0;
            for (int lane = 0; lane < Long.SIZE; lane++) {
                long key = key(values[word * Long.SIZE + lane], flip);
                long hash = hash(key);
                if ((bits[(int) (hash >>> 6)] >>> hash & 1) != 0) {
                    matches |= (long) (rank(key) & 1) << lane;
                }
            }
            words[firstWord + word] = matches;
        }
    }

    private int rank(long key)
    {
        int found = Arrays.binarySearch(lows, key);
        int begun = found >= 0 ? found + 1 : ~found;
        return begun > 0 && key <= highs[begun - 1] ? 2 * begun - 1 : 2 * begun;
    }

    @Override
    public Verdict judge(ValueBlock bounds, int position)
    {
        long lowest = key(valueAt(bounds, position), flip);
        long highest = key(valueAt(bounds, position + 1), flip);
        if (lowest < ~largestKey || highest > largestKey || lowest > highest) {
            return Verdict.SOME;
        }
        Verdict verdict = Verdict.ofRanks(rank(lowest), rank(highest));
        // Bounds leave out NaN, which matches no range
        return flip != 0 && verdict == Verdict.ALL ? Verdict.SOME : verdict;
    }

    private static long valueAt(ValueBlock block, int position)
    {
        return switch (block) {
            case LongArrayBlock longs -> longs.getLong(position);
            case IntArrayBlock ints -> ints.getInt(position);
            default -> ((ByteArrayBlock) block).getByte(position);
        };
    }
}
