package io.serac.plugin.write;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.serac.catalog.CatalogTable;
import io.serac.plugin.commit.Commits;
import io.serac.plugin.connector.TransactionState;
import io.serac.plugin.read.TableReaders;
import io.serac.plugin.scan.AggregateHandle;
import io.serac.plugin.table.SeracTableHandle;
import io.serac.plugin.table.TableVersion;
import io.serac.plugin.write.change.BranchHead;
import io.serac.plugin.write.change.DeleteWriter;
import io.serac.plugin.write.change.Removals;
import io.serac.plugin.write.change.SnapshotBuilder;
import io.serac.plugin.write.change.TableRows;
import io.serac.plugin.write.file.DataWriters;
import io.serac.plugin.write.file.NewFile;
import io.serac.plugin.write.file.OutputFiles;
import io.serac.plugin.write.file.WriteTarget;
import io.serac.plugin.write.statistics.HeldSketches;
import io.serac.plugin.write.statistics.StatisticsFiles;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Transaction;
import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import java.util.stream.Stream;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/// Commits a statement's rows, deletes and distinct counts as one new version of the table.
public record WriteCommits(Commits commits, TableReaders readers, DataWriters writers, HeldSketches heldSketches, ExecutorService executor)
{
    /// Says what an attempt removes. Files that it writes for that go through `files`.
    public interface Plan
    {
        Removals at(BranchHead head, OutputFiles files);
    }

    @Inject
    public WriteCommits {}

    /// Refuses a version that is not the head of a branch.
    static CatalogTable writableTable(ConnectorSession session, TransactionState transaction, TableVersion version)
    {
        CatalogTable table = transaction.table(session, version.name());
        table.checkWritable();
        SnapshotRef ref = table.metadata().ref(version.ref().orElse(SnapshotRef.MAIN_BRANCH));
        if (ref != null && ref.isTag()) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot write to '%s' of table %s: it is a tag, not a branch".formatted(version.ref().orElseThrow(), version.name()));
        }
        if (!version.files().snapshotId().equals(ref == null ? OptionalLong.empty() : OptionalLong.of(ref.snapshotId()))) {
            throw new TrinoException(NOT_SUPPORTED, "Modifying an old snapshot of table %s is not supported".formatted(version.name()));
        }
        return table;
    }

    /// The statement's scans of the branch that it writes to.
    static List<SeracTableHandle> ownScans(TableVersion written, List<ConnectorTableHandle> sources)
    {
        return sources.stream()
                .map(source -> source instanceof AggregateHandle aggregate ? aggregate.scan() : source)
                .flatMap(source -> source instanceof SeracTableHandle scan ? Stream.of(scan) : Stream.empty())
                .filter(scan -> scan.version().name().equals(written.name()) && scan.version().files().snapshotId().equals(written.files().snapshotId()))
                .toList();
    }

    /// Checks the table's properties too, so that a bad one fails the statement before it reads anything.
    ///
    /// @param parent the snapshot whose rows stay beside the new ones
    public WriteTarget target(ConnectorSession session, CatalogTable table, @Nullable Snapshot parent)
    {
        WriteTarget target = WriteTarget.of(session, table);
        writers.check(target);
        return WriteSession.collectStatistics(session) ? target.withSketches(StatisticsFiles.maintainedColumns(table.metadata(), parent)) : target;
    }

    TableRows rows(ConnectorSession session, CatalogTable table, TableVersion version)
    {
        return new TableRows(session, version, table.credentials(), readers);
    }

    /// Makes no snapshot if nothing is added, removed or to be recorded.
    public void commit(ConnectorSession session, CatalogTable table, TableVersion planned, WrittenRows written, Plan plan)
    {
        commit(session, table, planned, written, plan, change -> commits.commit(table, change));
    }

    /// Only adds rows, and so can share its commit with others.
    public void append(ConnectorSession session, CatalogTable table, TableVersion planned, WrittenRows written)
    {
        commit(session, table, planned, written, (_, _) -> Removals.NONE, change -> commits.commitShared(session, table, change));
    }

    private void commit(ConnectorSession session, CatalogTable table, TableVersion planned, WrittenRows written, Plan plan, Consumer<Consumer<Transaction>> committer)
    {
        WriteTarget target = WriteTarget.of(session, table);
        OutputFiles files = new OutputFiles(table.storage(), target);
        files.deleteIfNotCommitted(() -> committer.accept(transaction -> {
            files.deleteAll();
            BranchHead head = BranchHead.of(session, table, planned, transaction, readers);
            Removals removals = plan.at(head, files);
            if (!written.files().isEmpty() || !removals.isEmpty() || !written.summary().isEmpty()) {
                addSnapshot(session, head, target, written, removals, files);
            }
        }));
    }

    /// Commits a new or replaced table with its first rows.
    public void commitStaged(ConnectorSession session, Transaction staged, WrittenRows written)
    {
        CatalogTable table = CatalogTable.stagedBy(staged);
        WriteTarget target = WriteTarget.of(session, table);
        OutputFiles files = new OutputFiles(table.storage(), target);
        files.deleteIfNotCommitted(() -> commits.commitStaged(staged, transaction -> {
            files.deleteAll();
            addSnapshot(session, BranchHead.of(session, table, TableVersion.current(table), transaction, readers), target, written, Removals.NONE, files);
        }));
    }

    private void addSnapshot(ConnectorSession session, BranchHead head, WriteTarget target, WrittenRows written, Removals removals, OutputFiles files)
    {
        int specId = target.layout().specId();
        List<NewFile> added = ImmutableList.<NewFile>builder().addAll(written.files()).addAll(removals.carriedOver()).build();
        if (!added.isEmpty()) {
            head.checkAccepts(target);
        }
        List<DataFile> dataFiles = added.stream().map(file -> file.toDataFile(head.metadata(), specId)).toList();
        Snapshot snapshot = new SnapshotBuilder(session, head, new DeleteWriter(head, target.settings(), files, writers), executor).commit(dataFiles, removals, written.summary());
        new StatisticsFiles(head.transaction(), files::adopt).extend(head.branch(), snapshot, written.sketches(), removals.everything(), heldSketches);
    }
}
