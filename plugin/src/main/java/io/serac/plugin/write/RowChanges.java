package io.serac.plugin.write;

import com.google.common.collect.Iterators;
import com.google.common.collect.Multimaps;
import com.google.inject.Inject;
import io.airlift.slice.Slice;
import io.serac.catalog.CatalogTable;
import io.serac.common.filter.Filter;
import io.serac.planner.MatchIterator;
import io.serac.planner.Scan;
import io.serac.planner.prune.ManifestMatch;
import io.serac.planner.schema.Column;
import io.serac.plugin.connector.TransactionState;
import io.serac.plugin.read.RowAddress;
import io.serac.plugin.scan.Scans;
import io.serac.plugin.table.SeracTableHandle;
import io.serac.plugin.table.TableVersion;
import io.serac.plugin.table.WriteProperties;
import io.serac.plugin.write.change.ChangeRules;
import io.serac.plugin.write.change.Conflicts;
import io.serac.plugin.write.change.Positions;
import io.serac.plugin.write.change.Removals;
import io.serac.plugin.write.change.TableRows;
import io.serac.plugin.write.change.TableRows.Found;
import io.serac.plugin.write.file.Fragment;
import io.serac.plugin.write.file.WriteTarget;
import io.serac.plugin.write.partition.WritePartitioning;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.RetryMode;
import io.trino.spi.connector.RowChangeParadigm;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

import static com.google.common.base.Verify.verify;
import static java.util.Objects.requireNonNull;

/// `DELETE`, `TRUNCATE`, `UPDATE` and `MERGE`, on the coordinator.
public record RowChanges(WriteCommits commits, Scans scans)
{
    /// The queries that asked for a paradigm, which the engine does for all but `DELETE`.
    private record Updating(Set<String> queryIds) {}

    @Inject
    public RowChanges {}

    /// An update then arrives as one row, with all its columns, and the engine need not copy it into two.
    RowChangeParadigm paradigm(ConnectorSession session, TransactionState transaction)
    {
        updating(transaction).add(session.getQueryId());
        return RowChangeParadigm.CHANGE_ONLY_UPDATED_COLUMNS;
    }

    /// Copy-on-write needs all changes to a file at one writer. Otherwise this only keeps a partition's rows together.
    Optional<ConnectorPartitioningHandle> updateLayout(ConnectorSession session, TransactionState transaction, TableVersion version)
    {
        TableMetadata table = transaction.table(session, version.name()).metadata();
        ChangeRules rules = ChangeRules.of(new WriteProperties(version.name(), table.properties()), table.formatVersion(), List.of("delete", "update", "merge"));
        return rules.copyOnWrite() || table.spec().isPartitioned() ? Optional.of(WritePartitioning.byRowIdField("$row_address", RowAddress.GROUP)) : Optional.empty();
    }

    /// @param updateCases the numbers of the `WHEN` clauses that update; an `UPDATE` has just clause zero
    MergeHandle beginMerge(ConnectorSession session, TransactionState transaction, SeracTableHandle scan, Set<Integer> updateCases, RetryMode retryMode)
    {
        TableVersion version = scan.version();
        CatalogTable table = WriteCommits.writableTable(session, transaction, version);
        WriteTarget target = commits.target(session, table, table.metadata().snapshot(version.files().snapshotId().orElse(-1))).withLineage(version.formatVersion() >= 3);
        List<String> statements = List.of("delete");
        if (updating(transaction).contains(session.getQueryId())) {
            statements = updateCases.equals(Set.of(0)) ? List.of("update", "merge") : List.of("merge");
        }
        PendingWrite.begin(transaction, table, target, retryMode, commits.executor());
        return new MergeHandle(target, scan, ChangeRules.of(target.settings(), version.formatVersion(), statements));
    }

    void finishMerge(ConnectorSession session, TransactionState transaction, MergeHandle handle, List<ConnectorTableHandle> sources, Collection<Slice> fragments)
    {
        WrittenRows written = WrittenRows.decode(fragments);
        PendingWrite pending = PendingWrite.of(transaction, handle.target());
        pending.finish(written.paths(), () -> {
            if (!written.files().isEmpty() || !written.deletions().isEmpty()) {
                commits.commit(session, pending.table(), handle.scan().version(), written, plan(session, pending.table(), handle, sources, written));
            }
        });
        transaction.forget(handle.target().name());
    }

