package io.serac.plugin.batch;

import io.serac.common.filter.Filter;
import io.serac.planner.split.ScanFile;
import io.serac.reader.FileField;
import io.serac.reader.FileRows;
import io.serac.reader.Projection;
import io.serac.reader.RowSelection;
import io.serac.reader.decode.Mask;
import io.serac.reader.io.DataException;
import io.serac.reader.io.FileInput;
import io.serac.reader.scan.LazyPage;
import io.serac.reader.scan.SelectionCursor;
import io.trino.spi.block.Block;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.SourcePage;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import static io.serac.format.ParquetLimits.MAX_ROWS;
import static java.util.Objects.requireNonNull;

/// Turns a file's batches into pages of the rows that are selected and match. Columns outside the filter are decoded when a page is asked for them.
public final class BatchReader
        implements FileRows
{
    private final FileInput input;
    private final List<Projection> columns;
    private final Filter<Projection> filter;
    private final BlockFilter<Projection> blockFilter;
    private final SelectionCursor selection;
    private final Map<Projection, Integer> channels = new LinkedHashMap<>();
    private final Batches batches;
    private @Nullable LazyPage page;
    private boolean finished;

    /// @param filter exact; its columns need not be among `columns`
    public BatchReader(FileInput input, BatchFile file, List<Projection> columns, Filter<Projection> filter, ScanFile.Part part, RowSelection rows)
    {
        this.input = input;
        this.columns = columns;
        this.filter = filter;
        blockFilter = new BlockFilter<>(filter);
        selection = rows.cursor();
        List<Projection> needed = Stream.concat(columns.stream(), filter.leaves().map(Filter.Leaf::column)).toList();
        needed.stream().filter(column -> FileFields.storedIn(column) != null).forEach(column -> channels.putIfAbsent(column, channels.size()));
        try {
            batches = file.read(List.copyOf(channels.keySet()), part, rows != RowSelection.all() || needed.contains(new Projection.RowPosition()));
        }
        catch (RuntimeException e) {
            throw input.failure("the columns", e);
        }
        setAdvisoryFilter(Filter.all());
    }

    @Override
    public void setAdvisoryFilter(Filter<Projection> advice)
    {
        Filter<Projection> both = filter.and(advice);
        finished |= both.matchesNone();
        batches.prune(both.rewrite(leaf -> channels.containsKey(leaf.column()) ? leaf : Filter.all()));
    }

    @Override
    public @Nullable SourcePage next()
    {
        expirePage();
        try {
            finished = finished || !batches.advance();
            if (finished) {
                return null;
            }
            DataException.checkLimit(batches.firstRow() + batches.size(), MAX_ROWS, "the number of rows");
            int firstRow = (int) batches.firstRow();
            finished = selection.next(firstRow) > Integer.MAX_VALUE;
            Mask rows = blockFilter.select(this::read, selection.select(firstRow, batches.size()));
            if (!rows.isEmpty()) {
                page = new LazyPage(columns.size(), rows, (channel, selected) -> read(columns.get(channel), selected));
            }
            return page;
        }
        catch (IOException | RuntimeException e) {
            throw input.failure("the rows", e);
        }
    }

    @Override
    public boolean isFinished()
    {
        return finished;
    }

    @Override
    public long retainedBytes()
    {
        return input.retainedBytes() + batches.retainedBytes();
    }

    @Override
    public long bytesRead()
    {
        return input.bytesRead();
    }

    @Override
    public long readNanos()
    {
        return input.readNanos();
    }

    @Override
    public void close()
    {
        finished = true;
        expirePage();
    }

    private void expirePage()
    {
        if (page != null) {
            page.expire();
            page = null;
        }
    }

    private Block read(Projection column, Mask rows)
    {
        if (column instanceof Projection.Constant constant) {
            return RunLengthEncodedBlock.create(constant.value(), rows.count());
        }
        FileField field = FileFields.storedIn(column);
        if (field == null) {
            int[] selected = rows.positions();
            long firstRow = batches.firstRow();
            long[] positions = new long[rows.count()];
            Arrays.setAll(positions, index -> firstRow + selected[index]);
            return new LongArrayBlock(positions.length, Optional.empty(), positions);
        }
        try {
            return batches.read(requireNonNull(channels.get(column)), rows);
        }
        catch (RuntimeException e) {
            throw input.failure(field, e);
        }
    }
}
