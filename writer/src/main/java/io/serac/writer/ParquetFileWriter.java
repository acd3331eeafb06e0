package io.serac.writer;

import com.google.common.io.CountingOutputStream;
import io.serac.writer.WrittenFile.ColumnMetrics;
import io.trino.spi.Page;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static com.google.common.collect.ImmutableMap.toImmutableMap;

/// Writes one Parquet file. Not thread-safe.
///
/// The stream stays the caller's to close. Nothing reaches it before the first row group ends, so it may open its
/// file lazily. A writer holds only heap memory: to give up on a file, drop the writer. Once a call has failed, the
/// file is incomplete and further calls are refused.
public final class ParquetFileWriter
{
    /// Batches are small enough for their levels and positions to stay in the processor's cache.
    private static final int MAX_BATCH_ROWS = 4096;
    /// Also bounds how far a row group can overshoot its size.
    private static final long MAX_BATCH_BYTES = 8 << 20;

    private final CountingOutputStream output;
    private final WriteOptions options;
    private final List<SchemaNode> schema;
    private final List<Shredder> shredders;
    private final List<ColumnWriter> leaves = new ArrayList<>();
    private final FooterWriter footer = new FooterWriter();
    private long rowGroupRows;
    private long rowGroupBytes;
    /// False during a call, and so for good after one that failed.
    private boolean usable = true;

    /// @param workspace may serve any number of writers that are never called at the same time
    public ParquetFileWriter(OutputStream output, List<WriteField> fields, WriteOptions options, WriterWorkspace workspace)
    {
        checkArgument(!fields.isEmpty(), "A Parquet file needs a column");
        this.output = new CountingOutputStream(output);
        this.options = options;
        this.schema = fields.stream().map(SchemaNode::column).toList();
        this.shredders = schema.stream()
                .map(column -> new Shredder(column, leaf -> {
                    leaves.add(new ColumnWriter(LeafLayout.of(leaf), options, workspace));
                    return leaves.getLast();
                }))
                .toList();
    }

    /// Writes all rows of a page that has one channel for each field. The page is not retained.
    public void write(Page page)
            throws IOException
    {
        write(page, Selection.range(0, page.getPositionCount()));
    }

    /// Writes the rows at `length` elements of `positions` from `offset` on, in that order.
    public void write(Page page, int[] positions, int offset, int length)
            throws IOException
    {
        Objects.checkFromIndexSize(offset, length, positions.length);
        for (int i = offset; i < offset + length; i++) {
            Objects.checkIndex(positions[i], page.getPositionCount());
        }
        write(page, new Selection(positions, offset, length));
    }

    /// The size that the file would have if it ended now. Too high until each column has compressed a page.
    public long estimatedFileBytes()
    {
        return output.getCount() + rowGroupBytes + footer.estimatedBytes();
    }

    /// The heap that this writer holds, apart from its workspace.
    public long retainedBytes()
    {
        long bytes = footer.retainedBytes();
        for (ColumnWriter leaf : leaves) {
            bytes += leaf.retainedBytes();
        }
        return bytes;
    }

    /// Ends the current row group, if it has rows, and frees its buffers.
    public void flushRowGroup()
            throws IOException
    {
        enter();
        writeRowGroup();
        usable = true;
    }

    public WrittenFile finish()
            throws IOException
    {
        enter();
        writeRowGroup();
        startFile();
        footer.finish(SchemaNode.toElements(schema), options, output);
        Map<Integer, ColumnMetrics> metrics = leaves.stream().filter(leaf -> leaf.fieldId() >= 0).collect(toImmutableMap(ColumnWriter::fieldId, ColumnWriter::metrics));
        return new WrittenFile(footer.rowCount(), output.getCount(), footer.rowGroupOffsets(), metrics);
    }

    private void write(Page page, Selection rows)
            throws IOException
    {
        checkArgument(page.getChannelCount() == shredders.size(), "Page has %s channels for %s columns", page.getChannelCount(), shredders.size());
        enter();
        long rowBytes = 1 + page.getSizeInBytes() / Math.max(1, page.getPositionCount());
        int batchRows = Math.clamp(Math.min(MAX_BATCH_BYTES, options.rowGroupBytes() / 4) / rowBytes, 1, MAX_BATCH_ROWS);
        for (int done = 0; done < rows.count(); ) {
            // All columns end a page at each multiple of the row limit, so that skipping one column's page skips whole pages of the others
            int rowsInPage = (int) (rowGroupRows % options.pageRows());
            if (rowsInPage == 0 && rowGroupRows > 0) {
                leaves.forEach(ColumnWriter::flushPage);
            }
            int count = Math.min(Math.min(batchRows, options.pageRows() - rowsInPage), rows.count() - done);
            writeBatch(page, rows.slice(done, count));
            done += count;
        }
        usable = true;
    }

    private void writeBatch(Page page, Selection rows)
            throws IOException
    {
        Entries entries = Entries.ofRows(rows);
        for (int channel = 0; channel < shredders.size(); channel++) {
            shredders.get(channel).write(page.getBlock(channel), entries, rows.count());
        }
        rowGroupRows += rows.count();
        rowGroupBytes = 0;
        for (ColumnWriter leaf : leaves) {
            rowGroupBytes += leaf.estimatedChunkBytes();
        }
        // Many readers count a row group's rows in an int
        if (rowGroupBytes >= options.rowGroupBytes() || rowGroupRows > Integer.MAX_VALUE - MAX_BATCH_ROWS) {
            writeRowGroup();
        }
    }

    private void writeRowGroup()
            throws IOException
    {
        if (rowGroupRows == 0) {
            return;
        }
        startFile();
        long start = output.getCount();
        List<WrittenChunk> chunks = new ArrayList<>();
        for (ColumnWriter leaf : leaves) {
            chunks.add(leaf.flushChunk(output));
        }
        footer.addRowGroup(chunks, start, rowGroupRows, output);
        rowGroupRows = 0;
        rowGroupBytes = 0;
    }

    private void startFile()
            throws IOException
    {
        if (output.getCount() == 0) {
            output.write(FooterWriter.MAGIC);
        }
    }

    private void enter()
    {
        checkState(usable, "Writer has finished or failed");
        usable = false;
    }
}
