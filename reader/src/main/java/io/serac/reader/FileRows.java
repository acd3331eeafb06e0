package io.serac.reader;

import io.serac.common.filter.Filter;
import io.trino.spi.connector.SourcePage;
import org.jspecify.annotations.Nullable;

import java.io.Closeable;

/// The pages that one request reads from one file, in the file's order. It serves one thread at a time.
public interface FileRows
        extends Closeable
{
    /// The next page, which is never empty, or null: at the end, or else to yield after a stretch without a match.
    ///
    /// A page decodes a column when first asked for it, for the positions selected by then. It can do so until the next call
    /// of this method or [#close()]. Blocks stay valid for good.
    @Nullable SourcePage next();

    /// True once [#next()] has found the end.
    boolean isFinished();

    /// Says that rows which fail the filter are not needed, from the next page on. The reader drops those that are cheap to drop.
    /// A later filter does not bring back rows that an earlier one ruled out.
    void setAdvisoryFilter(Filter<Projection> filter);

    long retainedBytes();

    /// The bytes fetched from the file, its footer included.
    long bytesRead();

    /// The time spent fetching those bytes.
    long readNanos();

    default ReadCounters counters()
    {
        return new ReadCounters(0, 0, 0, 0);
    }

    /// Leaves the file open.
    @Override
    void close();
}
