package io.serac.format;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import io.airlift.compress.v3.Compressor;
import io.airlift.compress.v3.lz4.Lz4Compressor;
import io.airlift.compress.v3.snappy.SnappyCompressor;
import io.trino.spi.TrinoException;
import org.apache.parquet.format.CompressionCodec;

import java.nio.ByteBuffer;
import java.util.OptionalInt;
import java.util.zip.CRC32;
import java.util.zip.Deflater;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

/// Compresses pages with one codec. It holds native memory until closed, and serves one thread at a time.
public sealed interface PageCompressor
        extends AutoCloseable
{
    /// @param level for zstd and gzip; the other codecs have none
    static PageCompressor create(CompressionCodec codec, OptionalInt level)
    {
        return switch (codec) {
            case UNCOMPRESSED -> new Copying();
            case ZSTD -> new Zstandard(new ZstdCompressCtx().setLevel(level.orElseGet(Zstd::defaultCompressionLevel)));
            case GZIP -> new Gzip(level.orElse(Deflater.DEFAULT_COMPRESSION));
            case SNAPPY -> new Raw(SnappyCompressor.create());
            case LZ4_RAW -> new Raw(Lz4Compressor.create());
            case LZ4 -> new HadoopLz4(Lz4Compressor.create());
            case BROTLI, LZO -> throw new TrinoException(NOT_SUPPORTED, "Parquet compression codec %s is not supported".formatted(codec));
        };
    }

    int maxCompressedLength(int length);

    /// Returns the compressed length. The output must have room for [#maxCompressedLength(int)] bytes from its offset.
    int compress(byte[] input, int offset, int length, byte[] output, int outputOffset);

    @Override
    default void close() {}

    record Copying()
            implements PageCompressor
    {
        @Override
        public int maxCompressedLength(int length)
        {
            return length;
        }

        @Override
        public int compress(byte[] input, int offset, int length, byte[] output, int outputOffset)
        {
            System.arraycopy(input, offset, output, outputOffset, length);
            return length;
        }
    }

    record Zstandard(ZstdCompressCtx context)
            implements PageCompressor
    {
        @Override
        public int maxCompressedLength(int length)
        {
            return Math.toIntExact(Zstd.compressBound(length));
        }

        @Override
        public int compress(byte[] input, int offset, int length, byte[] output, int outputOffset)
        {
            return context.compressByteArray(output, outputOffset, output.length - outputOffset, input, offset, length);
        }

        @Override
        public void close()
        {
            context.close();
        }
    }

    record Raw(Compressor compressor)
            implements PageCompressor
    {
        @Override
        public int maxCompressedLength(int length)
        {
            return compressor.maxCompressedLength(length);
        }

        @Override
        public int compress(byte[] input, int offset, int length, byte[] output, int outputOffset)
        {
            return compressor.compress(input, offset, length, output, outputOffset, output.length - outputOffset);
        }
    }

    /// LZ4 blocks, each led by its raw and compressed lengths.
    record HadoopLz4(Compressor compressor)
            implements PageCompressor
    {
        // Hadoop reads a block, raw or compressed, into a buffer of 256 kB
        private static final int BLOCK_SIZE = 128 * 1024;
        private static final int HEADER_SIZE = 2 * Integer.BYTES;

        @Override
        public int maxCompressedLength(int length)
        {
            return Math.multiplyExact(length / BLOCK_SIZE + 1, HEADER_SIZE + compressor.maxCompressedLength(Math.min(length, BLOCK_SIZE)));
        }

        @Override
        public int compress(byte[] input, int offset, int length, byte[] output, int outputOffset)
        {
            int position = outputOffset;
            for (int done = 0; done < length; done += BLOCK_SIZE) {
                int size = Math.min(BLOCK_SIZE, length - done);
                int start = position + HEADER_SIZE;
                int compressed = compressor.compress(input, offset + done, size, output, start, output.length - start);
                ByteBuffer.wrap(output).putInt(position, size).putInt(position + Integer.BYTES, compressed);
                position = start + compressed;
            }
            return position - outputOffset;
        }
    }

    final class Gzip
            implements PageCompressor
    {
        private static final byte[] HEADER = {0x1F, (byte) 0x8B, Deflater.DEFLATED, 0, 0, 0, 0, 0, 0, (byte) 0xFF};
        private static final int TRAILER_SIZE = 2 * Integer.BYTES;

        private final Deflater deflater;

        private Gzip(int level)
        {
            deflater = new Deflater(level, true);
        }

        @Override
        public int maxCompressedLength(int length)
        {
            // zlib's bound for any settings
            return Math.toIntExact((long) length + length / 8 + length / 64 + 7 + HEADER.length + TRAILER_SIZE);
        }

        @Override
        public int compress(byte[] input, int offset, int length, byte[] output, int outputOffset)
        {
            ByteBuffer target = ByteBuffer.wrap(output).order(LITTLE_ENDIAN).position(outputOffset).put(HEADER);
            deflater.reset();
            deflater.setInput(input, offset, length);
            deflater.finish();
            while (!deflater.finished() && target.hasRemaining()) {
                deflater.deflate(target);
            }
            CRC32 checksum = new CRC32();
            checksum.update(input, offset, length);
            return target.putInt((int) checksum.getValue()).putInt(length).position() - outputOffset;
        }

        @Override
        public void close()
        {
            deflater.end();
        }
    }
}
