package io.serac.plugin.maintenance;

import io.trino.spi.connector.ConnectorSession;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;

import java.util.concurrent.ExecutorService;

import static com.google.common.util.concurrent.MoreExecutors.newDirectExecutorService;

/// What the snapshots of all procedures have in common.
public final class Updates
{
    /// Iceberg polls for the end of parallel work, which takes longer than a few manifests do.
    private static final int MIN_PARALLEL_MANIFESTS = 16;

    private Updates() {}

    public static void commit(Table table, SnapshotUpdate<?> update, ConnectorSession session, ExecutorService executor)
    {
        update.scanManifestsWith(table.currentSnapshot().allManifests(table.io()).size() < MIN_PARALLEL_MANIFESTS ? newDirectExecutorService() : executor);
        update.writeManifestsWith(newDirectExecutorService(), 1);
        update.set("trino_query_id", session.getQueryId());
        update.set("trino_user", session.getUser());
        update.commit();
    }
}
