package io.serac.plugin.read;

import io.serac.planner.schema.Column;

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

    @Override
    void close();
}
