package io.serac.plugin.write.sort;

import io.trino.spi.Page;
import io.trino.spi.type.Type;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;

/// Sorts any number of rows. Its owner watches [#retainedBytes], and calls [#spill] when that is too much.
public final class RowSorter
        implements Closeable
{
    private static final int MAX_MERGED_RUNS = 64;
    private static final int SPILLED_PAGE_BYTES = 256 << 10;

    public interface Output
    {
        /// Takes the next rows: those of `page` at `positions`, in that order.
        void accept(Page page, int[] positions)
                throws IOException;
    }

    private final List<Type> types;
    private final List<KeyWords> keys;
    private final RowBuffer buffer;
    private final SpillFile file;
    private final Deque<SpillFile.Run> runs = new ArrayDeque<>();
    // A merge may hold as much as the owner has let the buffer hold
    private long mergeBytes = 4L * MAX_MERGED_RUNS * SPILLED_PAGE_BYTES;

    public RowSorter(List<Type> types, List<SortKey> keys, Path spillFolder)
    {
        this.types = types;
        this.keys = keys.stream().map(key -> new KeyWords(key, types.get(key.channel()))).toList();
        buffer = new RowBuffer(types);
        file = new SpillFile(spillFolder, types.size());
    }

    public void add(Page page)
    {
        buffer.add(page);
    }

    public long retainedBytes()
    {
        return buffer.retainedBytes();
    }

    /// Moves the buffered rows to disk.
    public void spill()
            throws IOException
    {
        if (!buffer.isEmpty()) {
            mergeBytes = Math.max(mergeBytes, buffer.retainedBytes());
            emit(buffer, this::writePages);
            runs.add(file.endRun());
        }
    }

    /// Gives up all rows, in order.
    public void drain(Output output)
            throws IOException
    {
        if (runs.isEmpty()) {
            emit(buffer, output);
            return;
        }
        spill();
        // A merge holds a page of each run, and perhaps a copy of them all. A page has at least one row, however large.
        int width = Math.clamp(mergeBytes / 2 / file.largestPageBytes(), 2, MAX_MERGED_RUNS);
        while (runs.size() > width) {
            merge(Math.min(width, runs.size() - width + 1), this::writePages);
            runs.add(file.endRun());
        }
        merge(runs.size(), output);
    }

    @Override
    public void close()
            throws IOException
    {
        file.close();
    }

    private void emit(RowBuffer rows, Output output)
            throws IOException
    {
        if (!rows.isEmpty()) {
            Page page = rows.take();
            output.accept(page, KeySort.order(keys, page));
        }
    }

    private void writePages(Page page, int[] positions)
            throws IOException
    {
        int pageRows = Math.clamp((long) SPILLED_PAGE_BYTES * positions.length / Math.max(1, page.getSizeInBytes()), 1, positions.length);
        for (int from = 0; from < positions.length; from += pageRows) {
            file.write(page.copyPositions(positions, from, Math.min(pageRows, positions.length - from)));
        }
    }

    /// No unread row sorts before the earliest of the rows that end the runs' current pages. So each step takes
    /// the rows up to that one from every run, and sorts them as it would any buffer.
    private void merge(int runCount, Output output)
            throws IOException
    {
        List<Cursor> cursors = new ArrayList<>();
        for (int index = 0; index < runCount; index++) {
            SpillFile.Run run = runs.remove();
            cursors.add(new Cursor(run, run.read()));
        }
        RowBuffer batch = new RowBuffer(types);
        while (!cursors.isEmpty()) {
            Page bound = cursors.stream().map(cursor -> cursor.page).min((left, right) -> compare(left, left.getPositionCount() - 1, right)).orElseThrow();
            for (Iterator<Cursor> open = cursors.iterator(); open.hasNext(); ) {
                if (!open.next().moveRows(bound, batch)) {
                    open.remove();
                }
            }
            if (cursors.isEmpty() || batch.retainedBytes() >= 16L * SPILLED_PAGE_BYTES) {
                emit(batch, output);
            }
        }
    }

    /// Compares a row with the last row of `bound`.
    private int compare(Page page, int row, Page bound)
    {
        for (KeyWords key : keys) {
            int order = key.compare(page, row, bound, bound.getPositionCount() - 1);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    private final class Cursor
    {
        private final SpillFile.Run run;
        private Page page;
        private int next;

        Cursor(SpillFile.Run run, Page page)
        {
            this.run = run;
            this.page = page;
        }

        /// @return whether the run has more
        boolean moveRows(Page bound, RowBuffer batch)
                throws IOException
        {
            int end = next;
            for (int limit = page.getPositionCount(); end < limit; ) {
                int middle = (end + limit) >>> 1;
                if (compare(page, middle, bound) <= 0) {
                    end = middle + 1;
                }
                else {
                    limit = middle;
                }
            }
            if (end > next) {
                batch.add(page.getRegion(next, end - next));
                next = end;
            }
            if (next == page.getPositionCount() && run.hasNext()) {
                page = run.read();
                next = 0;
            }
            return next < page.getPositionCount();
        }
    }
}
