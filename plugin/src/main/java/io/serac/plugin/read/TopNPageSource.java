package io.serac.plugin.read;

import io.serac.planner.schema.Column;
import io.serac.planner.schema.HiddenColumn;
import io.serac.planner.schema.IcebergTypes;
import io.serac.planner.split.ScanFile;
import io.trino.spi.block.Block;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.connector.SourcePage;
import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static java.util.Objects.requireNonNull;

/// Reads a split in two passes. The first reads only the sort key, and notes the rows that beat the task's threshold.
/// The second waits for the other splits to tighten that, and reads the remaining columns of the rows that still stand.
final class TopNPageSource
        extends FilesPageSource
{
    // With this many rows tied for the last place, they are read before the search goes on
    private static final int MAX_CANDIDATES = 100_000;

    private record Candidate(ScanFile file, long position, TopNThreshold.Key key) {}

    private record Fetch(ScanFile file, List<Long> positions) {}

    private final TableReader reader;
    private final Queue<ScanFile> files;
    private final List<Column> columns;
    private final TopNThreshold threshold;
    private final Column keyColumn;
    private final CompletableFuture<?> search;
    private final List<Candidate> candidates = new ArrayList<>();
    private final Queue<Fetch> fetches = new ArrayDeque<>();
    private CompletableFuture<?> blocked = NOT_BLOCKED;
    private @Nullable ScanFile searched;
    private @Nullable Rows fetched;
    private TopNThreshold.@Nullable Key advised;
    private int compactAt;
    private boolean finished;

    TopNPageSource(TableReader reader, List<ScanFile> files, List<Column> columns, TopNThreshold threshold, MemoryContext memory)
    {
        super(memory);
        this.reader = reader;
        this.files = new ArrayDeque<>(files);
        this.columns = columns;
        this.threshold = threshold;
        keyColumn = threshold.topN().column();
        search = threshold.beginSearch();
    }

    @Override
    public @Nullable SourcePage getNextSourcePage()
    {
        reportMemory(100L * candidates.size());
        if (fetched != null || !fetches.isEmpty()) {
            return fetch();
        }
        if (!search.isDone()) {
            searchOn();
        }
        else if (blocked.isDone()) {
            planFetches();
            finished = fetches.isEmpty();
        }
        return null;
    }

    @Override
    public CompletableFuture<?> isBlocked()
    {
        return blocked;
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
        search.complete(null);
        closeFetched();
        super.close();
    }

    private void searchOn()
    {
        Rows rows = current();
        while (rows == null) {
            searched = files.poll();
            if (searched == null) {
                search.complete(null);
                blocked = candidates.isEmpty() ? NOT_BLOCKED : threshold.runningSearches();
                return;
            }
            if (searched.earliestKey().map(key -> threshold.admits(readNativeValue(keyColumn.type(), key, 0))).orElse(true)) {
                rows = start(reader.read(searched, List.of(keyColumn, HiddenColumn.POSITION.column()), memory()));
                advised = null;
            }
        }
        ScanFile file = requireNonNull(searched);
        // NaN may sort before every number yet passes no range, and only a known bound says that the file has none
        boolean nanMayLead = IcebergTypes.isFloatingPoint(keyColumn.type()) && threshold.topN().nanLeads() && file.earliestKey().isEmpty();
        while (fetches.isEmpty()) {
            TopNThreshold.Key last = threshold.last();
            if (last != null && last != advised && !nanMayLead) {
                advised = last;
                rows.advise(threshold.filter(last));
            }
            SourcePage page = rows.next();
            if (page == null) {
                return;
            }
            collect(file, page);
        }
    }

    private void collect(ScanFile file, SourcePage page)
    {
        Block keys = page.getBlock(0);
        int count = page.getPositionCount();
        // Starting from the better end of sorted data turns the other rows away at once
        boolean backward = threshold.topN().firstToLast().compare(readNativeValue(keyColumn.type(), keys, count - 1), readNativeValue(keyColumn.type(), keys, 0)) < 0;
        for (int index = 0; index < count; index++) {
            int row = backward ? count - 1 - index : index;
            Object value = readNativeValue(keyColumn.type(), keys, row);
            TopNThreshold.Key key = threshold.admits(value) ? threshold.offer(value) : null;
            if (key != null) {
                candidates.add(new Candidate(file, BIGINT.getLong(page.getBlock(1), row), key));
            }
        }
        if (candidates.size() > compactAt) {
            candidates.removeIf(candidate -> !threshold.stands(candidate.key()));
            compactAt = 2 * candidates.size() + 1024;
            if (candidates.size() > MAX_CANDIDATES) {
                planFetches();
            }
        }
    }

    private void planFetches()
    {
        Fetch fetch = null;
        for (Candidate candidate : candidates) {
            if (threshold.stands(candidate.key())) {
                if (fetch == null || fetch.file() != candidate.file()) {
                    fetch = new Fetch(candidate.file(), new ArrayList<>());
                    fetches.add(fetch);
                }
                fetch.positions().add(candidate.position());
            }
        }
        candidates.clear();
        compactAt = 0;
    }

    private @Nullable SourcePage fetch()
    {
        if (fetched == null) {
            Fetch next = fetches.remove();
            fetched = reader.readPositions(next.file(), columns, next.positions().stream().mapToLong(Long::longValue).sorted().toArray());
        }
        SourcePage page = fetched.next();
        if (page == null && fetched.isFinished()) {
            closeFetched();
        }
        return page;
    }

    private void closeFetched()
    {
        if (fetched != null) {
            retire(fetched);
            fetched = null;
        }
    }
}
