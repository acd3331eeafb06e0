package io.serac.plugin.write.change;

import io.serac.catalog.CatalogTable;
import io.serac.planner.manifest.SnapshotFiles;
import io.serac.plugin.commit.Commits;
import io.serac.plugin.read.TableReaders;
import io.serac.plugin.table.TableVersion;
import io.serac.plugin.write.file.WriteTarget;
import io.trino.spi.connector.ConnectorSession;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.CheckCompatibility;
import org.jspecify.annotations.Nullable;

import java.util.List;

/// A branch as one attempt at a commit finds it.
///
/// @param snapshot null for a table that was never written to
/// @param rows in the schema that the statement was planned with
public record BranchHead(Transaction transaction, TableMetadata metadata, String branch, @Nullable Snapshot snapshot, TableRows rows)
{
    public static BranchHead of(ConnectorSession session, CatalogTable table, TableVersion planned, Transaction transaction, TableReaders readers)
    {
        TableMetadata metadata = Commits.metadata(transaction);
        String branch = planned.ref().orElse(SnapshotRef.MAIN_BRANCH);
        SnapshotRef ref = metadata.ref(branch);
        ValidationException.check(ref == null ? branch.equals(SnapshotRef.MAIN_BRANCH) : ref.isBranch(), "branch '%s' was dropped", branch);
        Snapshot snapshot = ref == null ? null : metadata.snapshot(ref.snapshotId());
        SnapshotFiles files = SnapshotFiles.of(table.identity(), metadata, snapshot, planned.schema());
        TableVersion version = new TableVersion(planned.name(), planned.storage(), metadata.formatVersion(), planned.ref(), planned.schemas(), files);
        return new BranchHead(transaction, metadata, branch, snapshot, new TableRows(session, version, table.credentials(), readers));
    }

    /// Fails if the table has changed so that it cannot take the target's files.
    public void checkAccepts(WriteTarget target)
    {
        ValidationException.check(metadata.spec(target.layout().specId()) != null, "the partitioning that the rows were written for is gone");
        List<String> mismatches = CheckCompatibility.writeCompatibilityErrors(metadata.schema(), target.schema(), false);
        ValidationException.check(mismatches.isEmpty(), "the rows do not fit the table's new schema: %s", mismatches);
    }
}
