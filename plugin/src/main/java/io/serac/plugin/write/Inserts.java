package io.serac.plugin.write;

import com.google.inject.Inject;
import io.airlift.slice.Slice;
import io.serac.catalog.CatalogTable;
import io.serac.planner.schema.Layout;
import io.serac.planner.schema.Partition;
import io.serac.plugin.connector.TransactionState;
import io.serac.plugin.ddl.TableDefinitions;
import io.serac.plugin.table.TableVersion;
import io.serac.plugin.write.WriteSession.ExistingPartitions;
import io.serac.plugin.write.change.BranchHead;
import io.serac.plugin.write.change.ChangeRules;
import io.serac.plugin.write.change.Conflicts;
import io.serac.plugin.write.change.Removals;
import io.serac.plugin.write.change.ReplacedPartitions;
import io.serac.plugin.write.change.TableRows.Found;
import io.serac.plugin.write.file.DataWriter;
import io.serac.plugin.write.file.OutputFiles;
import io.serac.plugin.write.file.WriteTarget;
import io.serac.plugin.write.partition.Partitions;
import io.serac.plugin.write.partition.WritePartitioning;
import io.trino.spi.PageIndexerFactory;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableLayout;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.RetryMode;
import org.apache.iceberg.Transaction;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

/// `CREATE TABLE AS` and `INSERT`, on the coordinator.
public record Inserts(TableDefinitions definitions, WriteCommits commits, PageIndexerFactory indexers)
{
    private record Staged(Map<String, Transaction> tables) {}

    private record Planned(Map<String, TableVersion> versions) {}

    @Inject
    public Inserts {}

    Optional<ConnectorTableLayout> newTableLayout(ConnectorSession session, ConnectorTableMetadata table)
    {
        return WritePartitioning.layout(definitions.define(session, table).toMetadata("unused"));
    }

    InsertHandle beginCreate(ConnectorSession session, TransactionState transaction, ConnectorTableMetadata definition, RetryMode retryMode, boolean replace)
    {
        Transaction staged = definitions.stage(session, definition, replace);
        CatalogTable table = CatalogTable.stagedBy(staged);
        WriteTarget target = commits.target(session, table, null);
        staged(transaction).put(target.writeId(), staged);
        PendingWrite.begin(transaction, table, target, retryMode, commits.executor());
        return new InsertHandle(target);
    }

    void finishCreate(ConnectorSession session, TransactionState transaction, WriteTarget target, Collection<Slice> fragments)
    {
        WrittenRows written = WrittenRows.decode(fragments);
        PendingWrite.of(transaction, target).finish(written.paths(), () -> commits.commitStaged(session, requireNonNull(staged(transaction).get(target.writeId())), written));
        transaction.forget(target.name());
    }

    InsertHandle beginInsert(ConnectorSession session, TransactionState transaction, TableVersion version, RetryMode retryMode)
    {
        CatalogTable table = WriteCommits.writableTable(session, transaction, version);
        boolean replacesAll = overwrites(session) && table.metadata().spec().isUnpartitioned();
        WriteTarget target = commits.target(session, table, replacesAll ? null : table.metadata().snapshot(version.files().snapshotId().orElse(-1)));
        planned(transaction).put(target.writeId(), version);
        PendingWrite.begin(transaction, table, target, retryMode, commits.executor());
        return new InsertHandle(target);
    }

    void finishInsert(ConnectorSession session, TransactionState transaction, WriteTarget target, List<ConnectorTableHandle> sources, Collection<Slice> fragments)
    {
        WrittenRows written = WrittenRows.decode(fragments);
        PendingWrite pending = PendingWrite.of(transaction, target);
        TableVersion version = requireNonNull(planned(transaction).get(target.writeId()));
        pending.finish(written.paths(), () -> {
            if (overwrites(session)) {
                commits.commit(session, pending.table(), version, written, overwrite(session, pending.table(), version, written, !WriteCommits.ownScans(version, sources).isEmpty()));
            }
            else {
                commits.append(session, pending.table(), version, written);
            }
        });
        transaction.forget(target.name());
    }

    /// Replaces what the partitions hold at the moment of the commit. A statement that has read the table
    /// would thereby undo changes that it never saw, so for it they are conflicts.
    private WriteCommits.Plan overwrite(ConnectorSession session, CatalogTable table, TableVersion version, WrittenRows written, boolean readsTable)
    {
        WriteTarget target = WriteTarget.of(session, table);
        Layout layout = target.layout();
        Set<Partition> partitions = written.files().stream().map(file -> Partitions.decode(file.partition(), layout)).collect(toImmutableSet());
        if (partitions.isEmpty() && !layout.unpartitioned()) {
            return (_, _) -> Removals.NONE;
        }
        ReplacedPartitions replaced = new ReplacedPartitions(target.schema(), layout, partitions, commits.readers().typeManager(), indexers);
        return (head, files) -> {
            if (readsTable) {
                Conflicts conflicts = new Conflicts(commits.rows(session, table, version), head, commits.readers().planner());
                conflicts.checkNoRowsAdded(replaced.filter());
                conflicts.checkNoRowsRemoved(replaced.filter());
            }
            if (layout.unpartitioned()) {
                return Removals.EVERYTHING;
            }
            Removals removals = replaced.find(head.rows());
            boolean copyOnWrite = ChangeRules.of(target.settings(), head.metadata().formatVersion(), List.of("delete")).copyOnWrite();
            return copyOnWrite ? rewriting(session, table, head, removals, files) : removals;
        };
    }

    private Removals rewriting(ConnectorSession session, CatalogTable table, BranchHead head, Removals removals, OutputFiles files)
    {
        WriteTarget target = WriteTarget.of(session, table).withLineage(head.metadata().formatVersion() >= 3);
        DataWriter writer = commits.writers().create(session, target, table.storage());
        try {
            List<Found> dropped = new ArrayList<>(removals.files());
            for (Removals.Rows rows : removals.rows()) {
                head.rows().copyOtherRows(rows.file(), rows.positions(), target, writer);
                dropped.add(rows.file());
            }
            WrittenRows carriedOver = WrittenRows.of(writer.finish());
            carriedOver.paths().forEach(files::adopt);
            return new Removals(false, dropped, List.of(), carriedOver.files());
        }
        catch (RuntimeException e) {
            writer.abort();
            throw e;
        }
    }

    private static boolean overwrites(ConnectorSession session)
    {
        return WriteSession.existingPartitions(session) == ExistingPartitions.OVERWRITE;
    }

    private static Map<String, Transaction> staged(TransactionState transaction)
    {
        return transaction.attachment(Staged.class, () -> new Staged(new ConcurrentHashMap<>())).tables();
    }

    private static Map<String, TableVersion> planned(TransactionState transaction)
    {
        return transaction.attachment(Planned.class, () -> new Planned(new ConcurrentHashMap<>())).versions();
    }
}
