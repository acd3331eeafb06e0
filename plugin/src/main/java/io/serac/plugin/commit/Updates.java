package io.serac.plugin.commit;

import io.serac.catalog.Locations;
import io.trino.spi.connector.ConnectorSession;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;

import java.util.concurrent.ExecutorService;

import static com.google.common.util.concurrent.MoreExecutors.newDirectExecutorService;

/// What all snapshots that Serac makes have in common.
public final class Updates
{
    /// Iceberg polls for the end of parallel work, which takes longer than a few local manifests do.
    private static final int MIN_PARALLEL_MANIFESTS = 16;
    private static final int MIN_PARALLEL_REMOTE_MANIFESTS = 2;
    /// An append reads none, until there are enough to merge.
    private static final int MIN_PARALLEL_MANIFESTS_OF_APPEND = TableProperties.MANIFEST_MIN_MERGE_COUNT_DEFAULT - 1;

    private Updates() {}

    /// Adds the update's snapshot to the transaction, on a branch that the update already names.
    public static Snapshot commit(Transaction transaction, String branch, SnapshotUpdate<?> update, ConnectorSession session, ExecutorService executor)
    {
        Table table = transaction.table();
        int manifests = table.snapshot(branch) instanceof Snapshot parent ? parent.allManifests(table.io()).size() : 0;
        int worthPolling = Locations.isLocal(table.location()) ? MIN_PARALLEL_MANIFESTS : MIN_PARALLEL_REMOTE_MANIFESTS;
        boolean parallel = manifests >= (update instanceof AppendFiles ? MIN_PARALLEL_MANIFESTS_OF_APPEND : worthPolling);
        update.scanManifestsWith(parallel ? executor : newDirectExecutorService());
        update.writeManifestsWith(newDirectExecutorService(), 1);
        update.set("trino_query_id", session.getQueryId());
        update.set("trino_user", session.getUser());
        update.commit();
        return table.snapshot(branch);
    }
}
