package io.serac.plugin.scan;

import com.google.inject.Inject;
import io.serac.common.filter.Filter;
import io.serac.planner.Scan;
import io.serac.planner.manifest.ManifestRef;
import io.serac.planner.schema.Column;
import io.serac.planner.split.Bucketing;
import io.serac.plugin.connector.TransactionState;
import io.serac.plugin.table.SeracTableHandle;
import io.serac.plugin.table.TableVersion;
import io.trino.spi.NodeManager;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTablePartitioning;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

import static java.util.Comparator.comparingInt;

/// Tells the optimizer which rows of a scan meet on one node, so that it can join and aggregate them there with no exchange.
///
/// On a cluster with one worker that is all rows. Elsewhere it is those of a bucket, if the query wants them together.
public record Placement(NodeManager nodes, Scans scans)
{
    /// A dynamic filter that stays within a stage never reaches the coordinator, so it prunes files by their footers
    /// and not by manifests. Past this cost of opening all files, as so many bytes read, the exchanges are cheaper.
    private static final long MAX_OPEN_BYTES = 32 << 20;
    /// The engine keeps a node for each bucket.
    private static final int MAX_BUCKETS = 100_000;

    @Inject
    public Placement {}

    /// The optimizer fails if a table's answer changes, be it with a filter or because a worker has joined.
    private record Decisions(Map<TableVersion, Boolean> singleWorker) {}

    Optional<ConnectorTablePartitioning> partitioning(ConnectorSession session, TransactionState transaction, SeracTableHandle handle)
    {
        if (onSingleWorker(session, transaction, handle.version())) {
            return Optional.of(new ConnectorTablePartitioning(ScanPartitioning.SINGLE_WORKER, List.of()));
        }
        return handle.hints().bucketing().map(bucketing -> new ConnectorTablePartitioning(ScanPartitioning.Handle.of(bucketing), List.of(bucketing.column())));
    }

    /// @param required the partitioning of a join's other side, which is then on the one column given
    Optional<ConnectorTableHandle> bucketBy(
            ConnectorSession session,
            TransactionState transaction,
            SeracTableHandle handle,
            Optional<ConnectorPartitioningHandle> required,
            List<ColumnHandle> columns)
    {
        if (!ScanSession.bucketExecutionEnabled(session) || handle.truncated() || onSingleWorker(session, transaction, handle.version())) {
            return Optional.empty();
        }
        Scan scan = scans.of(session, transaction, handle);
        return columns.stream()
                .flatMap(column -> Bucketing.find(scan, (Column) column).stream())
                .flatMap(bucketing -> (required.isEmpty() ? Optional.of(bucketing) : adapt(bucketing, required.get())).stream())
                .filter(bucketing -> bucketing.count() <= MAX_BUCKETS)
                .max(comparingInt(Bucketing::count))
                .map(handle::withBucketing);
    }

    private static Optional<Bucketing> adapt(Bucketing bucketing, ConnectorPartitioningHandle required)
    {
        return required instanceof ScanPartitioning.Handle other && other.keyType().equals(Optional.of(bucketing.column().type())) ? bucketing.reduceTo(other.bucketCount()) : Optional.empty();
    }

    private boolean onSingleWorker(ConnectorSession session, TransactionState transaction, TableVersion version)
    {
        return ScanSession.singleWorkerExecutionEnabled(session) && transaction.attachment(Decisions.class, () -> new Decisions(new ConcurrentHashMap<>())).singleWorker()
                .computeIfAbsent(version, _ -> nodes.getWorkerNodes().size() == 1 && hasFewFiles(session, transaction, version));
    }

    private boolean hasFewFiles(ConnectorSession session, TransactionState transaction, TableVersion version)
    {
        long files = scans.of(session, transaction, version, Filter.all()).liveCount(ManifestRef::files);
        return files <= MAX_OPEN_BYTES / Math.max(1, ScanSplitManager.openFileBytes(transaction.table(session, version.name())));
    }
}
