package io.serac.plugin.write.sort;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Ints;
import io.airlift.compress.v3.lz4.Lz4Compressor;
import io.airlift.compress.v3.lz4.Lz4Decompressor;
import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceInput;
import io.airlift.slice.Slices;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import org.jspecify.annotations.Nullable;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

/// Runs of pages in one local file, which is created on first use. Where the system allows it the file has no name,
/// so that not even a crash leaves it behind.
final class SpillFile
        implements Closeable
{
    private record Extent(long offset, int length, int rawLength) {}

    private final Path folder;
    private final int channelCount;
    private final FlatBlockSerde serde = new FlatBlockSerde();
    private final Supplier<Lz4Compressor> compressor = Suppliers.memoize(Lz4Compressor::create);
    private final List<Extent> openRun = new ArrayList<>();
    private @Nullable FileChannel channel;
    private int largestPageBytes;

    SpillFile(Path folder, int channelCount)
    {
        this.folder = folder;
        this.channelCount = channelCount;
    }

    void write(Page page)
            throws IOException
    {
        if (channel == null) {
            channel = FileChannel.open(Files.createTempFile(Files.createDirectories(folder), "serac-", ".spill"), READ, WRITE, DELETE_ON_CLOSE);
        }
        DynamicSliceOutput output = new DynamicSliceOutput(Ints.saturatedCast(page.getSizeInBytes()));
        for (int index = 0; index < channelCount; index++) {
            serde.writeBlock(output, page.getBlock(index));
        }
        Slice raw = output.slice();
        largestPageBytes = Math.max(largestPageBytes, raw.length());
        byte[] compressed = new byte[compressor.get().maxCompressedLength(raw.length())];
        int length = compressor.get().compress(raw.byteArray(), raw.byteArrayOffset(), raw.length(), compressed, 0, compressed.length);
        openRun.add(new Extent(channel.position(), length, raw.length()));
        for (ByteBuffer bytes = ByteBuffer.wrap(compressed, 0, length); bytes.hasRemaining(); ) {
            channel.write(bytes);
        }
    }

    int largestPageBytes()
    {
        return largestPageBytes;
    }

    /// The pages written since the last call.
    Run endRun()
    {
        Run run = new Run(List.copyOf(openRun).iterator());
        openRun.clear();
        return run;
    }

    @Override
    public void close()
            throws IOException
    {
        if (channel != null) {
            channel.close();
        }
    }

    final class Run
    {
        private final Iterator<Extent> extents;

        private Run(Iterator<Extent> extents)
        {
            this.extents = extents;
        }

        boolean hasNext()
        {
            return extents.hasNext();
        }

        Page read()
                throws IOException
        {
            Extent extent = extents.next();
            byte[] compressed = new byte[extent.length()];
            for (ByteBuffer bytes = ByteBuffer.wrap(compressed); bytes.hasRemaining(); ) {
                if (requireNonNull(channel).read(bytes, extent.offset() + bytes.position()) < 0) {
                    throw new EOFException("Spill file in %s was cut short".formatted(folder));
                }
            }
            byte[] raw = new byte[extent.rawLength()];
            Lz4Decompressor.create().decompress(compressed, 0, compressed.length, raw, 0, raw.length);
            SliceInput input = Slices.wrappedBuffer(raw).getInput();
            Block[] blocks = new Block[channelCount];
            Arrays.setAll(blocks, _ -> serde.readBlock(input));
            return new Page(blocks);
        }
    }
}
