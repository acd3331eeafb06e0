package io.serac.reader.decode;

import static io.serac.reader.io.DataException.checkData;
import static io.serac.reader.io.DataException.damaged;

/// A position in a stretch of a page, which refuses to pass the stretch's end.
public final class ByteCursor
{
    final byte[] bytes;
    final int end;
    int position;

    public ByteCursor(byte[] bytes, int position, int end)
    {
        this.bytes = bytes;
        this.position = position;
        this.end = end;
    }

    /// Steps over some bytes, and returns a cursor of their own.
    public ByteCursor split(long length)
    {
        int start = take(length);
        return new ByteCursor(bytes, start, position);
    }

    /// Steps over bytes that are led by their 32-bit length.
    public ByteCursor splitPrefixed()
    {
        return split(Bytes.getInt(bytes, take(Integer.BYTES)));
    }

    ByteCursor copy()
    {
        return new ByteCursor(bytes, position, end);
    }

    public byte[] bytes()
    {
        return bytes;
    }

    public int position()
    {
        return position;
    }

    public void moveTo(int position)
    {
        this.position = position;
    }

    public int remaining()
    {
        return end - position;
    }

    /// Steps over some bytes, and returns where they start.
    public int take(long length)
    {
        checkData(length >= 0 && length <= end - position, "a page ends too early");
        position += (int) length;
        return position - (int) length;
    }

    int readByte()
    {
        return bytes[take(1)] & 0xFF;
    }

    long readVarint()
    {
        int first = readByte();
        return first < 0x80 ? first : readLongVarint(first);
    }

    public long readZigzag()
    {
        long value = readVarint();
        return (value >>> 1) ^ -(value & 1);
    }

    private long readLongVarint(int first)
    {
        long value = first & 0x7F;
        for (int shift = 7; shift < Long.SIZE; shift += 7) {
            int next = readByte();
            value |= (long) (next & 0x7F) << shift;
            if (next < 0x80) {
                return value;
            }
        }
        throw damaged("a page has a number that never ends");
    }
}
