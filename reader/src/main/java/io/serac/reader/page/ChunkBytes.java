package io.serac.reader.page;

import io.serac.reader.BufferPool;
import io.serac.reader.io.ByteRange;
import io.serac.reader.io.DataException;
import io.serac.reader.io.PlannedInput;
import io.serac.reader.metadata.ChunkMetadata;
import io.serac.reader.metadata.PageHeader;
import io.serac.reader.metadata.ThriftReader;
import org.apache.parquet.format.CompressionCodec;

import java.io.IOException;
import java.util.zip.CRC32;

import static io.serac.format.ParquetLimits.MAX_PAGE_BYTES;
import static io.serac.format.ParquetLimits.MAX_PAGE_VALUES;
import static io.serac.reader.io.DataException.checkData;
import static io.serac.reader.io.DataException.checkLimit;
import static io.serac.reader.io.DataException.damaged;

/// Reads the headers and bodies of a chunk's pages through one buffer.
final class ChunkBytes
{
    private static final int MAX_HEADER_BYTES = 16 * 1024 * 1024;
    // A page that claims more must be borne out by the footer, and by the best ratio that any codec reaches
    private static final int TRUSTED_PAGE_BYTES = 4 * 1024 * 1024;
    private static final long MAX_COMPRESSION_RATIO = 1 << 15;
    // Each read takes in this much more, which saves the next header a read of its own
    private static final int READ_AHEAD = 2048;
    private static final int USUAL_HEADER_BYTES = 256;
    private static final byte[] NO_BUFFER = new byte[0];

    private final ReadContext context;
    private final ChunkMetadata chunk;
    private final PlannedInput input;

    private byte[] buffer = NO_BUFFER;
    private long bufferStart;
    private long bufferEnd;

    ChunkBytes(ReadContext context, ChunkMetadata chunk)
    {
        this.context = context;
        this.chunk = chunk;
        this.input = new PlannedInput(context.input());
        context.input().checkRange(chunk.pages().start(), chunk.pages().length());
    }

    PlannedInput input()
    {
        return input;
    }

    /// @param page counted from the chunk's first, which may be its dictionary
    /// @param limit where the page must have ended
    PageHeader readHeader(int page, long position, long limit)
    {
        for (long size = USUAL_HEADER_BYTES; ; size *= 16) {
            checkLimit(size, MAX_HEADER_BYTES, "the size of a page header");
            int offset = fill(position, Math.min(position + size, limit), limit);
            ThriftReader in = new ThriftReader(buffer, offset, (int) (Math.min(bufferEnd, limit) - bufferStart));
            try {
                PageHeader header = new PageHeader(in);
                checkData(chunk.acceptsHeader(page, buffer, offset, header.size()), "a page's header does not match its check in the footer");
                checkData(header.compressedSize() <= limit - position - header.size(), "a page runs past its end");
                return header;
            }
            catch (DataException e) {
                if (!in.isTruncated() || bufferEnd >= limit) {
                    throw e;
                }
            }
        }
    }

    /// Fetches a page whose extent is known in a single read.
    PageHeader readHeader(int page, ByteRange location)
    {
        checkLimit(location.length(), MAX_PAGE_BYTES, "the size of a page");
        fill(location.start(), location.end(), location.end());
        return readHeader(page, location.start(), location.end());
    }

    /// Verifies and decompresses a page into a buffer from the pool. The levels of version 2 are put after the values.
    ///
    /// @param limit how far it may read ahead
    byte[] readBody(long position, PageHeader header, long limit)
    {
        int size = header.uncompressedSize();
        checkData(size <= TRUSTED_PAGE_BYTES || (size <= chunk.uncompressedSize() && size <= header.compressedSize() * MAX_COMPRESSION_RATIO), "a page claims more bytes than it can hold");
        checkLimit(Math.max(size, header.compressedSize()), MAX_PAGE_BYTES, "the size of a page");
        checkLimit(header.valueCount(), MAX_PAGE_VALUES, "the number of values in a page");
        CompressionCodec codec = header.isCompressed() ? chunk.codec() : CompressionCodec.UNCOMPRESSED;

        long start = position + header.size();
        int offset = fill(start, start + header.compressedSize(), Math.max(limit, start + header.compressedSize()));
        if (header.checksum().isPresent()) {
            CRC32 checksum = new CRC32();
            checksum.update(buffer, offset, header.compressedSize());
            checkData((int) checksum.getValue() == header.checksum().getAsInt(), "a page's checksum does not match its content");
        }

        int levels = header.repetitionBytes() + header.definitionBytes();
        byte[] body = context.options().buffers().takeBuffer(size);
        try {
            context.decompressor().decompress(codec, buffer, offset + levels, header.compressedSize() - levels, body, size - levels);
        }
        catch (IOException e) {
            throw damaged(String.valueOf(e.getMessage()));
        }
        System.arraycopy(buffer, offset, body, size - levels, levels);
        return body;
    }

    long retainedBytes()
    {
        return buffer.length + input.retainedBytes();
    }

    void close()
    {
        context.options().buffers().release(buffer);
        buffer = NO_BUFFER;
        bufferEnd = bufferStart;
        input.close();
    }

    /// Returns where `start` lies in the buffer.
    private int fill(long start, long end, long readAheadLimit)
    {
        if (start < bufferStart || end > bufferEnd) {
            int length = (int) (Math.min(end + READ_AHEAD, readAheadLimit) - start);
            if (length > buffer.length - BufferPool.PADDING) {
                byte[] larger = context.options().buffers().takeBuffer(length);
                context.options().buffers().release(buffer);
                buffer = larger;
            }
            bufferStart = start;
            bufferEnd = start;
            input.read(start, buffer, length);
            bufferEnd = start + length;
        }
        return (int) (start - bufferStart);
    }
}
