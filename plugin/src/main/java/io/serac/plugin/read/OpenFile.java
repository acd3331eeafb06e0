package io.serac.plugin.read;

import io.serac.planner.schema.Column;
import io.serac.reader.ChunkStatistics;

import java.util.List;

/// A file that is about to be read, once. Closing it is enough if it never is.
public interface OpenFile
        extends AutoCloseable
{
    /// Starts to fetch in the background what reading will need first, where storage is slow enough for that to pay.
    void prefetch();

    /// Closing the rows closes the file.
    Rows read(FileRequest request);

    /// Whether the file stores the column.
    boolean has(Column column);

    /// Empty for a column that the file lacks, or that is not primitive, and in formats whose statistics are not read.
    default List<ChunkStatistics> statistics(Column column)
    {
        return List.of();
    }

    @Override
    void close();
}
