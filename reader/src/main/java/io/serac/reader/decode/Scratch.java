package io.serac.reader.decode;

import static io.airlift.slice.SizeOf.sizeOf;

/// Arrays for intermediate values, reused by one reader. Their content lasts until the next request for the same kind.
public final class Scratch
{
    private int[] ints = new int[0];
    private int[] ids = new int[0];
    private long[] longs = new long[0];

    public int[] ints(int length)
    {
        if (ints.length < length) {
            ints = new int[Math.max(length, 2 * ints.length)];
        }
        return ints;
    }

    public int[] ids(int length)
    {
        if (ids.length < length) {
            ids = new int[Math.max(length, 2 * ids.length)];
        }
        return ids;
    }

    public long[] longs(int length)
    {
        if (longs.length < length) {
            longs = new long[Math.max(length, 2 * longs.length)];
        }
        return longs;
    }

    public long retainedBytes()
    {
        return sizeOf(ints) + sizeOf(ids) + sizeOf(longs);
    }
}
