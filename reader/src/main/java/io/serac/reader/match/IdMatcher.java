package io.serac.reader.match;

import io.serac.reader.decode.Mask;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/// Tests dictionary ids against the entries that match.
public final class IdMatcher
{
    private static final VectorSpecies<Integer> SPECIES = IntVector.SPECIES_PREFERRED;

    private final Mask entries;
    private final long[] bits;

    public IdMatcher(Mask entries)
    {
        this.entries = entries;
        this.bits = entries.words();
    }

    public Mask entries()
    {
        return entries;
    }

    /// @param ids all within the dictionary
    public Mask match(int[] ids, int count)
    {
        long[] words = Mask.newWords(count);
        int wordCount = count / Long.SIZE;
        if (wordCount > 0 && entries.length() <= Integer.SIZE * SPECIES.length()) {
            matchInRegister(ids, wordCount, words);
        }
        else {
            for (int word = 0; word < wordCount; word++) {
                words[word] = matchWord(ids, word * Long.SIZE, Long.SIZE);
            }
        }
        words[wordCount] = matchWord(ids, wordCount * Long.SIZE, count % Long.SIZE);
        return Mask.of(words, count);
    }

    private long matchWord(int[] ids, int offset, int count)
    {
        long matches = 0;
        for (int lane = 0; lane < count; lane++) {
            int id = ids[offset + lane];
            matches |= (bits[id >>> 6] >>> id & 1) << lane;
        }
        return matches;
    }

    /// The bits of a small dictionary fit one vector, in which all lanes look up their ids at once.
    private void matchInRegister(int[] ids, int wordCount, long[] words)
    {
        int[] halves = new int[SPECIES.length()];
        for (int half = 0; half < Math.ceilDiv(entries.length(), Integer.SIZE); half++) {
            halves[half] = (int) (bits[half / 2] >>> half * Integer.SIZE);
        }
        IntVector table = IntVector.fromArray(SPECIES, halves, 0);
        for (int word = 0; word < wordCount; word++) {
            long matches = 0;
            for (int lane = 0; lane < Long.SIZE; lane += SPECIES.length()) {
                IntVector vector = IntVector.fromArray(SPECIES, ids, word * Long.SIZE + lane);
                matches |= vector.lanewise(VectorOperators.LSHR, 5).selectFrom(table).lanewise(VectorOperators.LSHR, vector).and(1).eq(1).toLong() << lane;
            }
            words[word] = matches;
        }
    }
}
