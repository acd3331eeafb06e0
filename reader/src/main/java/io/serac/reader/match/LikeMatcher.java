package io.serac.reader.match;

import io.serac.common.filter.LikePattern;
import io.serac.reader.decode.BinaryValues;
import io.serac.reader.decode.Mask;
import io.trino.spi.block.ValueBlock;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.VectorSpecies;
import org.jspecify.annotations.Nullable;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingInt;

/// `LIKE` or `NOT LIKE`. A cheap necessary test picks candidates, and the pattern itself decides on those.
///
/// @param prefix the values that start as the pattern does, if it starts with text
/// @param needle the pattern's longest stretch of text
record LikeMatcher(LikePattern pattern, @Nullable BytesRanges prefix, byte[] needle, boolean negated)
        implements BytesMatcher
{
    private static final VectorSpecies<Byte> SPECIES = BinaryValues.SPECIES;

    static LikeMatcher of(LikePattern pattern)
    {
        BytesRanges prefix = pattern.segments().getFirst().isEmpty() ? null : new BytesRanges(pattern.prefixDomain().getValues().getRanges().getOrderedRanges());
        byte[] needle = pattern.segments().stream().map(segment -> segment.getBytes(UTF_8)).max(comparingInt(bytes -> bytes.length)).orElseThrow();
        return new LikeMatcher(pattern, prefix, needle, false);
    }

    LikeMatcher negate()
    {
        return new LikeMatcher(pattern, prefix, needle, !negated);
    }

    @Override
    public Mask match(BinaryValues values, int first, Mask selected)
    {
        Mask matches = prefix == null ? selected : prefix.match(values, first, selected);
        if (!pattern.onlyPrefix()) {
            if (!matches.isSparse() && needle.length > 0) {
                matches = matches.and(findNeedle(values, first, selected.length()));
            }
            matches = verify(values, first, matches);
        }
        return negated ? selected.andNot(matches) : matches;
    }

    /// Searches the page as one text for the needle's first, middle and last bytes, and marks the values where they stand.
    private Mask findNeedle(BinaryValues values, int first, int length)
    {
        byte[] bytes = values.bytes();
        int[] starts = values.starts(first + length);
        long[] words = Mask.newWords(length);
        int lastStart = starts[first + length] - values.gap() - needle.length;
        int value = 0;
        for (int position = findCandidate(bytes, starts[first], lastStart); position <= lastStart; position = findCandidate(bytes, starts[first + value], lastStart)) {
            while (starts[first + value + 1] <= position) {
                value++;
            }
            words[value >>> 6] |= 1L << value;
            value++;
        }
        return Mask.of(words, length);
    }

    /// Returns a position past `lastStart` if there is no candidate.
    private int findCandidate(byte[] bytes, int from, int lastStart)
    {
        int middle = needle.length / 2;
        int last = needle.length - 1;
        ByteVector firstByte = ByteVector.broadcast(SPECIES, needle[0]);
        ByteVector middleByte = ByteVector.broadcast(SPECIES, needle[middle]);
        ByteVector lastByte = ByteVector.broadcast(SPECIES, needle[last]);
        for (int position = from; position <= lastStart; position += SPECIES.length()) {
            long hits = ByteVector.fromArray(SPECIES, bytes, position).eq(firstByte)
                    .and(ByteVector.fromArray(SPECIES, bytes, position + middle).eq(middleByte))
                    .and(ByteVector.fromArray(SPECIES, bytes, position + last).eq(lastByte))
                    .toLong();
            if (hits != 0) {
                return position + Long.numberOfTrailingZeros(hits);
            }
        }
        return lastStart + 1;
    }

    private Mask verify(BinaryValues values, int first, Mask candidates)
    {
        int[] starts = values.starts(first + candidates.length());
        long[] words = Mask.newWords(candidates.length());
        for (int position : candidates.positions()) {
            int start = starts[first + position];
            if (pattern.matches(values.bytes(), start, starts[first + position + 1] - start - values.gap())) {
                words[position >>> 6] |= 1L << position;
            }
        }
        return Mask.of(words, candidates.length());
    }

    @Override
    public Verdict judge(ValueBlock bounds, int position)
    {
        Verdict verdict = prefix == null ? Verdict.ALL : prefix.judge(bounds, position);
        if (verdict == Verdict.NONE || (verdict == Verdict.ALL && pattern.onlyPrefix())) {
            return Verdict.of((verdict == Verdict.ALL) != negated);
        }
        return Verdict.SOME;
    }
}
