package io.serac.reader.decode;

/// Moves the non-null values at the start of an array to their positions.
///
/// A null position gets the value that follows it, which for the offsets of byte strings makes it empty.
public final class Nulls
{
    private Nulls() {}

    public static void spread(int[] values, Mask valid)
    {
        long[] words = valid.words();
        int source = valid.count();
        for (int index = Mask.wordCount(valid.length()) - 1; index >= 0; index--) {
            long word = words[index];
            int base = index * Long.SIZE;
            for (int bit = Math.min(Long.SIZE, valid.length() - base) - 1; bit >= 0; bit--) {
                source -= (int) (word >>> bit) & 1;
                values[base + bit] = values[source];
            }
        }
    }

    /// The same loop, as Java has no generic one over primitive arrays.
    public static void spread(long[] values, Mask valid)
    {
        long[] words = valid.words();
        int source = valid.count();
        for (int index = Mask.wordCount(valid.length()) - 1; index >= 0; index--) {
            long word = words[index];
            int base = index * Long.SIZE;
            for (int bit = Math.min(Long.SIZE, valid.length() - base) - 1; bit >= 0; bit--) {
                source -= (int) (word >>> bit) & 1;
                values[base + bit] = values[source];
            }
        }
    }

    /// Sets the null positions to one value.
    public static void fill(int[] values, Mask valid, int value)
    {
        long[] words = valid.words();
        for (int index = 0; index < Mask.wordCount(valid.length()); index++) {
            int base = index * Long.SIZE;
            for (long word = ~words[index] & -1L >>> -Math.min(Long.SIZE, valid.length() - base); word != 0; word &= word - 1) {
                values[base + Long.numberOfTrailingZeros(word)] = value;
            }
        }
    }
}
