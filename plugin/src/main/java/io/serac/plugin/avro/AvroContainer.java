package io.serac.plugin.avro;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.google.common.io.ByteStreams;
import io.airlift.compress.v3.snappy.SnappyDecompressor;
import io.airlift.slice.DynamicSliceOutput;
import io.serac.reader.decode.ByteCursor;
import io.serac.reader.io.DataException;
import io.serac.reader.io.FileInput;
import org.apache.avro.file.DataFileConstants;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;

import static io.serac.reader.io.DataException.checkData;
import static io.serac.reader.io.DataException.checkLimit;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.apache.avro.file.DataFileConstants.MAGIC;
import static org.apache.avro.file.DataFileConstants.SYNC_SIZE;

/// The header and blocks of an Avro file.
///
/// Avro's own reader cannot count a block's records without decompressing it, allocates whatever size a header
/// states, and takes a file that is cut short for a complete one.
final class AvroContainer
{
    private static final int MAX_BLOCK_BYTES = 512 << 20;
    private static final int MAX_VARINT_BYTES = 10;
    private static final int LOCAL_READ_BYTES = 128 << 10;
    private static final int REMOTE_READ_BYTES = 4 << 20;
    // A Snappy copy of 64 bytes takes three
    private static final int MAX_SNAPPY_RATIO = 22;

    private final FileInput input;
    private final Map<String, String> metadata = new HashMap<>();
    private final byte[] sync;
    private long position;
    private byte[] window = new byte[0];
    private long windowStart;
    private int windowLength;
    private int blockOffset;
    private int blockLength;

    AvroContainer(FileInput input)
    {
        this.input = input;
        checkData(Arrays.equals(readBytes(MAGIC.length), MAGIC), "it does not start as an Avro file does");
        for (long count = readLong(); count != 0; count = readLong()) {
            if (count < 0) {
                readLong();
            }
            for (long entry = Math.abs(count); entry > 0; entry--) {
                String key = new String(readBytes(readLong()), UTF_8);
                String value = new String(readBytes(readLong()), UTF_8);
                if (key.equals(DataFileConstants.SCHEMA) || key.equals(DataFileConstants.CODEC)) {
                    metadata.put(key, value);
                }
            }
        }
        sync = readBytes(SYNC_SIZE);
    }

    String schema()
    {
        checkData(metadata.containsKey(DataFileConstants.SCHEMA), "its header has no schema");
        return requireNonNull(metadata.get(DataFileConstants.SCHEMA));
    }

    /// Where the next block starts.
    long position()
    {
        return position;
    }

    /// Moves to the first block that starts at or after an offset, without a look at those before it.
    void jumpTo(long offset)
    {
        if (offset <= position) {
            return;
        }
        for (position = offset - SYNC_SIZE; position < input.size() - SYNC_SIZE; position++) {
            if (isSync(load(SYNC_SIZE))) {
                break;
            }
        }
        position += SYNC_SIZE;
    }

    /// Steps over the next block, and returns the number of its records.
    int nextBlock()
    {
        long count = readLong();
        long length = readLong();
        checkData(count >= 0 && count <= Integer.MAX_VALUE && length >= 0, "a block has an invalid header");
        blockOffset = take(length + SYNC_SIZE);
        blockLength = (int) length;
        checkData(isSync(blockOffset + blockLength), "a block does not end with the file's marker");
        return (int) count;
    }

    /// Appends the records of the block last stepped over.
    void decompress(DynamicSliceOutput records)
            throws IOException
    {
        InputStream stored = new ByteArrayInputStream(window, blockOffset, blockLength);
        String codec = metadata.getOrDefault(DataFileConstants.CODEC, DataFileConstants.NULL_CODEC);
        switch (codec) {
            case DataFileConstants.NULL_CODEC -> records.writeBytes(window, blockOffset, blockLength);
            case DataFileConstants.SNAPPY_CODEC -> records.writeBytes(snappy());
            case DataFileConstants.ZSTANDARD_CODEC -> drain(new ZstdInputStreamNoFinalizer(stored, RecyclingBufferPool.INSTANCE), records);
            case DataFileConstants.BZIP2_CODEC -> drain(new BZip2CompressorInputStream(stored), records);
            case DataFileConstants.DEFLATE_CODEC -> {
                try (Inflater inflater = new Inflater(true)) {
                    drain(new InflaterInputStream(stored, inflater, Math.clamp(blockLength, 1, LOCAL_READ_BYTES)), records);
                }
            }
            default -> throw DataException.unsupported("Avro compression codec '%s'".formatted(codec));
        }
    }

    long retainedBytes()
    {
        return window.length;
    }

    private static void drain(InputStream stream, DynamicSliceOutput records)
            throws IOException
    {
        try (stream) {
            checkLimit(ByteStreams.limit(stream, MAX_BLOCK_BYTES + 1L).transferTo(records), MAX_BLOCK_BYTES, "the size of a block");
        }
    }

    private byte[] snappy()
    {
        int length = blockLength - Integer.BYTES;
        checkData(length > 0, "a block has no checksum");
        SnappyDecompressor snappy = SnappyDecompressor.create();
        int size = snappy.getUncompressedLength(window, blockOffset);
        checkData(size >= 0 && size / MAX_SNAPPY_RATIO <= length, "a block states a size that it cannot have");
        checkLimit(size, MAX_BLOCK_BYTES, "the size of a block");
        byte[] records = new byte[size];
        snappy.decompress(window, blockOffset, length, records, 0, size);
        CRC32 checksum = new CRC32();
        checksum.update(records);
        checkData((int) checksum.getValue() == ByteBuffer.wrap(window).getInt(blockOffset + length), "a block does not match its checksum");
        return records;
    }

    private boolean isSync(int offset)
    {
        return Arrays.equals(window, offset, offset + SYNC_SIZE, sync, 0, SYNC_SIZE);
    }

    private long readLong()
    {
        int length = Math.clamp(input.size() - position, 1, MAX_VARINT_BYTES);
        int offset = load(length);
        ByteCursor cursor = new ByteCursor(window, offset, offset + length);
        long value = cursor.readZigzag();
        position += length - cursor.remaining();
        return value;
    }

    private byte[] readBytes(long length)
    {
        int offset = take(length);
        return Arrays.copyOfRange(window, offset, offset + (int) length);
    }

    private int take(long length)
    {
        int offset = load(length);
        position += length;
        return offset;
    }

    /// Gets the next bytes into the window, and returns where they are in it.
    private int load(long length)
    {
        checkData(length >= 0 && length <= input.size() - position, "the file ends too early");
        if (position < windowStart || position + length > windowStart + windowLength) {
            checkLimit(length, MAX_BLOCK_BYTES, "the size of a block");
            int ahead = input.isRemote() && position > 0 ? REMOTE_READ_BYTES : LOCAL_READ_BYTES;
            windowStart = position;
            windowLength = (int) Math.min(Math.max(length, ahead), input.size() - position);
            if (window.length < windowLength) {
                window = new byte[windowLength];
            }
            input.read(windowStart, window, 0, windowLength);
        }
        return (int) (position - windowStart);
    }
}