    /// The scan enforces any filter, so that the engine has none left says nothing about whole files.
    boolean matchesWholeFiles(ConnectorSession session, TransactionState transaction, SeracTableHandle handle)
    {
        if (handle.truncated()) {
            return false;
        }
        Scan scan = scans.of(session, transaction, handle);
        try (MatchIterator matches = scan.dataFiles(List.of())) {
            return Iterators.all(matches, ManifestMatch::settled);
        }
    }

    /// Drops the files that match at the moment of the commit, so that other writers' changes are seldom in its way.
    ///
    /// @return the number of rows, unless equality deletes hide it
    OptionalLong deleteFiles(ConnectorSession session, TransactionState transaction, SeracTableHandle handle)
    {
        AtomicReference<OptionalLong> deleted = new AtomicReference<>();
        remove(session, transaction, handle.version(), (head, _) -> {
            List<Found> files = head.rows().files(handle.filter(), _ -> true);
            files.forEach(file -> ValidationException.check(file.whole(), "only some rows of new file %s may match", file.path()));
            deleted.set(files.stream().anyMatch(file -> file.deletes().hasEqualityDeletes(file.entry()))
                    ? OptionalLong.empty()
                    : OptionalLong.of(files.stream().mapToLong(file -> file.entry().recordCount() - head.rows().deletedPositions(file).getLongCardinality()).sum()));
            return handle.filter().matchesAll() && !files.isEmpty() ? Removals.EVERYTHING : Removals.ofFiles(files);
        });
        return requireNonNull(deleted.get());
    }

    void truncate(ConnectorSession session, TransactionState transaction, TableVersion version)
    {
        remove(session, transaction, version, (head, _) -> head.snapshot() == null ? Removals.NONE : Removals.EVERYTHING);
    }

    private void remove(ConnectorSession session, TransactionState transaction, TableVersion version, WriteCommits.Plan plan)
    {
        commits.commit(session, WriteCommits.writableTable(session, transaction, version), version, WrittenRows.of(List.of()), plan);
        transaction.forget(version.name());
    }

    private WriteCommits.Plan plan(ConnectorSession session, CatalogTable table, MergeHandle handle, List<ConnectorTableHandle> sources, WrittenRows written)
    {
        Filter<Column> filter = handle.scan().filter();
        Map<Long, Roaring64NavigableMap> positions = new HashMap<>();
        for (Fragment.Deletion deletion : written.deletions()) {
            verify(!handle.rules().copyOnWrite() || !positions.containsKey(deletion.fileKey()), "Two writers rewrote one file");
            positions.computeIfAbsent(deletion.fileKey(), _ -> new Roaring64NavigableMap()).or(Positions.decode(deletion.positions()));
        }
        TableRows start = commits.rows(session, table, handle.scan().version());
        List<Found> touched = Multimaps.asMap(start.filesByKey(filter, positions.keySet())).values().stream().map(List::getFirst).toList();
        List<SeracTableHandle> reads = WriteCommits.ownScans(handle.scan().version(), sources);
        Filter<Column> read = Filter.or(Stream.concat(Stream.of(handle.scan()), reads.stream()).map(SeracTableHandle::filter).distinct().toList());

        return (head, _) -> {
            Conflicts conflicts = new Conflicts(start, head, commits.readers().planner());
            if (handle.rules().serializable()) {
                conflicts.checkNoRowsAdded(read);
                // Otherwise what the statement did to a row depends on that row alone
                if (written.insertedRows() > 0 || reads.size() > 1) {
                    conflicts.checkNoRowsRemoved(read);
                }
            }
            List<Found> files = conflicts.atHead(touched, filter);
            if (handle.rules().copyOnWrite()) {
                files.forEach(conflicts::checkNoNewDeletes);
                return Removals.ofFiles(files);
            }
            files.forEach(file -> conflicts.checkNoNewEqualityDeletes(file, filter));
            return new Removals(false, List.of(), files.stream().map(file -> new Removals.Rows(file, requireNonNull(positions.get(file.key())))).toList(), List.of());
        };
    }

    private static Set<String> updating(TransactionState transaction)
    {
        return transaction.attachment(Updating.class, () -> new Updating(ConcurrentHashMap.newKeySet())).queryIds();
    }
}
