package io.serac.plugin.batch;

import io.serac.writer.WrittenFile;
import io.trino.spi.Page;
import org.apache.iceberg.FileFormat;

import java.io.IOException;
import java.io.OutputStream;

/// Encodes one file. Its stream is the caller's to close, and should get no byte before it must.
public interface FormatWriter
{
    /// Makes the writers of one owner's files, which all have the same columns, and holds what they share.
    interface Factory
            extends AutoCloseable
    {
        FileFormat format();

        FormatWriter create(OutputStream output);

        default long retainedBytes()
        {
            return 0;
        }

        @Override
        default void close() {}
    }

    /// Writes the rows at `length` elements of `positions` from `offset` on.
    void write(Page page, int[] positions, int offset, int length)
            throws IOException;

    /// Writes all rows of a page.
    void write(Page page)
            throws IOException;

    long estimatedFileBytes();

    long retainedBytes();

    /// Writes out the buffered rows, to free their memory, if the format can.
    void flush()
            throws IOException;

    /// A format may leave out the metrics of any column.
    WrittenFile finish()
            throws IOException;
}
