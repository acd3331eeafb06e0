package io.serac.plugin.scan;

import com.google.common.util.concurrent.Futures;
import io.airlift.concurrent.MoreFutures;
import io.serac.planner.MatchIterator;
import io.serac.planner.prune.FileFilter;
import io.serac.planner.split.ScanFile;
import io.serac.planner.split.ScanFiles;
import io.serac.planner.split.SplitPacker;
import io.serac.plugin.table.SeracTableHandle;
import io.trino.plugin.base.metrics.LongCount;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trino.spi.metrics.Metric;
import io.trino.spi.metrics.Metrics;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.Type;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

import static java.util.Objects.requireNonNull;

/// Hands out a scan's splits in batches, planning each batch off the scheduler's thread.
final class ScanSplitSource
        implements ConnectorSplitSource
{
    // Splits go out as soon as planning has run this long, so that workers start while a large table is still being listed
    private static final long BATCH_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final SeracTableHandle handle;
    private final MatchIterator matches;
    private final SplitPacker packer;
    private final Executor executor;
    private final OptionalLong dynamicFilterWaitMillis;
    private TupleDomain<ColumnHandle> dynamicFilter = TupleDomain.all();
    private volatile boolean finished;

    /// @param dynamicFilterWaitMillis empty if dynamic filters are not to be used
    ScanSplitSource(SeracTableHandle handle, MatchIterator matches, SplitPacker packer, Executor executor, OptionalLong dynamicFilterWaitMillis)
    {
        this.handle = handle;
        this.matches = matches;
        this.packer = packer;
        this.executor = executor;
        this.dynamicFilterWaitMillis = dynamicFilterWaitMillis;
    }

    @Override
    public long getRequestedDynamicFilterWaitTimeoutMillis()
    {
        return dynamicFilterWaitMillis.orElse(0);
    }

    @Override
    public CompletableFuture<List<ConnectorSplit>> getNextBatch(int maxSize, DynamicFilterSnapshot snapshot)
    {
        // CompletableFuture's own way would wrap a failure, and the user would see the wrapper's message
        return MoreFutures.toCompletableFuture(Futures.submit(() -> nextBatch(maxSize, snapshot.currentPredicate()), executor));
    }

    private synchronized List<ConnectorSplit> nextBatch(int maxSize, TupleDomain<ColumnHandle> currentFilter)
    {
        if (dynamicFilterWaitMillis.isPresent() && !currentFilter.equals(dynamicFilter)) {
            dynamicFilter = currentFilter;
            matches.narrow(FileFilter.forDataFiles(FilterTranslator.enforceable(currentFilter), handle.version().files()));
        }
        Optional<Type> keyType = handle.hints().topN().map(topN -> topN.column().type());
        List<ConnectorSplit> splits = new ArrayList<>();
        long start = System.nanoTime();
        while (!finished && packer.hasNext() && splits.size() < maxSize && (splits.isEmpty() || System.nanoTime() - start < BATCH_NANOS)) {
            List<ScanFile> files = requireNonNull(packer.next());
            splits.add(new ScanSplit(ScanFiles.encode(files, keyType), packer.bucketOf(files)));
        }
        finished = finished || !packer.hasNext();
        return splits;
    }

    @Override
    public boolean isFinished()
    {
        return finished;
    }

    @Override
    public Metrics getMetrics()
    {
        Map<Integer, MatchIterator.Counts> bySpec = matches.countsBySpec();
        MatchIterator.Counts total = bySpec.values().stream().reduce(new MatchIterator.Counts(0, 0, 0, 0), MatchIterator.Counts::plus);
        Map<String, Metric<?>> metrics = new LinkedHashMap<>();
        metrics.put("manifestsKept", new LongCount(total.manifestsKept()));
        metrics.put("manifestsSkipped", new LongCount(total.manifestsSkipped()));
        metrics.put("filesKept", new LongCount(total.filesKept()));
        metrics.put("filesSkipped", new LongCount(total.filesSkipped()));
        if (bySpec.size() > 1) {
            bySpec.forEach((specId, counts) -> {
                metrics.put("spec%s.filesKept".formatted(specId), new LongCount(counts.filesKept()));
                metrics.put("spec%s.filesSkipped".formatted(specId), new LongCount(counts.filesSkipped()));
            });
        }
        return new Metrics(metrics);
    }

    @Override
    public void close()
    {
        finished = true;
        matches.close();
    }
}
