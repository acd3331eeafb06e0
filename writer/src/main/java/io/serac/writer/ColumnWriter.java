package io.serac.writer;

import com.google.common.io.CountingOutputStream;
import io.serac.writer.WrittenFile.ColumnMetrics;
import io.trino.spi.block.ValueBlock;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.Optional;

/// One leaf across all row groups. Holds buffers only while the current row group has rows.
final class ColumnWriter
{
    /// An estimate of this object and the schema nodes that lead to it.
    private static final int EMPTY_BYTES = 200;

    private final LeafLayout layout;
    private final WriteOptions options;
    private final WriterWorkspace workspace;
    private ColumnTotals totals = ColumnTotals.EMPTY;
    private @Nullable ChunkWriter chunk;

    ColumnWriter(LeafLayout layout, WriteOptions options, WriterWorkspace workspace)
    {
        this.layout = layout;
        this.options = options;
        this.workspace = workspace;
    }

    void write(ValueBlock block, Entries entries, int rowCount)
    {
        chunk().write(block, entries, rowCount);
    }

    void flushPage()
    {
        chunk().flushPage(false);
    }

    WrittenChunk flushChunk(CountingOutputStream output)
            throws IOException
    {
        WrittenChunk written = chunk().writeTo(output);
        totals = totals.plus(layout, chunk().totals());
        chunk = null;
        return written;
    }

    int fieldId()
    {
        return layout.node().field().id();
    }

    ColumnMetrics metrics()
    {
        Optional<Bounds> bounds = Optional.ofNullable(totals.bounds());
        return new ColumnMetrics(
                layout.type(),
                totals.bytes(),
                totals.entryCount(),
                totals.nullCount(),
                totals.nanCount(),
                bounds.map(Bounds::min).map(layout::toNative),
                bounds.map(Bounds::max).map(layout::toNative));
    }

    long estimatedChunkBytes()
    {
        return chunk == null ? 0 : chunk.estimatedBytes(totals);
    }

    long retainedBytes()
    {
        return EMPTY_BYTES + totals.retainedBytes() + (chunk == null ? 0 : chunk.retainedBytes());
    }

    private ChunkWriter chunk()
    {
        if (chunk == null) {
            chunk = new ChunkWriter(layout, options, workspace);
        }
        return chunk;
    }
}
