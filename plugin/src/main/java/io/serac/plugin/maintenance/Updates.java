package io.serac.plugin.maintenance;

import io.trino.spi.connector.ConnectorSession;
import org.apache.iceberg.SnapshotUpdate;

import java.util.concurrent.ExecutorService;

import static com.google.common.util.concurrent.MoreExecutors.newDirectExecutorService;

/// What the snapshots of all procedures have in common.
public final class Updates
{
    private Updates() {}

    public static void commit(SnapshotUpdate<?> update, ConnectorSession session, ExecutorService executor)
    {
        update.scanManifestsWith(executor);
        update.writeManifestsWith(newDirectExecutorService(), 1);
        update.set("trino_query_id", session.getQueryId());
        update.set("trino_user", session.getUser());
        update.commit();
    }
}
