package io.serac.plugin.scan;

import com.google.common.collect.Iterators;
import com.google.inject.Inject;
import io.airlift.units.DataSize;
import io.serac.catalog.CatalogTable;
import io.serac.planner.MatchIterator;
import io.serac.planner.Scan;
import io.serac.planner.manifest.ManifestRef;
import io.serac.planner.manifest.SnapshotFiles;
import io.serac.planner.prune.ManifestMatch;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.Partition;
import io.serac.planner.split.Bucketing;
import io.serac.planner.split.ScanFile;
import io.serac.planner.split.SplitPacker;
import io.serac.planner.summary.TopN;
import io.serac.planner.summary.TopNFiles;
import io.serac.plugin.connector.TransactionState;
import io.serac.plugin.connector.Transactions;
import io.serac.plugin.table.SeracTableHandle;
import io.trino.spi.NodeManager;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorExpressionEvaluator;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.FixedSplitSource;
import io.trino.spi.expression.Constant;

import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

import static io.serac.common.SeracErrorCode.ICEBERG_INVALID_METADATA;
import static org.apache.iceberg.TableProperties.SPLIT_OPEN_FILE_COST;
import static org.apache.iceberg.TableProperties.SPLIT_SIZE;
import static org.apache.iceberg.TableProperties.SPLIT_SIZE_DEFAULT;

/// Decides how a scan's files are listed and packed.
public record ScanSplitManager(Transactions transactions, Scans scans, NodeManager nodes, ExecutorService executor, ConnectorExpressionEvaluator evaluator)
        implements ConnectorSplitManager
{
    private static final long LOCAL_OPEN_FILE_BYTES = 16 << 10;
    private static final long REMOTE_OPEN_FILE_BYTES = 1 << 20;
    // A smaller scan is over before a dynamic filter could travel to the coordinator and back
    private static final long MIN_ROWS_TO_WAIT = 500_000;
    private static final long MIN_FILES_TO_WAIT = 32;
    // A page or two of each column holds so many rows, and every part of a file would decode as much
    private static final long MAX_UNCUT_LIMIT = 50_000;

    @Inject
    public ScanSplitManager {}

    @Override
    public ConnectorSplitSource getSplits(ConnectorTransactionHandle transactionHandle, ConnectorSession session, ConnectorTableHandle table, Set<ColumnHandle> dynamicFilterColumns, Constraint constraint)
    {
        if (table instanceof AggregateHandle aggregate) {
            return new FixedSplitSource(new AggregateHandle.Split(aggregate.version().name().toString()));
        }
        SeracTableHandle handle = (SeracTableHandle) table;
        TransactionState transaction = transactions.state(transactionHandle);
        Optional<List<SnapshotFiles>> appends = AppendedRows.take(transaction, handle);
        Scan whole = scans.of(session, transaction, handle);
        Scan scan = appends.map(whole::writtenBy).orElse(whole);
        boolean dynamic = !dynamicFilterColumns.isEmpty() && ScanSession.pushdownEnabled(session);
        List<Column> columns = Stream.concat(dynamicFilterColumns.stream().map(column -> ((Column) column).source()), handle.hints().topN().map(TopN::column).stream()).toList();

        MatchIterator matches = scan.dataFiles(columns);
        Iterator<ScanFile> files = handle.hints().topN().<Iterator<ScanFile>>map(topN -> new TopNFiles(scan, matches, topN))
                .orElseGet(() -> ScanFile.allOf(scan, appends.isPresent() ? Iterators.transform(matches, ManifestMatch::added) : matches));
        if (ScanSession.pushdownEnabled(session) && !constraint.getExpression().equals(Constant.TRUE)) {
            PartitionPredicate partitions = new PartitionPredicate(evaluator, session, constraint, scan.snapshot());
            files = Iterators.filter(files, file -> partitions.mayMatch(file.partition()));
        }
        if (handle.hints().limit().isPresent()) {
            files = ScanFile.untilCertain(files, handle.hints().limit().getAsLong());
        }
        SplitPacker.Sizing sizing = sizing(session, transaction.table(session, handle.version().name()));
        boolean firstRowsSuffice = handle.filter().matchesAll() && handle.hints().limit().orElse(Long.MAX_VALUE) <= MAX_UNCUT_LIMIT;
        SplitPacker packer = new SplitPacker(files, firstRowsSuffice ? sizing.wholeFiles() : sizing, buckets(handle));
        long waitMillis = dynamic && isLarge(scan) ? ScanSession.dynamicFilteringWait(session).toMillis() : 0;
        return new ScanSplitSource(handle, matches, packer, executor, dynamic ? OptionalLong.of(waitMillis) : OptionalLong.empty());
    }

    public SplitPacker.Sizing sizing(ConnectorSession session, CatalogTable table)
    {
        return new SplitPacker.Sizing(
                ScanSession.maxSplitSize(session).map(DataSize::toBytes).orElseGet(() -> size(table, SPLIT_SIZE, SPLIT_SIZE_DEFAULT)),
                openFileBytes(table),
                table.metadata().schema().idToName().size(),
                Math.max(1, nodes.getWorkerNodes().size()) * Runtime.getRuntime().availableProcessors());
    }

    private static ToIntFunction<ScanFile> buckets(SeracTableHandle handle)
    {
        if (handle.hints().bucketing().isEmpty()) {
            return _ -> 0;
        }
        Bucketing bucketing = handle.hints().bucketing().get();
        Map<Partition, Integer> known = new HashMap<>();
        return file -> known.computeIfAbsent(file.partition(), partition -> bucketing.bucketOf(partition, handle.version().files().layout(partition.specId())));
    }

    /// What opening one of the table's files costs, as so many bytes read.
    static long openFileBytes(CatalogTable table)
    {
        return size(table, SPLIT_OPEN_FILE_COST, table.storage().isLocal() ? LOCAL_OPEN_FILE_BYTES : REMOTE_OPEN_FILE_BYTES);
    }

    private static long size(CatalogTable table, String property, long defaultValue)
    {
        String text = table.metadata().properties().get(property);
        Long size = text == null ? (Long) defaultValue : com.google.common.primitives.Longs.tryParse(text.trim());
        if (size == null || size < 0) {
            throw new TrinoException(ICEBERG_INVALID_METADATA, "Property %s of table %s is not a number of bytes: %s".formatted(property, table.name(), text));
        }
        return size;
    }

    private static boolean isLarge(Scan scan)
    {
        return scan.liveCount(ManifestRef::rows) >= MIN_ROWS_TO_WAIT || scan.liveCount(ManifestRef::files) >= MIN_FILES_TO_WAIT;
    }
}
