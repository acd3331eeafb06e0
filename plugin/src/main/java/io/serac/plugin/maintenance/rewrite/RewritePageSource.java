package io.serac.plugin.maintenance.rewrite;

import io.airlift.slice.Slice;
import io.serac.planner.schema.Column;
import io.serac.planner.split.ScanFile;
import io.serac.plugin.execute.ReportSink;
import io.serac.plugin.read.Rows;
import io.serac.plugin.read.TableReader;
import io.serac.plugin.write.file.DataWriter;
import io.trino.spi.Page;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.connector.SourcePage;
import org.jspecify.annotations.Nullable;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;

/// Rewrites one group, a page a call so that other queries get their turns. Its only output is its [RewriteReport]s.
final class RewritePageSource
        implements ConnectorPageSource
{
    /// One reading of all the group's live rows.
    record Pass(List<Column> columns, Consumer<Page> consumer, Runnable end) {}

    /// What the passes hold besides the writer.
    interface Buffer
    {
        Buffer NONE = new Buffer() {};

        default long retainedBytes()
        {
            return 0;
        }

        default void close() {}
    }

    private final int group;
    private final TableReader reader;
    private final List<ScanFile> files;
    private final Deque<Pass> passes;
    private final DataWriter writer;
    private final Buffer buffer;
    private final MemoryContext memory;

    private int nextFile;
    private @Nullable Rows rows;
    private long readBytes;
    private long readRows;
    private boolean finished;

    RewritePageSource(int group, TableReader reader, List<ScanFile> files, List<Pass> passes, DataWriter writer, Buffer buffer, MemoryContext memory)
    {
        this.group = group;
        this.reader = reader;
        this.files = files;
        this.passes = new ArrayDeque<>(passes);
        this.writer = writer;
        this.buffer = buffer;
        this.memory = memory;
    }

    @Override
    public @Nullable SourcePage getNextSourcePage()
    {
        if (finished) {
            return null;
        }
        if (passes.isEmpty()) {
            List<Slice> reports = writer.finish().stream().map(fragment -> new RewriteReport(group, fragment.files()).encode()).toList();
            finished = true;
            return ReportSink.page(reports.isEmpty() ? List.of(new RewriteReport(group, List.of()).encode()) : reports);
        }
        advance(passes.element());
        memory.setBytes(writer.retainedBytes() + buffer.retainedBytes() + (rows == null ? 0 : rows.retainedBytes()));
        return null;
    }

    private void advance(Pass pass)
    {
        if (rows == null && nextFile == files.size()) {
            nextFile = 0;
            passes.remove().end().run();
        }
        else if (rows == null) {
            rows = reader.read(files.get(nextFile), pass.columns(), memory);
        }
        else if (rows.isFinished()) {
            rows.close();
            rows = null;
            readBytes += files.get(nextFile).file().size();
            nextFile++;
        }
        else if (rows.next() instanceof SourcePage page) {
            readRows += page.getPositionCount();
            pass.consumer().accept(page.getPage());
        }
    }

    @Override
    public long getCompletedBytes()
    {
        return readBytes;
    }

    @Override
    public OptionalLong getCompletedPositions()
    {
        return OptionalLong.of(readRows);
    }

    @Override
    public long getReadTimeNanos()
    {
        return 0;
    }

    @Override
    public boolean isFinished()
    {
        return finished;
    }

    @Override
    public void close()
            throws IOException
    {
        try (Rows _ = rows; Closeable _ = buffer::close) {
            rows = null;
            if (!finished) {
                finished = true;
                writer.abort();
            }
        }
    }
}
