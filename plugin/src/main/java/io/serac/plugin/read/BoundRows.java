package io.serac.plugin.read;

import io.serac.common.filter.Filter;
import io.serac.planner.schema.Column;
import io.serac.reader.FileRows;
import io.serac.reader.ReadCounters;
import io.trino.spi.connector.SourcePage;
import org.jspecify.annotations.Nullable;

/// A format's rows, in terms of the table's columns.
record BoundRows(OpenFile file, FileRows reader, ColumnBinder binder)
        implements Rows
{
    @Override
    public @Nullable SourcePage next()
    {
        return reader.next();
    }

    @Override
    public boolean isFinished()
    {
        return reader.isFinished();
    }

    @Override
    public void advise(Filter<Column> filter)
    {
        reader.setAdvisoryFilter(binder.bind(filter));
    }

    @Override
    public long retainedBytes()
    {
        return reader.retainedBytes();
    }

    @Override
    public ReadCosts costs()
    {
        ReadCounters counters = reader.counters();
        return new ReadCosts(reader.bytesRead(), reader.readNanos(), counters.rowGroupsRead(), counters.rowGroupsSkipped(), counters.pagesRead(), counters.pagesSkipped());
    }

    @Override
    public void close()
    {
        reader.close();
        file.close();
    }
}
