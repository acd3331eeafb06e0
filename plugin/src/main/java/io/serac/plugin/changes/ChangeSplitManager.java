package io.serac.plugin.changes;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.util.concurrent.Futures;
import com.google.inject.Inject;
import io.airlift.concurrent.MoreFutures;
import io.airlift.units.DataSize;
import io.serac.catalog.CatalogTable;
import io.serac.common.filter.Filter;
import io.serac.planner.Scan;
import io.serac.planner.ScanPlanner;
import io.serac.planner.schema.Partition;
import io.serac.planner.split.ScanFile;
import io.serac.planner.split.ScanFiles;
import io.serac.planner.split.SplitPacker;
import io.serac.plugin.changes.ChangeSplit.Commit;
import io.serac.plugin.changes.ChangeSplit.Side;
import io.serac.plugin.connector.Transactions;
import io.serac.plugin.scan.ScanSession;
import io.serac.plugin.scan.ScanSplitManager;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.DynamicFilterSnapshot;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.function.Function;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static java.lang.Math.toIntExact;

/// Plans a change feed a few commits at a time.
record ChangeSplitManager(Transactions transactions, ScanPlanner planner, ScanSplitManager scans, ExecutorService executor)
        implements ConnectorSplitManager
{
    private static final DataSize FINGERPRINTS_PER_SPLIT = DataSize.of(192, DataSize.Unit.MEGABYTE);
    private static final int FINGERPRINT_BYTES = 48;
    private static final Partition ALL_PARTITIONS = new Partition(-1, List.of());

    @Inject
    ChangeSplitManager {}

    @Override
    public ConnectorSplitSource getSplits(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableHandle tableHandle, Set<ColumnHandle> dynamicFilterColumns, Constraint constraint)
    {
        ChangesHandle handle = (ChangesHandle) tableHandle;
        CatalogTable table = transactions.state(transaction).table(session, handle.version().name());
        TableMetadata metadata = table.metadata();
        SplitPacker.Sizing sizing = scans.sizing(session, table);
        long maxFingerprints = Math.max(1, ScanSession.maxSplitSize(session).orElse(FINGERPRINTS_PER_SPLIT).toBytes() / FINGERPRINT_BYTES);
        Scan last = planner.scan(handle.version().files(), table.storage().fileIo(), Filter.all());

        // By the specification, a replace operation changes no rows
        List<Snapshot> commits = Streams.stream(SnapshotUtil.ancestorsOf(handle.version().files().snapshotId().orElseThrow(), metadata::snapshot))
                .takeWhile(snapshot -> snapshot.snapshotId() != handle.start())
                .filter(snapshot -> !DataOperations.REPLACE.equals(snapshot.operation()))
                .toList()
                .reversed();
        return new Source(executor, IntStream.range(0, commits.size()).boxed().gather(Gatherers.mapConcurrent(planner.lookahead(), ordinal -> {
            Snapshot snapshot = commits.get(ordinal);
            Scan before = last.at(metadata, metadata.snapshot(snapshot.parentId()));
            Scan after = last.at(metadata, snapshot);
            return splits(new Commit(before.snapshot(), after.snapshot(), snapshot.timestampMillis(), ordinal), new CommitDiff(before, after), sizing, maxFingerprints);
        })).flatMap(List::stream).iterator());
    }

    /// Rows that may cancel go to one split. Under one spec, equal rows are in the same partition.
    private static List<ConnectorSplit> splits(Commit commit, CommitDiff diff, SplitPacker.Sizing sizing, long maxFingerprints)
    {
        boolean oneSpec = Stream.of(diff.deleted(), diff.inserted()).flatMap(rows -> rows.files().stream()).map(file -> file.partition().specId()).distinct().count() == 1;
        Function<CommitDiff.Rows, ListMultimap<Partition, ScanFile>> group = rows -> ArrayListMultimap.create(Multimaps.index(rows.files(), file -> oneSpec ? file.partition() : ALL_PARTITIONS));
        ListMultimap<Partition, ScanFile> deleted = group.apply(diff.deleted());
        ListMultimap<Partition, ScanFile> inserted = group.apply(diff.inserted());

        List<ConnectorSplit> splits = new ArrayList<>();
        for (Partition partition : Sets.intersection(deleted.keySet(), inserted.keySet()).immutableCopy()) {
            int shares = toIntExact(Math.min(ChangePageSource.mostRows(deleted.get(partition)), ChangePageSource.mostRows(inserted.get(partition))) / maxFingerprints + 1);
            Side deletedSide = side(deleted.removeAll(partition), diff.deleted());
            Side insertedSide = side(inserted.removeAll(partition), diff.inserted());
            IntStream.range(0, shares).forEach(share -> splits.add(new ChangeSplit(commit, deletedSide, insertedSide, new ScanFile.Part(share, shares))));
        }
        Side nothing = side(List.of(), diff.deleted());
        Streams.stream(new SplitPacker(deleted.values().iterator(), sizing)).forEach(files -> splits.add(new ChangeSplit(commit, side(files, diff.deleted()), nothing, ScanFile.Part.WHOLE)));
        Streams.stream(new SplitPacker(inserted.values().iterator(), sizing)).forEach(files -> splits.add(new ChangeSplit(commit, nothing, side(files, diff.inserted()), ScanFile.Part.WHOLE)));
        return splits;
    }

    private static Side side(List<ScanFile> files, CommitDiff.Rows rows)
    {
        List<ScanFile> counterparts = files.stream().flatMap(file -> Stream.ofNullable(rows.counterparts().get(file.file().path()))).toList();
        return new Side(ScanFiles.encode(files, Optional.empty()), ScanFiles.encode(counterparts, Optional.empty()));
    }

    /// Plans each batch off the scheduler's thread.
    private static final class Source
            implements ConnectorSplitSource
    {
        // Small, so that workers start on the first commits while later ones are planned
        private static final int MAX_BATCH = 64;

        private final Executor executor;
        private final Iterator<ConnectorSplit> splits;
        private volatile boolean finished;

        Source(Executor executor, Iterator<ConnectorSplit> splits)
        {
            this.executor = executor;
            this.splits = splits;
        }

        @Override
        public CompletableFuture<List<ConnectorSplit>> getNextBatch(int maxSize, DynamicFilterSnapshot dynamicFilter)
        {
            return MoreFutures.toCompletableFuture(Futures.submit(() -> nextBatch(Math.min(maxSize, MAX_BATCH)), executor));
        }

        private synchronized List<ConnectorSplit> nextBatch(int size)
        {
            List<ConnectorSplit> batch = new ArrayList<>();
            while (!finished && batch.size() < size && splits.hasNext()) {
                batch.add(splits.next());
            }
            if (batch.size() < size) {
                finished = true;
            }
            return batch;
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
        }
    }
}
