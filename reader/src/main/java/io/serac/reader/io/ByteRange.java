package io.serac.reader.io;

public record ByteRange(long start, long end)
{
    public static final ByteRange EMPTY = new ByteRange(0, 0);

    public long length()
    {
        return end - start;
    }

    public boolean isEmpty()
    {
        return end <= start;
    }
}
