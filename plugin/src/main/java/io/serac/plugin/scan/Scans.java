package io.serac.plugin.scan;

import com.google.inject.Inject;
import io.serac.catalog.CatalogTable;
import io.serac.common.filter.Filter;
import io.serac.planner.Scan;
import io.serac.planner.ScanPlanner;
import io.serac.planner.manifest.SnapshotFiles;
import io.serac.planner.schema.Column;
import io.serac.plugin.connector.TransactionState;
import io.serac.plugin.table.SeracTableHandle;
import io.serac.plugin.table.TableVersion;
import io.trino.spi.connector.ConnectorSession;
import org.apache.iceberg.TableMetadata;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/// Starts planner scans for table handles.
public record Scans(ScanPlanner planner)
{
    @Inject
    public Scans {}

    /// A query's statistics, pushdown and splits share one scan, and so one index of delete files.
    private record Started(Map<Key, Scan> scans) {}

    private record Key(TableVersion version, Filter<Column> filter) {}

    /// All files of a version's current snapshot.
    public static Scan whole(ScanPlanner planner, CatalogTable table, TableMetadata version)
    {
        return planner.scan(SnapshotFiles.of(table.identity(), version, version.currentSnapshot(), version.schema()), table.storage().fileIo(), Filter.all());
    }

    public Scan of(ConnectorSession session, TransactionState transaction, SeracTableHandle handle)
    {
        return of(session, transaction, handle.version(), handle.filter());
    }

    Scan of(ConnectorSession session, TransactionState transaction, TableVersion version, Filter<Column> filter)
    {
        return transaction.attachment(Started.class, () -> new Started(new ConcurrentHashMap<>())).scans().computeIfAbsent(
                new Key(version, filter),
                _ -> planner.scan(version.files(), transaction.table(session, version.name()).storage().fileIo(), filter));
    }
}
