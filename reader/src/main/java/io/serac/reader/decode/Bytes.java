package io.serac.reader.decode;

import io.serac.reader.BufferPool;
import io.serac.reader.io.DataException;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

/// Unaligned little-endian access to byte arrays.
public final class Bytes
{
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

    private Bytes() {}

    public static int getInt(byte[] bytes, int offset)
    {
        return (int) INTS.get(bytes, offset);
    }

    public static long getLong(byte[] bytes, int offset)
    {
        return (long) LONGS.get(bytes, offset);
    }

    static void setLong(byte[] bytes, int offset, long value)
    {
        LONGS.set(bytes, offset, value);
    }

    /// A new array for the given number of bytes, with padding.
    public static byte[] allocate(long size)
    {
        DataException.checkLimit(size, 1 << 30, "the size of the values decoded at once");
        return new byte[(int) size + BufferPool.PADDING];
    }
}
