package io.serac.plugin.batch;

import io.serac.common.filter.Filter;
import io.serac.reader.Projection;
import io.serac.reader.decode.Mask;
import io.trino.spi.block.Block;

import java.io.IOException;

/// A way through a file, some thousand rows at a time.
public interface Batches
{
    /// Lets the format leave out rows that cannot match. It names only columns being read.
    default void prune(Filter<Projection> filter) {}

    /// Moves to the next batch, or returns false at the end.
    boolean advance()
            throws IOException;

    /// The position in the file of the batch's first row.
    long firstRow();

    int size();

    /// Decodes a column for some of the batch's rows.
    Block read(int channel, Mask rows);

    long retainedBytes();
}
