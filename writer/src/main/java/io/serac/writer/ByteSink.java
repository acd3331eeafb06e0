package io.serac.writer;

import io.trino.spi.TrinoException;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

import static io.serac.common.SeracErrorCode.ICEBERG_LIMIT_EXCEEDED;

/// A byte buffer that starts empty and lets encoders write straight into its array.
final class ByteSink
        extends OutputStream
{
    static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    static final VarHandle BIG_ENDIAN_LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    /// Room kept past the end, so that loops may load and store whole words there.
    static final int SLACK = 64;

    private static final int MAX_CAPACITY = Integer.MAX_VALUE - 1024;
    private static final byte[] EMPTY = {};

    private byte[] array = EMPTY;
    private int size;

    /// The length to which an array grows so as to hold `needed` elements.
    static int grownCapacity(int capacity, long needed)
    {
        if (needed > MAX_CAPACITY) {
            throw new TrinoException(ICEBERG_LIMIT_EXCEEDED, "A row's values exceed the 2 GB limit of a Parquet page");
        }
        return Math.clamp(2L * capacity, (int) needed, MAX_CAPACITY);
    }

    /// Makes room for `bytes` more, and returns the array to write them to, from [#size()] on.
    byte[] reserve(long bytes)
    {
        long needed = size + bytes + SLACK;
        if (needed > array.length) {
            array = Arrays.copyOf(array, grownCapacity(array.length, needed));
        }
        return array;
    }

    byte[] array()
    {
        return array;
    }

    int size()
    {
        return size;
    }

    void setSize(int size)
    {
        this.size = size;
    }

    @Override
    public void write(int value)
    {
        reserve(1)[size++] = (byte) value;
    }

    @Override
    public void write(byte[] source, int offset, int length)
    {
        System.arraycopy(source, offset, reserve(length), size, length);
        size += length;
    }

    void write(ByteSink source)
    {
        write(source.array, 0, source.size);
    }

    void writeInt(int value)
    {
        INT.set(reserve(Integer.BYTES), size, value);
        size += Integer.BYTES;
    }

    void writeVarInt(long value)
    {
        for (; value >= 0x80; value >>>= 7) {
            write((int) value | 0x80);
        }
        write((int) value);
    }

    void writeTo(OutputStream output)
            throws IOException
    {
        output.write(array, 0, size);
    }

    /// Keeps the first `length` bytes and frees the rest.
    void truncate(int length)
    {
        array = Arrays.copyOf(array, length + SLACK);
        size = length;
    }

    long retainedBytes()
    {
        return array.length;
    }
}
