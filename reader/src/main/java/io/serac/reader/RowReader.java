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

import java.util.Iterator;

/// The pages of one [ReadRequest] to a Parquet file.
public final class RowReader
        implements FileRows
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

    @Override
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

    @Override
    public boolean isFinished()
    {
        return finished;
    }

    @Override
    public void setAdvisoryFilter(Filter<Projection> filter)
    {
        advisoryFilter = filter;
    }

    @Override
    public long retainedBytes()
    {
        return context.retainedBytes() + (scan == null ? 0 : scan.retainedBytes());
    }

    @Override
    public long bytesRead()
    {
        return context.input().bytesRead();
    }

    @Override
    public long readNanos()
    {
        return context.input().readNanos();
    }

    @Override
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
