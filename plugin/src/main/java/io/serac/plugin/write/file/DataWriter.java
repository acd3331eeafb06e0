package io.serac.plugin.write.file;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.serac.planner.schema.Layout;
import io.serac.planner.schema.Partition;
import io.serac.plugin.write.partition.Partitioner;
import io.trino.spi.Page;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

import static java.util.Objects.requireNonNull;

/// Writes rows of any number of partitions in bounded memory. Not thread-safe.
///
/// Rows go straight to their partition's file while the partitions are few enough for each to buffer a fair row group.
/// Other rows, and all rows of a sorted table, wait in [DeferredRows] until the end, so a partition still gets whole files.
public final class DataWriter
{
    // The engine cannot split a fragment, and cannot send one of 64 MB
    private static final int FILES_PER_FRAGMENT = 100;
    private static final int SKETCHES_PER_FRAGMENT = 20;
    /// Bounds what a page of repeated or dictionary values grows to before memory is next checked.
    private static final long MAX_PAGE_BYTES = 16 << 20;
    private static final long MIN_FORCED_ROW_GROUP_BYTES = 8 << 20;

    /// @param idleFileBytes a partition that has stopped getting rows ends its file if that has this size
    record Limits(WriterMemory memory, int openPartitions, long idleFileBytes) {}

    private final Layout layout;
    private final PartitionWriter.Shared shared;
    private final List<NewFile> finished;
    private final @Nullable Partitioner partitioner;
    private final DeferredRows deferred;
    private final ColumnSketches sketches;
    private final Limits limits;
    private final Map<Integer, PartitionWriter> open = new HashMap<>();
    private final Set<Integer> recentlyWritten = new HashSet<>();
    private boolean deferAll;

    /// @param finished the list to which `shared` adds files
    DataWriter(Layout layout, PartitionWriter.Shared shared, List<NewFile> finished, @Nullable Partitioner partitioner, DeferredRows deferred, ColumnSketches sketches, Limits limits)
    {
        this.layout = layout;
        this.shared = shared;
        this.finished = finished;
        this.partitioner = partitioner;
        this.deferred = deferred;
        this.sketches = sketches;
        this.limits = limits;
        deferAll = deferred.sorted();
    }

    public void write(Page page)
    {
        int count = page.getPositionCount();
        if (count > 1 && page.getSizeInBytes() > MAX_PAGE_BYTES) {
            write(page.getRegion(0, count / 2));
            write(page.getRegion(count / 2, count - count / 2));
            return;
        }
        if (count == 0) {
            return;
        }
        sketches.add(page);
        int[] ids = partitioner == null ? new int[0] : partitioner.assign(page);
        if (deferAll) {
            deferred.add(page, ids);
        }
        else if (partitioner == null) {
            writer(0).write(page, null, 0, count);
        }
        else {
            distribute(page, ids);
        }
        relieveMemory();
    }

    /// Ends the fair-sized files of partitions that got no row since the last call.
    public void closeIdle()
    {
        open.entrySet().removeIf(entry -> {
            boolean idle = !deferAll && !recentlyWritten.contains(entry.getKey()) && entry.getValue().fileBytes() >= limits.idleFileBytes();
            if (idle) {
                entry.getValue().endFile();
            }
            return idle;
        });
        recentlyWritten.clear();
    }

    public long writtenBytes()
    {
        return shared.files().writtenBytes();
    }

    public long retainedBytes()
    {
        return bufferedBytes() + shared.format().retainedBytes() + shared.files().retainedBytes() + sketches.retainedBytes() + (partitioner == null ? 0 : partitioner.retainedBytes());
    }

    /// Completes the files. If it fails, [#abort] is still to be called.
    public List<Fragment> finish()
    {
        int[] current = {-1};
        deferred.drain((id, page, positions, from, to) -> {
            if (id != current[0] && open.remove(current[0]) instanceof PartitionWriter complete) {
                complete.endFile();
            }
            current[0] = id;
            writer(id).write(page, positions, from, to);
        });
        open.values().forEach(PartitionWriter::endFile);
        release();
        List<Fragment> fragments = new ArrayList<>();
        Lists.partition(finished, FILES_PER_FRAGMENT).forEach(files -> fragments.add(Fragment.ofFiles(files, Map.of())));
        if (!finished.isEmpty()) {
            Iterables.partition(sketches.serialize().entrySet(), SKETCHES_PER_FRAGMENT).forEach(some -> fragments.add(Fragment.ofFiles(List.of(), ImmutableMap.copyOf(some))));
        }
        return fragments;
    }

    /// Deletes all files, complete or not.
    public void abort()
    {
        shared.files().deleteAll();
        release();
    }

    private void release()
    {
        open.clear();
        limits.memory().release(this);
        shared.format().close();
        deferred.close();
    }

    /// A counting sort of the row numbers, with a slot for each open partition in the page and slot zero for deferred rows.
    private void distribute(Page page, int[] ids)
    {
        int count = page.getPositionCount();
        int[] slotOfPartition = new int[requireNonNull(partitioner).count()];
        Arrays.fill(slotOfPartition, -1);
        List<PartitionWriter> writers = new ArrayList<>();
        int[] ends = new int[Math.min(count, slotOfPartition.length) + 2];
        for (int row = 0; row < count; row++) {
            int id = ids[row];
            if (slotOfPartition[id] < 0) {
                slotOfPartition[id] = 0;
                if (open.size() < limits.openPartitions() || open.containsKey(id)) {
                    writers.add(writer(id));
                    slotOfPartition[id] = writers.size();
                }
            }
            ends[slotOfPartition[id] + 1]++;
        }
        if (writers.size() == 1 && ends[1] == 0) {
            writers.getFirst().write(page, null, 0, count);
            return;
        }
        for (int slot = 1; slot < ends.length; slot++) {
            ends[slot] += ends[slot - 1];
        }
        int[] positions = new int[count];
        for (int row = 0; row < count; row++) {
            positions[ends[slotOfPartition[ids[row]]]++] = row;
        }
        for (int slot = 0; slot < writers.size(); slot++) {
            writers.get(slot).write(page, positions, ends[slot], ends[slot + 1]);
        }
        if (ends[0] > 0) {
            deferred.add(page.getPositions(positions, 0, ends[0]), Arrays.stream(positions, 0, ends[0]).map(row -> ids[row]).toArray());
        }
    }

    private PartitionWriter writer(int id)
    {
        recentlyWritten.add(id);
        return open.computeIfAbsent(id, _ -> new PartitionWriter(
                shared,
                layout,
                partitioner == null ? new Partition(layout.specId(), Collections.nCopies(layout.fields().size(), null)) : partitioner.partition(id)));
    }

    private long bufferedBytes()
    {
        long bytes = deferred.retainedBytes();
        for (PartitionWriter writer : open.values()) {
            bytes += writer.retainedBytes();
        }
        return bytes;
    }

    private void relieveMemory()
    {
        long share = limits.memory().share(this);
        if (bufferedBytes() <= share) {
            return;
        }
        PartitionWriter largest = open.values().stream().max(Comparator.comparingLong(PartitionWriter::retainedBytes)).orElse(null);
        if (largest == null || deferred.retainedBytes() >= share / 2) {
            deferred.spill();
            return;
        }
        long before = largest.retainedBytes();
        largest.flush();
        // Flushing one small row group after another would make the files slow to read, and an ORC stripe cannot be flushed at all
        deferAll |= partitioner != null && before - largest.retainedBytes() < Math.min(MIN_FORCED_ROW_GROUP_BYTES, share / 4);
    }
}
