package io.serac.planner.split;

import com.google.common.collect.AbstractIterator;
import com.google.common.primitives.Ints;
import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;

/// Deals files out into splits of about equal cost, keeping their order.
///
/// It looks ahead far enough to tell whether the scan is small. If so it makes the splits smaller, so that every core gets some.
public final class SplitPacker
        extends AbstractIterator<List<ScanFile>>
{
    private static final int SPLITS_PER_CORE = 4;
    private static final long MIN_SPLIT_BYTES = 2 << 20;

    /// @param openFileBytes what opening a file costs, as so many bytes read
    /// @param cores in the whole cluster
    public record Sizing(long maxSplitBytes, long openFileBytes, int cores) {}

    private final Iterator<ScanFile> files;
    private final Sizing sizing;
    private final Deque<ScanFile> pending = new ArrayDeque<>();
    private long targetBytes;

    public SplitPacker(Iterator<ScanFile> files, Sizing sizing)
    {
        this.files = files;
        this.sizing = sizing;
    }

    @Override
    protected @Nullable List<ScanFile> computeNext()
    {
        if (targetBytes == 0) {
            targetBytes = chooseTarget();
        }
        List<ScanFile> split = new ArrayList<>();
        long bytes = 0;
        while (!pending.isEmpty() || files.hasNext()) {
            ScanFile file = pending.isEmpty() ? files.next() : pending.remove();
            int parts = file.part().count() > 1 ? 1 : Ints.saturatedCast(Math.min(Math.round((double) file.file().size() / targetBytes), file.file().recordCount()));
            if (parts > 1) {
                for (int index = parts - 1; index >= 0; index--) {
                    pending.addFirst(file.withPart(new ScanFile.Part(index, parts)));
                }
            }
            else if (split.isEmpty() || bytes + cost(file) / 2 <= targetBytes) {
                split.add(file);
                bytes += cost(file);
            }
            else {
                pending.addFirst(file);
                break;
            }
        }
        return split.isEmpty() ? endOfData() : split;
    }

    private long chooseTarget()
    {
        long wantedSplits = (long) sizing.cores() * SPLITS_PER_CORE;
        long bytes = 0;
        while (bytes / wantedSplits < sizing.maxSplitBytes() && files.hasNext()) {
            pending.add(files.next());
            bytes += cost(pending.getLast());
        }
        return Math.max(1, Math.min(Math.max(bytes / wantedSplits, MIN_SPLIT_BYTES), sizing.maxSplitBytes()));
    }

    private long cost(ScanFile file)
    {
        return file.file().size() / file.part().count() + sizing.openFileBytes();
    }
}
