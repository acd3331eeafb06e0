package io.serac.plugin.read;

import io.serac.planner.schema.Column;
import io.serac.planner.split.ScanFile;
import io.serac.planner.summary.Accumulator;
import io.serac.planner.summary.Aggregate;
import io.serac.plugin.scan.AggregateHandle;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.connector.SourcePage;
import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/// Finishes aggregates that manifests answered in part, by reading the files that they could not answer for.
final class AggregatePageSource
        extends FilesPageSource
{
    private final TableReader reader;
    private final List<Aggregate> aggregates;
    private final List<Accumulator> accumulators;
    private final Queue<ScanFile> counted;
    private final Queue<ScanFile> uncounted;
    private final List<Column> columns;
    private boolean counting;
    private boolean finished;

    AggregatePageSource(TableReader reader, AggregateHandle handle, List<ColumnHandle> results, MemoryContext memory)
    {
        super(memory);
        this.reader = reader;
        List<Integer> indexes = results.stream().map(AggregateHandle::indexOf).toList();
        aggregates = indexes.stream().map(handle.aggregates()::get).toList();
        accumulators = indexes.stream().map(index -> new Accumulator(handle.aggregates().get(index), handle.partials().get(index))).toList();
        counted = new ArrayDeque<>(handle.counted().decode());
        uncounted = new ArrayDeque<>(handle.uncounted().decode());
        columns = aggregates.stream().flatMap(aggregate -> aggregate.column().stream()).distinct().toList();
    }

    @Override
    public @Nullable SourcePage getNextSourcePage()
    {
        if (finished) {
            return null;
        }
        Rows rows = current();
        if (rows == null) {
            counting = counted.isEmpty();
            ScanFile file = (counting ? uncounted : counted).poll();
            if (file == null) {
                finished = true;
                return SourcePage.create(new Page(1, accumulators.stream().map(Accumulator::result).toArray(Block[]::new)));
            }
            rows = start(reader.read(file, columns, memory()));
        }
        for (SourcePage page = rows.next(); page != null; page = rows.next()) {
            add(page);
            reportMemory(0);
        }
        return null;
    }

    @Override
    public boolean isFinished()
    {
        return finished;
    }

    private void add(SourcePage page)
    {
        for (int index = 0; index < aggregates.size(); index++) {
            Aggregate aggregate = aggregates.get(index);
            if (counting || aggregate.function() != Aggregate.Function.COUNT) {
                accumulators.get(index).addRows(page.getPositionCount(), aggregate.column().map(column -> page.getBlock(columns.indexOf(column))));
            }
        }
    }
}
