package io.serac.reader;

import io.serac.format.PageDecompressor;

import java.io.Closeable;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

import static java.util.Comparator.comparingLong;

/// Keeps idle byte buffers and codec contexts for reuse, up to a number of bytes. One pool serves all threads.
public final class BufferPool
        implements Closeable
{
    /// Every buffer has this many bytes beyond the size asked for, so that kernels may load and store whole vectors at its end.
    public static final int PADDING = 64;

    // Smaller buffers are cheaper to allocate than to pool, and larger ones are too rare
    private static final int SMALLEST_SHIFT = 13;
    private static final int LARGEST_SHIFT = 24;

    private final long maxBytes;
    private final List<Deque<byte[]>> buffersBySize = IntStream.rangeClosed(SMALLEST_SHIFT, LARGEST_SHIFT).<Deque<byte[]>>mapToObj(_ -> new ArrayDeque<>()).toList();
    private final Deque<PageDecompressor> decompressors = new ArrayDeque<>();
    private long idleBytes;
    private boolean closed;

    public BufferPool(long maxBytes)
    {
        this.maxBytes = maxBytes;
    }

    /// A buffer with arbitrary content.
    public byte[] takeBuffer(int size)
    {
        int shift = shiftFor(size);
        if (shift < SMALLEST_SHIFT || shift > LARGEST_SHIFT) {
            return new byte[size + PADDING];
        }
        synchronized (this) {
            byte[] buffer = buffersBySize.get(shift - SMALLEST_SHIFT).pollLast();
            if (buffer != null) {
                idleBytes -= buffer.length;
                return buffer;
            }
        }
        return new byte[(1 << shift) + PADDING];
    }

    /// Takes back a buffer from [#takeBuffer(int)], which its holder must not touch again.
    public void release(byte[] buffer)
    {
        int shift = shiftFor(buffer.length - PADDING);
        if (shift < SMALLEST_SHIFT || shift > LARGEST_SHIFT) {
            return;
        }
        synchronized (this) {
            if (reserve(buffer.length)) {
                buffersBySize.get(shift - SMALLEST_SHIFT).addLast(buffer);
            }
        }
    }

    public synchronized PageDecompressor takeDecompressor()
    {
        if (decompressors.isEmpty()) {
            return new PageDecompressor();
        }
        idleBytes -= PageDecompressor.RETAINED_BYTES;
        return decompressors.removeLast();
    }

    public synchronized void release(PageDecompressor decompressor)
    {
        if (reserve(PageDecompressor.RETAINED_BYTES)) {
            decompressors.addLast(decompressor);
        }
        else {
            decompressor.close();
        }
    }

    public synchronized long idleBytes()
    {
        return idleBytes;
    }

    /// Frees the native memory of idle codec contexts. What is released later is not kept.
    @Override
    public synchronized void close()
    {
        closed = true;
        decompressors.forEach(PageDecompressor::close);
        decompressors.clear();
        buffersBySize.forEach(Deque::clear);
        idleBytes = 0;
    }

    /// Makes room by dropping old buffers, so that sizes which are no longer in demand cannot fill the pool for good.
    private boolean reserve(int bytes)
    {
        if (closed || bytes > maxBytes) {
            return false;
        }
        while (idleBytes + bytes > maxBytes) {
            Deque<byte[]> fullest = Collections.max(buffersBySize, comparingLong(buffers -> buffers.isEmpty() ? 0 : (long) buffers.size() * buffers.getFirst().length));
            if (fullest.isEmpty()) {
                return false;
            }
            idleBytes -= fullest.removeFirst().length;
        }
        idleBytes += bytes;
        return true;
    }

    private static int shiftFor(int size)
    {
        return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(size, 1) - 1);
    }
}
