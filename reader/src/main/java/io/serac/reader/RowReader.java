package io.serac.reader;

import io.serac.common.filter.Filter;
import io.serac.reader.column.Batch;
import io.serac.reader.metadata.FileMetadata;
import io.serac.reader.metadata.RowGroupMetadata;
import io.serac.reader.page.ReadContext;
import io.serac.reader.scan.LazyPage;
import io.serac.reader.scan.RowGroupScan;
import io.serac.reader.scan.ScanPlan;
import io.trino.spi.connector.SourcePage;
import org.jspecify.annotations.Nullable;

import java.io.Closeable;
import java.util.Iterator;

/// The pages of one [ReadRequest], in the file's order. It serves one thread at a time.
public final class RowReader
        implements Closeable
{
    // Batches without a match after which the caller gets its thread back
    private static final int STEPS_BEFORE_YIELD = 32;

    private final ReadContext context;
    private final Iterator<RowGroupMetadata> rowGroups;
    private final ScanPlan plan;

    private Filter<Projection> advisoryFilter = Filter.all();
    private @Nullable RowGroupScan scan;
    private @Nullable LazyPage page;
    private long rowGroupsRead;
    private long rowGroupsSkipped;
    private boolean finished;

    RowReader(ReadContext context, FileMetadata metadata, ReadRequest request)
    {
        this.context = context;
        this.rowGroups = metadata.rowGroups().iterator();
        this.plan = new ScanPlan(context, request, request.rows().cursor());
    }

    /// The next page, which is never empty, or null: at the end, or else to yield after a stretch without a match.
    ///
    /// A page decodes a column when first asked for it, for the positions selected by then. It can do so until the next call
    /// of this method or [#close()]. Blocks stay valid for good.
    public @Nullable SourcePage next()
    {
        expirePage();
        for (int step = 0; step < STEPS_BEFORE_YIELD && !finished; step++) {
            if (scan == null || scan.isFinished()) {
                openRowGroup();
            }
            Batch batch = scan == null ? null : scan.next(advisoryFilter);
            if (batch != null) {
                page = new LazyPage(plan.columns().size(), batch.rows(), (channel, rows) -> plan.columns().get(channel).read(batch.with(rows), rows.count()));
                return page;
            }
        }
        return null;
    }

    /// True once [#next()] has found the end.
    public boolean isFinished()
    {
        return finished;
    }

    /// Says that rows which fail the filter are not needed, from the next page on. The reader drops those that are cheap to drop.
    /// A later filter does not bring back rows that an earlier one ruled out.
    public void setAdvisoryFilter(Filter<Projection> filter)
    {
        advisoryFilter = filter;
    }

    public long retainedBytes()
    {
        return context.retainedBytes() + (scan == null ? 0 : scan.retainedBytes());
    }

    /// The bytes fetched through the [ParquetFile], its footer included.
    public long bytesRead()
    {
        return context.input().bytesRead();
    }

    /// The time spent fetching those bytes.
    public long readNanos()
    {
        return context.input().readNanos();
    }

    public ReadCounters counters()
    {
        return new ReadCounters(rowGroupsRead, rowGroupsSkipped, context.pagesRead(), context.pagesSkipped());
    }

    @Override
    public void close()
    {
        finished = true;
        expirePage();
        closeRowGroup();
        context.close();
    }

    private void openRowGroup()
    {
        closeRowGroup();
        while (rowGroups.hasNext()) {
            RowGroupMetadata rowGroup = rowGroups.next();
            if (plan.overlaps(rowGroup)) {
                scan = new RowGroupScan(context, plan, rowGroup);
                if (scan.prune(advisoryFilter)) {
                    rowGroupsRead++;
                }
                else {
                    rowGroupsSkipped++;
                    closeRowGroup();
                }
                return;
            }
        }
        close();
    }

    private void closeRowGroup()
    {
        if (scan != null) {
            scan.close();
            scan = null;
        }
    }

    private void expirePage()
    {
        if (page != null) {
            page.expire();
            page = null;
        }
    }
}
