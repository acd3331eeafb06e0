package io.serac.reader.scan;

import io.serac.common.filter.Filter;
import io.serac.reader.Projection;
import io.serac.reader.ReadOptions;
import io.serac.reader.column.Batch;
import io.serac.reader.column.LeafColumn;
import io.serac.reader.column.RowGroupColumns;
import io.serac.reader.decode.Mask;
import io.serac.reader.filter.ColumnFilter;
import io.serac.reader.filter.Conjunction;
import io.serac.reader.filter.FilterBinder;
import io.serac.reader.metadata.RowGroupMetadata;
import io.serac.reader.page.ReadContext;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

import java.util.ArrayList;
import java.util.List;

/// The batches of one row group. All rows here are counted from its start.
public final class RowGroupScan
{
    private static final int MAX_PAGE_ROWS = 8192;
    // Wider than a page, so that a selective filter gives fewer and fuller pages
    private static final int WINDOW_ROWS = 4 * MAX_PAGE_ROWS;
    private static final int MAX_COUNTED_ROWS = 1 << 20;

    private final ReadContext context;
    private final ScanPlan plan;
    private final RowGroupColumns columns;
    private final FilterBinder binder;
    private final int base;
    private final int end;
    private final Conjunction exact;

    private Filter<Projection> advice = Filter.all();
    private Conjunction filter;
    private BatchLimit filterLimit = new BatchLimit(List.of());
    private @Nullable BatchLimit outputLimit;
    // What the page indexes leave, or null for all
    private @Nullable RoaringBitmap candidates;
    // The first row that has not been filtered
    private int position;
    // The rows before it that matched and have not been handed out
    private @Nullable Batch pending;

    public RowGroupScan(ReadContext context, ScanPlan plan, RowGroupMetadata rowGroup)
    {
        this.context = context;
        this.plan = plan;
        this.columns = new RowGroupColumns(context, rowGroup);
        this.binder = new FilterBinder(columns);
        this.base = rowGroup.firstRow();
        this.position = plan.firstRow(rowGroup);
        this.end = plan.endRow(rowGroup);
        this.exact = binder.bind(plan.filter(), false);
        this.filter = exact;
    }

    /// Called first. Returns false if no row can match.
    public boolean prune(Filter<Projection> advisory)
    {
        advice = advisory;
        filter = exact.and(binder.bind(advisory, true));
        return narrow(filter);
    }

    public boolean isFinished()
    {
        return pending == null && position >= end;
    }

    /// The rows of the next page, or null if the next window had no match.
    public @Nullable Batch next(Filter<Projection> advisory)
    {
        if (advisory != advice && !advisory.equals(advice)) {
            advise(advisory);
        }
        advice = advisory;
        if (pending == null) {
            pending = filterWindow();
        }
        return pending == null ? null : takePage(pending);
    }

    public long retainedBytes()
    {
        return columns.retainedBytes();
    }

    public void close()
    {
        columns.close(end);
    }

    private void advise(Filter<Projection> advisory)
    {
        Conjunction added = binder.bind(advisory, true);
        filter = exact.and(added);
        if (pending != null) {
            pending = nonEmpty(pending.with(added.apply(pending)));
        }
        if (position < end && !narrow(added)) {
            position = end;
        }
    }

    /// Rules out what it can of the remaining rows, by the cheapest means first. Returns false if none is left.
    private boolean narrow(Conjunction added)
    {
        ReadOptions options = context.options();
        if (!anyWanted(position, end) || !added.mayMatch(_ -> true) || (options.useBloomFilters() && !added.mayMatch(ColumnFilter::passesBloomFilter))) {
            return false;
        }
        List<LeafColumn> filtered = new ArrayList<>();
        filter.collectColumns(filtered);
        if (!filter.isEmpty() || plan.selection().isSparse() || end - position < columns.rowGroup().rowCount()) {
            columns.expectSkipping(filtered, plan.fields());
        }
        RoaringBitmap possible = options.useStatistics() ? added.candidates() : null;
        if (possible != null) {
            // Earlier advice stays true of the rows that it ruled out
            candidates = candidates == null ? possible : RoaringBitmap.and(candidates, possible);
            if (!anyWanted(position, end)) {
                return false;
            }
        }
        columns.prefetch(filtered, this::anyWanted);
        if (options.useStatistics() && !added.mayMatch(ColumnFilter::passesDictionary)) {
            return false;
        }
        filterLimit = new BatchLimit(filtered);
        return true;
    }

    private boolean anyWanted(int from, int to)
    {
        return nextWanted(Math.max(from, pending == null ? position : pending.start()), Math.min(to, end)) < Math.min(to, end);
    }

    /// The first row from a given one that is both selected and a candidate, or else the limit.
    private int nextWanted(int from, int limit)
    {
        int row = from;
        while (row < limit) {
            int selected = (int) Math.min(plan.selection().next(base + row) - base, limit);
            long candidate = candidates == null ? selected : candidates.nextValue(selected);
            if (candidate == selected) {
                return selected;
            }
            row = candidate < 0 ? limit : (int) candidate;
        }
        return limit;
    }

    private @Nullable Batch filterWindow()
    {
        int start = nextWanted(position, end);
        if (start == end) {
            position = end;
            return null;
        }
        int length = Math.min(end - start, plan.isConstant() && filter.isEmpty() ? MAX_COUNTED_ROWS : WINDOW_ROWS);
        if (candidates != null && !candidates.contains(start, (long) start + length)) {
            length = (int) (candidates.nextAbsentValue(start) - start);
        }
        length = filterLimit.apply(start, length);
        position = start + length;
        Batch window = new Batch(columns, start, plan.selection().select(base + start, length));
        return nonEmpty(window.with(filter.apply(window)));
    }

    private Batch takePage(Batch matches)
    {
        Mask rows = matches.rows();
        if (plan.isConstant()) {
            pending = null;
            return matches;
        }
        if (outputLimit == null) {
            List<LeafColumn> projected = new ArrayList<>(plan.fields().size());
            plan.fields().forEach(field -> projected.add(columns.column(field)));
            columns.prefetch(projected, this::anyWanted);
            outputLimit = new BatchLimit(projected);
        }
        int from = rows.find(0, 0);
        // Pages of even size leave no runt at the end of the window
        int to = rows.find(from, Math.ceilDiv(rows.count(), Math.ceilDiv(rows.count(), MAX_PAGE_ROWS)));
        to = from + outputLimit.apply(matches.start() + from, to - from);
        pending = to == rows.length() ? null : nonEmpty(matches.slice(to, rows.length()));
        return matches.slice(from, to);
    }

    private static @Nullable Batch nonEmpty(Batch batch)
    {
        return batch.rows().isEmpty() ? null : batch;
    }
}
