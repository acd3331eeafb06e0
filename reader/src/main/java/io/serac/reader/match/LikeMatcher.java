package io.serac.reader.match;

import io.serac.common.filter.LikePattern;
import io.serac.reader.decode.BinaryValues;
import io.serac.reader.decode.Mask;
import io.trino.spi.block.ValueBlock;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.VectorSpecies;
import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.List;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingInt;

/// `LIKE` or `NOT LIKE`. A cheap necessary test picks candidates, and the pattern itself decides on those.
///
/// @param prefix the values that start as the pattern does, if it starts with text
/// @param needles the pattern's other stretches of text, longest first
public record LikeMatcher(LikePattern pattern, @Nullable BytesRanges prefix, List<byte[]> needles, boolean negated)
        implements BytesMatcher
{
    // A vector must fit the padding of a page, and its mask a long
    private static final VectorSpecies<Byte> SPECIES = ByteVector.SPECIES_PREFERRED.length() > Long.SIZE ? ByteVector.SPECIES_512 : ByteVector.SPECIES_PREFERRED;
    private static final int MAX_NEEDLES = 3;

    static LikeMatcher of(LikePattern pattern)
    {
        BytesRanges prefix = pattern.segments().getFirst().isEmpty() ? null : new BytesRanges(pattern.prefixDomain().getValues().getRanges().getOrderedRanges());
        List<byte[]> needles = pattern.segments().stream()
                .skip(1)
                .filter(segment -> !segment.isEmpty())
                .map(segment -> segment.getBytes(UTF_8))
                .sorted(comparingInt(bytes -> -bytes.length))
                .limit(MAX_NEEDLES)
                .toList();
        return new LikeMatcher(pattern, prefix, needles, false);
    }

    LikeMatcher negate()
    {
        return new LikeMatcher(pattern, prefix, needles, !negated);
    }

    @Override
    public Mask match(BinaryValues values, int first, Mask selected)
    {
        Mask matches = prefix == null ? selected : prefix.match(values, first, selected);
        if (!pattern.onlyPrefix()) {
            int searched = 0;
            for (; searched < needles.size() && matches.count() > selected.length() / 16; searched++) {
                matches = matches.and(findNeedle(needles.get(searched), values, first, selected.length()));
            }
            matches = searched > 0 && pattern.onlyInfix() ? matches : verify(values, first, matches);
        }
        return negated ? selected.andNot(matches) : matches;
    }

    /// Marks the values that hold the needle. The page is searched as one text, for the needle's first, middle and last bytes.
    private static Mask findNeedle(byte[] needle, BinaryValues values, int first, int length)
    {
        byte[] bytes = values.bytes();
        int[] starts = values.starts(first + length);
        long[] words = Mask.newWords(length);
        int lastStart = starts[first + length] - values.gap() - needle.length;
        int value = 0;
        int from = starts[first];
        for (int position = findCandidate(needle, bytes, from, lastStart); position <= lastStart; position = findCandidate(needle, bytes, from, lastStart)) {
            from = position + 1;
            if (Arrays.equals(needle, 0, needle.length, bytes, position, position + needle.length)) {
                while (starts[first + value + 1] <= position) {
                    value++;
                }
                // A match that runs past the value's end leaves no room for another
                from = starts[first + value + 1];
                words[value >>> 6] |= (position + needle.length <= from - values.gap() ? 1L : 0L) << value;
            }
        }
        return Mask.of(words, length);
    }

    /// Returns a position past `lastStart` if there is no candidate.
    public static int findCandidate(byte[] needle, byte[] bytes, int from, int lastStart)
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
        int[] starts = values.starts(first + candidates.end());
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
