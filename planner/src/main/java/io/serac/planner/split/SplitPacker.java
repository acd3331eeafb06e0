package io.serac.planner.split;

import com.google.common.collect.AbstractIterator;
import com.google.common.math.LongMath;
import com.google.common.primitives.Ints;
import org.apache.iceberg.FileFormat;
import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.ToIntFunction;

/// Deals files out into splits of about equal cost, keeping their order. The files of a split are all of one bucket.
///
/// It looks ahead far enough to tell whether the scan is small. If so it makes the splits smaller, so that every core gets some.
public final class SplitPacker
        extends AbstractIterator<List<ScanFile>>
{
    private static final int SPLITS_PER_CORE = 4;
    private static final long MIN_SPLIT_BYTES = 2 << 20;

    // Each part opens its file again
    private static final int MIN_OPENS_PER_PART = 16;
    // Parts that meet inside a page each decompress it and hold it, so a part should have several pages of every column
    private static final long MIN_PART_BYTES_PER_FIELD = 256 << 10;
    // An ORC stripe is not shared, and is seldom smaller than this, so finer parts would find nothing to read
    private static final long MIN_ORC_PART_BYTES = 16 << 20;

    /// @param openFileBytes what opening a file costs, as so many bytes read
    /// @param fields how many the table has, at any depth
    /// @param cores in the whole cluster
    public record Sizing(long maxSplitBytes, long openFileBytes, int fields, int cores, boolean cutsFiles)
    {
        public Sizing(long maxSplitBytes, long openFileBytes, int fields, int cores)
        {
            this(maxSplitBytes, openFileBytes, fields, cores, true);
        }

        public Sizing wholeFiles()
        {
            return new Sizing(maxSplitBytes, openFileBytes, fields, cores, false);
        }
    }

    private static final class OpenSplit
    {
        final List<ScanFile> files = new ArrayList<>();
        long bytes;
    }

    private final Iterator<ScanFile> files;
    private final Sizing sizing;
    private final ToIntFunction<ScanFile> buckets;
    private final Deque<ScanFile> pending = new ArrayDeque<>();
    private final SequencedMap<Integer, OpenSplit> open = new LinkedHashMap<>();
    private long targetBytes;

    public SplitPacker(Iterator<ScanFile> files, Sizing sizing)
    {
        this(files, sizing, _ -> 0);
    }

    public SplitPacker(Iterator<ScanFile> files, Sizing sizing, ToIntFunction<ScanFile> buckets)
    {
        this.files = files;
        this.sizing = sizing;
        this.buckets = buckets;
    }

    public int bucketOf(List<ScanFile> split)
    {
        return buckets.applyAsInt(split.getFirst());
    }

    @Override
    protected @Nullable List<ScanFile> computeNext()
    {
        if (targetBytes == 0) {
            targetBytes = chooseTarget();
        }
        while (!pending.isEmpty() || files.hasNext()) {
            ScanFile file = pending.isEmpty() ? files.next() : pending.remove();
            int parts = file.part().count() > 1 || !sizing.cutsFiles() ? 1 : Ints.saturatedCast(Math.min(Math.round((double) file.file().size() / partBytes(file.file().format())), file.file().recordCount()));
            if (parts > 1) {
                for (int index = parts - 1; index >= 0; index--) {
                    pending.addFirst(file.withPart(new ScanFile.Part(index, parts)));
                }
                continue;
            }
            int bucket = buckets.applyAsInt(file);
            OpenSplit split = open.computeIfAbsent(bucket, _ -> new OpenSplit());
            if (!split.files.isEmpty() && split.bytes + cost(file) / 2 > targetBytes) {
                pending.addFirst(file);
                open.remove(bucket);
                return split.files;
            }
            split.files.add(file);
            split.bytes += cost(file);
        }
        return open.isEmpty() ? endOfData() : open.pollFirstEntry().getValue().files;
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

    private long partBytes(FileFormat format)
    {
        long indivisible = switch (format) {
            case PARQUET -> sizing.fields() * MIN_PART_BYTES_PER_FIELD;
            case ORC -> MIN_ORC_PART_BYTES;
            default -> 0;
        };
        long worthOpening = Math.max(LongMath.saturatedMultiply(sizing.openFileBytes(), MIN_OPENS_PER_PART), indivisible);
        return Math.max(targetBytes, Math.min(worthOpening, sizing.maxSplitBytes()));
    }

    private long cost(ScanFile file)
    {
        return file.file().size() / file.part().count() + sizing.openFileBytes();
    }
}
