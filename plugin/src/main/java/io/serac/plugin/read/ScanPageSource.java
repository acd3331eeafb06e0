package io.serac.plugin.read;

import io.serac.common.filter.Filter;
import io.serac.planner.schema.Column;
import io.serac.planner.split.ScanFile;
import io.serac.planner.split.StoredFile;
import io.trino.spi.Page;
import io.trino.spi.PageBuilder;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.connector.SourcePage;
import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/// Reads a split's files one after another.
public final class ScanPageSource
        extends FilesPageSource
{
    private static final int FILES_AHEAD = 16;
    // Each page costs the engine about as much as reading a tiny file, so the pages of such files are joined
    private static final int TINY_FILE_ROWS = 512;
    private static final int TINY_FILE_BYTES = 64 << 10;
    private static final int JOINED_ROWS = 8192;
    private static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private record Upcoming(ScanFile file, OpenFile open) {}

    private final TableReader reader;
    private final Iterator<ScanFile> files;
    private final List<Column> columns;
    private final Supplier<Filter<Column>> advice;
    private final Queue<Upcoming> upcoming = new ArrayDeque<>();
    private final boolean joinsPages;
    private final PageBuilder joined;
    private @Nullable Filter<Column> advised;
    private boolean tinyFile;
    private boolean finished;

    public ScanPageSource(TableReader reader, List<ScanFile> files, List<Column> columns, Supplier<Filter<Column>> advice, MemoryContext memory)
    {
        super(memory);
        this.reader = reader;
        this.files = files.iterator();
        this.columns = columns;
        this.advice = advice;
        joinsPages = files.stream().filter(file -> isTiny(file.file())).count() > 1;
        joined = new PageBuilder(joinsPages ? columns.stream().map(Column::type).toList() : List.of());
    }

    @Override
    public @Nullable SourcePage getNextSourcePage()
    {
        long start = System.nanoTime();
        while (!finished && !joined.isFull() && joined.getPositionCount() < JOINED_ROWS && System.nanoTime() - start < SLICE_NANOS) {
            Rows rows = current();
            if (rows == null) {
                openNext();
                continue;
            }
            if (!tinyFile && !joined.isEmpty()) {
                break;
            }
            Filter<Column> filter = advice.get();
            if (filter != advised) {
                advised = filter;
                rows.advise(filter);
            }
            SourcePage page = rows.next();
            if (page != null && !tinyFile) {
                reportMemory(joined.getRetainedSizeInBytes());
                return page;
            }
            if (page != null) {
                join(page);
            }
        }
        reportMemory(joined.getRetainedSizeInBytes());
        if (joined.isEmpty()) {
            return null;
        }
        Page page = joined.build();
        joined.reset();
        return SourcePage.create(page);
    }

    @Override
    public boolean isFinished()
    {
        return finished;
    }

    @Override
    public void close()
    {
        finished = true;
        upcoming.forEach(file -> file.open().close());
        upcoming.clear();
        super.close();
    }

    private void openNext()
    {
        while (upcoming.size() < FILES_AHEAD && files.hasNext()) {
            ScanFile file = files.next();
            OpenFile open = reader.files().open(file.file());
            upcoming.add(new Upcoming(file, open));
            if (upcoming.size() > 1 && reader.needsContent(file, columns)) {
                open.prefetch();
            }
        }
        Upcoming next = advice.get().matchesNone() ? null : upcoming.poll();
        if (next == null) {
            finished = true;
            return;
        }
        tinyFile = joinsPages && isTiny(next.file().file());
        advised = null;
        start(reader.read(next.open(), next.file(), columns, memory()));
    }

    private static boolean isTiny(StoredFile file)
    {
        return file.recordCount() <= TINY_FILE_ROWS && file.size() <= TINY_FILE_BYTES;
    }

    private void join(SourcePage page)
    {
        joined.declarePositions(page.getPositionCount());
        for (int channel = 0; channel < columns.size(); channel++) {
            joined.getBlockBuilder(channel).appendBlockRange(page.getBlock(channel), 0, page.getPositionCount());
        }
    }
}
