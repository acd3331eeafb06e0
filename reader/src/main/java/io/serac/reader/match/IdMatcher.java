package io.serac.reader.match;

import io.serac.reader.decode.Mask;

/// Tests dictionary ids against the entries that match.
public final class IdMatcher
{
    private final Mask entries;
    // One for each entry that matches
    private final byte[] flags;

    public IdMatcher(Mask entries)
    {
        this.entries = entries;
        this.flags = new byte[entries.length()];
        for (int entry : entries.positions()) {
            flags[entry] = 1;
        }
    }

    public Mask entries()
    {
        return entries;
    }

    /// @param ids all within the dictionary
    public Mask match(int[] ids, int count)
    {
        long[] words = Mask.newWords(count);
        int index = 0;
        for (; index + Byte.SIZE <= count; index += Byte.SIZE) {
            long matches = 0;
            for (int lane = 0; lane < Byte.SIZE; lane++) {
                matches |= flags[ids[index + lane]] << lane;
            }
            words[index >>> 6] |= matches << index;
        }
        for (; index < count; index++) {
            words[index >>> 6] |= (long) flags[ids[index]] << index;
        }
        return Mask.of(words, count);
    }
}
