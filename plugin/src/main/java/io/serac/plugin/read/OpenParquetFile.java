package io.serac.plugin.read;

import io.serac.common.filter.Filter;
import io.serac.planner.schema.Column;
import io.serac.planner.split.ScanFile;
import io.serac.reader.ChunkStatistics;
import io.serac.reader.ParquetFile;
import io.serac.reader.ParquetFooter;
import io.serac.reader.ReadCounters;
import io.serac.reader.ReadRequest;
import io.serac.reader.RowReader;
import io.trino.spi.connector.SourcePage;
import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

import static java.util.Comparator.comparingLong;

/// A Parquet file of a table.
record OpenParquetFile(ParquetFile file, Supplier<ParquetFooter> footers, String path, FieldMatcher fields)
        implements OpenFile
{
    @Override
    public void prefetch()
    {
        file.prefetch();
    }

    @Override
    public boolean has(Column column)
    {
        return storedColumns().has(column);
    }

    @Override
    public List<ChunkStatistics> statistics(Column column)
    {
        return storedColumns().leaf(column).map(leaf -> file.statistics(footers.get(), leaf)).orElse(List.of());
    }

    private ColumnBinder storedColumns()
    {
        return new ColumnBinder(fields, footers.get().schema(), path, (_, _) -> Optional.empty());
    }

    @Override
    public Rows read(FileRequest request)
    {
        ParquetFooter footer = footers.get();
        ColumnBinder binder = new ColumnBinder(fields, footer.schema(), path, request.constants());
        ScanFile.Part part = request.part();
        return binder.read(request.columns(), columns -> new ParquetRows(file, file.read(footer, new ReadRequest(
                columns,
                binder.bind(request.filter()),
                firstRow(footer, part.index(), part.count()),
                firstRow(footer, part.index() + 1, part.count()),
                request.rows())), binder));
    }

    @Override
    public void close()
    {
        file.close();
    }

    /// Parts are equal shares of the rows, moved to a row group's start when one is near. Every part computes the same boundaries.
    private static long firstRow(ParquetFooter footer, int part, int parts)
    {
        if (part == 0 || part == parts) {
            return part == 0 ? 0 : footer.rowCount();
        }
        long share = footer.rowCount() * part / parts;
        long nearest = Arrays.stream(footer.rowGroupStarts()).boxed().min(comparingLong(start -> Math.abs(start - share))).orElse(share);
        return Math.abs(nearest - share) <= footer.rowCount() / parts / 3 ? nearest : share;
    }

    private record ParquetRows(ParquetFile file, RowReader reader, ColumnBinder binder)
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
}
