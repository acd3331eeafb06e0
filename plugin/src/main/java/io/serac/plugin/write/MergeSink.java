package io.serac.plugin.write;

import io.airlift.slice.Slice;
import io.serac.plugin.read.RowAddress;
import io.serac.plugin.write.change.Positions;
import io.serac.plugin.write.change.TableRows;
import io.serac.plugin.write.file.DataWriter;
import io.serac.plugin.write.file.Fragment;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.ConnectorMergeSink;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TinyintType.TINYINT;
import static java.util.Objects.requireNonNull;

/// Writes a statement's new and updated rows, and reports the positions of those that it removes.
/// Under copy-on-write it also writes the other rows of their files.
final class MergeSink
        implements ConnectorMergeSink
{
    /// The engine never aborts a merge sink, so one that it has dropped is aborted when it is collected.
    private static final Cleaner DROPPED_SINKS = Cleaner.create();

    private final MergeHandle handle;
    private final DataWriter writer;
    private final TableRows table;
    private final int[] dataChannels;
    private final Map<Long, Roaring64NavigableMap> removed = new HashMap<>();
    private final AtomicBoolean finished = new AtomicBoolean();
    private final Cleaner.Cleanable cleanup;
    private long insertedRows;

    MergeSink(MergeHandle handle, DataWriter writer, TableRows table)
    {
        this.handle = handle;
        this.writer = writer;
        this.table = table;
        dataChannels = IntStream.range(0, handle.target().schema().columns().size()).toArray();
        cleanup = DROPPED_SINKS.register(this, abortUnless(finished, writer));
    }

    @Override
    public void storeMergedRows(Page page)
    {
        try {
            store(page);
        }
        catch (RuntimeException e) {
            abort();
            throw e;
        }
        finally {
            Reference.reachabilityFence(this);
        }
    }

    @Override
    public long getCompletedBytes()
    {
        return writer.writtenBytes();
    }

    @Override
    public CompletableFuture<Collection<Slice>> finish()
    {
        try {
            if (handle.rules().copyOnWrite()) {
                table.filesByKey(handle.scan().filter(), removed.keySet())
                        .forEach((key, file) -> table.copyOtherRows(file, requireNonNull(removed.get(key)), handle.target(), writer));
            }
            List<Fragment> fragments = new ArrayList<>(writer.finish());
            removed.forEach((key, positions) -> fragments.add(new Fragment(List.of(), Map.of(), List.of(new Fragment.Deletion(key, Positions.encode(positions))), 0)));
            fragments.add(new Fragment(List.of(), Map.of(), List.of(), insertedRows));
            List<Slice> encoded = fragments.stream().map(Fragment::encode).toList();
            finished.set(true);
            return CompletableFuture.completedFuture(encoded);
        }
        finally {
            cleanup.clean();
            Reference.reachabilityFence(this);
        }
    }

    @Override
    public void abort()
    {
        cleanup.clean();
    }

    private void store(Page page)
    {
        int count = page.getPositionCount();
        Block operations = page.getBlock(dataChannels.length);
        List<Block> address = RowBlock.getRowFieldsFromBlock(page.getBlock(dataChannels.length + 2));
        Block fileKeys = address.get(RowAddress.FILE_KEY);
        Block positions = address.get(RowAddress.POSITION);
        int[] written = new int[count];
        int writtenCount = 0;
        long currentKey = 0;
        Roaring64NavigableMap current = null;
        for (int row = 0; row < count; row++) {
            int operation = TINYINT.getByte(operations, row);
            if (operation != DELETE_OPERATION_NUMBER) {
                written[writtenCount++] = row;
            }
            if (operation == INSERT_OPERATION_NUMBER) {
                insertedRows++;
                continue;
            }
            long key = BIGINT.getLong(fileKeys, row);
            if (current == null || key != currentKey) {
                currentKey = key;
                current = removed.computeIfAbsent(key, _ -> new Roaring64NavigableMap());
            }
            current.addLong(BIGINT.getLong(positions, row));
        }
        Page rows = page.getColumns(dataChannels);
        if (handle.target().lineage()) {
            // An updated row keeps its id, and inherits the commit's sequence number
            rows = rows.appendColumn(address.get(RowAddress.ROW_ID)).appendColumn(RunLengthEncodedBlock.create(BIGINT, null, count));
        }
        writer.write(writtenCount == count ? rows : rows.getPositions(written, 0, writtenCount));
    }

    private static Runnable abortUnless(AtomicBoolean finished, DataWriter writer)
    {
        return () -> {
            if (!finished.get()) {
                writer.abort();
            }
        };
    }
}
