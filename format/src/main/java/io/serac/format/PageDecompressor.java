package io.serac.format;

import com.github.luben.zstd.ZstdDecompressCtx;
import io.airlift.compress.v3.Decompressor;
import io.airlift.compress.v3.lz4.Lz4Decompressor;
import io.airlift.compress.v3.snappy.SnappyDecompressor;
import io.trino.spi.TrinoException;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/// Decompresses pages of any codec. It holds native memory until closed, and serves one thread at a time.
public final class PageDecompressor
        implements AutoCloseable
{
    /// Roughly the size of a zstd context.
    public static final int RETAINED_BYTES = 160 * 1024;

    private @Nullable ZstdDecompressCtx zstd;
    private @Nullable Decompressor snappy;
    private @Nullable Decompressor lz4;

    /// Fills exactly `outputLength` bytes of the output, from its start.
    ///
    /// @throws IOException if the input is damaged, or holds another number of bytes
    public void decompress(CompressionCodec codec, byte[] input, int offset, int length, byte[] output, int outputLength)
            throws IOException
    {
        if (codec == CompressionCodec.BROTLI || codec == CompressionCodec.LZO) {
            throw new TrinoException(NOT_SUPPORTED, "Parquet compression codec %s is not supported".formatted(codec));
        }
        if (outputLength == 0) {
            // Writers differ on whether nothing compresses to nothing or to an empty frame
            return;
        }
        int actual;
        try {
            actual = switch (codec) {
                case ZSTD -> zstd().decompressByteArray(output, 0, outputLength, input, offset, length);
                case SNAPPY -> snappy().decompress(input, offset, length, output, 0, outputLength);
                case LZ4_RAW -> lz4().decompress(input, offset, length, output, 0, outputLength);
                case LZ4 -> legacyLz4(input, offset, length, output, outputLength);
                case GZIP -> gzip(input, offset, length, output, outputLength);
                default -> {
                    System.arraycopy(input, offset, output, 0, Math.min(length, outputLength));
                    yield length;
                }
            };
        }
        catch (RuntimeException e) {
            throw new IOException("invalid %s data: %s".formatted(codec, e.getMessage()), e);
        }
        if (actual != outputLength) {
            throw new IOException("%s data does not hold the %s bytes that its header states".formatted(codec, outputLength));
        }
    }

    private static int gzip(byte[] input, int offset, int length, byte[] output, int outputLength)
            throws IOException
    {
        try (InputStream stream = new GZIPInputStream(new ByteArrayInputStream(input, offset, length), Math.clamp(length, 1, 64 * 1024))) {
            int actual = stream.readNBytes(output, 0, outputLength);
            // Reading on to the end verifies the trailer's checksum
            return stream.read() < 0 ? actual : actual + 1;
        }
    }

    /// The codec named LZ4 is in Hadoop's framing when Java wrote it, and a bare block when early C++ did.
    private int legacyLz4(byte[] input, int offset, int length, byte[] output, int outputLength)
    {
        try {
            return hadoopLz4(ByteBuffer.wrap(input, offset, length), output, outputLength);
        }
        catch (RuntimeException _) {
            return lz4().decompress(input, offset, length, output, 0, outputLength);
        }
    }

    /// Each block states its raw length, and is followed by as many length-prefixed chunks as fill it.
    private int hadoopLz4(ByteBuffer input, byte[] output, int outputLength)
    {
        int position = 0;
        while (position < outputLength) {
            int blockSize = input.getInt();
            checkArgument(blockSize >= 0 && blockSize <= outputLength - position, "block is larger than the page");
            int blockEnd = position + blockSize;
            while (position < blockEnd) {
                int chunkSize = input.getInt();
                checkArgument(chunkSize > 0 && chunkSize <= input.remaining(), "chunk is larger than the page");
                position += lz4().decompress(input.array(), input.position(), chunkSize, output, position, blockEnd - position);
                input.position(input.position() + chunkSize);
            }
        }
        return position;
    }

    private ZstdDecompressCtx zstd()
    {
        if (zstd == null) {
            zstd = new ZstdDecompressCtx();
        }
        return zstd;
    }

    private Decompressor snappy()
    {
        if (snappy == null) {
            snappy = SnappyDecompressor.create();
        }
        return snappy;
    }

    private Decompressor lz4()
    {
        if (lz4 == null) {
            lz4 = Lz4Decompressor.create();
        }
        return lz4;
    }

    @Override
    public void close()
    {
        if (zstd != null) {
            zstd.close();
            zstd = null;
        }
    }
}
