package io.serac.plugin.write.file;

import com.google.common.base.Throwables;
import io.serac.planner.schema.Layout;
import io.serac.planner.schema.Partition;
import io.serac.planner.split.StoredFile;
import io.serac.plugin.batch.FormatWriter;
import io.serac.plugin.write.partition.Partitions;
import io.serac.writer.WrittenFile;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import org.apache.iceberg.MetricsModes.MetricsMode;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

import static io.serac.common.SeracErrorCode.ICEBERG_WRITER_DATA_ERROR;
import static io.serac.format.ParquetLimits.MAX_ROWS;

/// Writes one partition's rows, and starts another file whenever one reaches the target size.
public final class PartitionWriter
{
    private static final int MAX_ROWS_PER_CHECK = 8192;

    /// What all of an owner's files have in common.
    ///
    /// @param finished takes each complete file
    public record Shared(
            OutputFiles files,
            FormatWriter.Factory format,
            List<NestedField> columns,
            Function<Integer, MetricsMode> metricsModes,
            long targetFileBytes,
            int sortOrderId,
            Consumer<NewFile> finished) {}

    private record OpenFile(String path, OutputStream stream, FormatWriter writer) {}

    private interface Action
    {
        void run(OpenFile file)
                throws IOException;
    }

    private final Shared shared;
    private final Layout layout;
    private final Partition partition;
    private @Nullable OpenFile file;
    private long fileRows;
    private long retainedBytes;

    public PartitionWriter(Shared shared, Layout layout, Partition partition)
    {
        this.shared = shared;
        this.layout = layout;
        this.partition = partition;
    }

    /// @param positions null for the rows from `from` to `to` themselves
    public void write(Page page, int @Nullable [] positions, int from, int to)
    {
        long rowBytes = 1 + page.getSizeInBytes() / Math.max(1, page.getPositionCount());
        int step = Math.clamp(shared.targetFileBytes() / 8 / rowBytes, 1, MAX_ROWS_PER_CHECK);
        for (int start = from; start < to; start += step) {
            if (Thread.currentThread().isInterrupted()) {
                throw new TrinoException(ICEBERG_WRITER_DATA_ERROR, "Writing was interrupted");
            }
            int offset = start;
            int count = Math.min(step, to - start);
            // Rows that compress to nothing never reach the target size
            if (fileRows + count > MAX_ROWS) {
                endFile();
            }
            fileRows += count;
            run(open -> {
                if (positions == null) {
                    open.writer().write(page.getRegion(offset, count));
                }
                else {
                    open.writer().write(page, positions, offset, count);
                }
            });
            if (fileBytes() >= shared.targetFileBytes()) {
                // The estimate is too high while rows await compression
                flush();
                if (fileBytes() >= 0.8 * shared.targetFileBytes()) {
                    endFile();
                }
            }
        }
    }

    public long fileBytes()
    {
        return file == null ? 0 : file.writer().estimatedFileBytes();
    }

    public long retainedBytes()
    {
        return retainedBytes;
    }

    public void flush()
    {
        if (file != null) {
            run(open -> open.writer().flush());
        }
    }

    public void endFile()
    {
        if (file == null) {
            return;
        }
        run(open -> {
            WrittenFile written = open.writer().finish();
            open.stream().close();
            shared.finished().accept(new NewFile(
                    new StoredFile(open.path(), shared.format().format(), written.fileBytes(), written.rowCount()),
                    Partitions.encode(partition, layout),
                    FileMetrics.of(written.columns(), shared.columns(), shared.metricsModes()),
                    written.rowGroupOffsets(),
                    shared.sortOrderId()));
        });
        file = null;
        fileRows = 0;
        retainedBytes = 0;
    }

    private void run(Action action)
    {
        if (file == null) {
            String path = shared.files().newPath(shared.format().format(), layout, partition);
            OutputStream stream = shared.files().open(path);
            file = new OpenFile(path, stream, shared.format().create(stream));
        }
        OpenFile open = file;
        try {
            action.run(open);
        }
        catch (IOException | UncheckedIOException e) {
            throw new TrinoException(ICEBERG_WRITER_DATA_ERROR, "Cannot write file %s: %s".formatted(open.path(), Throwables.getRootCause(e).getMessage()), e);
        }
        retainedBytes = open.writer().retainedBytes();
    }
}
