package io.serac.writer;

import io.serac.format.PageCompressor;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.zip.CRC32;

import static io.airlift.slice.SizeOf.sizeOf;

/// The codec contexts and scratch buffers that writers need only while they finish a page. One workspace serves
/// all writers of one owner, one at a time, and holds native memory until closed.
public final class WriterWorkspace
        implements AutoCloseable
{
    /// Roughly a zstd context at a low level.
    static final int COMPRESSOR_BYTES = 1 << 20;

    private final Map<Compression, PageCompressor> compressors = new HashMap<>();
    private final ZstdTuner zstdTuner = new ZstdTuner();
    private final ByteSink page = new ByteSink();
    private final ByteSink compressed = new ByteSink();
    private final ByteSink header = new ByteSink();
    private int[] integers = {};

    public long retainedBytes()
    {
        return (long) compressors.size() * COMPRESSOR_BYTES + zstdTuner.retainedBytes()
                + page.retainedBytes() + compressed.retainedBytes() + header.retainedBytes() + sizeOf(integers);
    }

    @Override
    public void close()
    {
        compressors.values().forEach(PageCompressor::close);
        compressors.clear();
        zstdTuner.close();
    }

    /// A buffer for a page's body, valid until the next call.
    ByteSink emptyPage()
    {
        page.setSize(0);
        return page;
    }

    /// An array of at least `length` arbitrary values, valid until the next call.
    int[] integers(int length)
    {
        if (length > integers.length) {
            integers = new int[ByteSink.grownCapacity(integers.length, length)];
        }
        return integers;
    }

    /// Compresses `body`, completes `pageHeader` with sizes and checksum, and returns both as they go into the file.
    byte[] sealPage(PageHeader pageHeader, ByteSink body, int fieldId, WriteOptions options)
    {
        PageCompressor compressor = compressor(pageHeader, body, fieldId, options);
        byte[] data = compressed.reserve(compressor.maxCompressedLength(body.size()));
        int length = compressor.compress(body.array(), 0, body.size(), data, 0);
        CRC32 checksum = new CRC32();
        checksum.update(data, 0, length);

        header.setSize(0);
        try {
            Util.writePageHeader(pageHeader.setUncompressed_page_size(body.size()).setCompressed_page_size(length).setCrc((int) checksum.getValue()), header);
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        byte[] sealed = new byte[header.size() + length];
        System.arraycopy(data, 0, sealed, header.size(), length);
        System.arraycopy(header.array(), 0, sealed, 0, header.size());
        return sealed;
    }

    private PageCompressor compressor(PageHeader pageHeader, ByteSink body, int fieldId, WriteOptions options)
    {
        if (options.codec() != CompressionCodec.ZSTD || options.compressionLevel().isPresent()) {
            return compressors.computeIfAbsent(new Compression(options.codec(), options.compressionLevel()), key -> PageCompressor.create(key.codec(), key.level()));
        }
        boolean plain = pageHeader.isSetData_page_header() && pageHeader.getData_page_header().getEncoding() == Encoding.PLAIN;
        return plain ? zstdTuner.forPlainPage(fieldId, body, compressed) : zstdTuner.general();
    }

    private record Compression(CompressionCodec codec, OptionalInt level) {}
}
