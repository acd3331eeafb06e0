package io.serac.plugin.scan;

import io.serac.common.filter.Filter;
import io.serac.planner.manifest.SnapshotFiles;
import io.serac.plugin.connector.TransactionState;
import io.serac.plugin.table.SeracTableHandle;
import io.serac.plugin.table.TableVersion;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/// Narrows a statement's only scan to the rows that some snapshots appended. The scan may decline, or never be run.
public final class AppendedRows
{
    private record Offers(Map<TableVersion, AppendedRows> byVersion) {}

    private final List<SnapshotFiles> appends;
    private volatile boolean taken;

    private AppendedRows(List<SnapshotFiles> appends)
    {
        this.appends = appends;
    }

    /// @param appends no row may have been deleted since the first of them
    public static AppendedRows offer(TransactionState transaction, TableVersion version, List<SnapshotFiles> appends)
    {
        AppendedRows offer = new AppendedRows(appends);
        offers(transaction).put(version, offer);
        return offer;
    }

    /// Whether the scan left the earlier rows out.
    public boolean wasTaken()
    {
        return taken;
    }

    /// Declines if the scan reads a hidden column, whose values for the earlier rows may have changed in a compaction.
    static Optional<List<SnapshotFiles>> take(TransactionState transaction, SeracTableHandle handle)
    {
        AppendedRows offer = offers(transaction).get(handle.version());
        if (offer == null || handle.hints().columns().isEmpty()) {
            return Optional.empty();
        }
        offer.taken = Stream.concat(handle.hints().columns().orElseThrow().stream(), handle.filter().leaves().map(Filter.Leaf::column))
                .allMatch(column -> column.hidden().isEmpty() || column.computation().isPresent());
        return offer.taken ? Optional.of(offer.appends) : Optional.empty();
    }

    private static Map<TableVersion, AppendedRows> offers(TransactionState transaction)
    {
        return transaction.attachment(Offers.class, () -> new Offers(new ConcurrentHashMap<>())).byVersion();
    }
}
