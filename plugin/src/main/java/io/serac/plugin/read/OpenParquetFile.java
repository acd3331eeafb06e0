package io.serac.plugin.read;

import io.serac.common.filter.Filter;
import io.serac.planner.schema.Column;
import io.serac.planner.split.ScanFile;
import io.serac.reader.ChunkStatistics;
import io.serac.reader.ParquetFile;
import io.serac.reader.ParquetFooter;
import io.serac.reader.Projection;
import io.serac.reader.ReadRequest;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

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
        Filter<Projection> filter = binder.bind(request.filter());
        return binder.read(request.columns(), columns -> {
            boolean wholeRowGroups = part.count() > 1
                    && Stream.concat(columns.stream(), filter.leaves().map(Filter.Leaf::column)).anyMatch(column -> file.mustReadFromStart(footer, column));
            long firstRow = firstRow(footer, part.index(), part.count(), wholeRowGroups);
            long endRow = firstRow(footer, part.index() + 1, part.count(), wholeRowGroups);
            return new BoundRows(this, file.read(footer, new ReadRequest(columns, filter, firstRow, endRow, request.rows())), binder);
        });
    }

    @Override
    public void close()
    {
        file.close();
    }

    /// Parts are equal shares of the rows, moved to a row group's start when one is near. Every part computes the same boundaries.
    private static long firstRow(ParquetFooter footer, int part, int parts, boolean wholeRowGroups)
    {
        if (part == 0 || part == parts) {
            return part == 0 ? 0 : footer.rowCount();
        }
        long share = footer.rowCount() * part / parts;
        long nearest = Arrays.stream(footer.rowGroupStarts()).boxed().min(comparingLong(start -> Math.abs(start - share))).orElse(share);
        return wholeRowGroups || Math.abs(nearest - share) <= footer.rowCount() / parts / 3 ? nearest : share;
    }
}
