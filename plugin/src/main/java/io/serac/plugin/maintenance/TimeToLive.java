package io.serac.plugin.maintenance;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.inject.Inject;
import io.serac.catalog.CatalogTable;
import io.serac.catalog.Storage;
import io.serac.common.filter.Filter;
import io.serac.planner.Scan;
import io.serac.planner.manifest.ManifestEntry;
import io.serac.planner.schema.Partition;
import io.serac.plugin.commit.Commits;
import io.serac.plugin.commit.Updates;
import io.serac.plugin.execute.Invocation;
import io.serac.plugin.execute.TableProcedure;
import io.serac.plugin.read.TableReaders;
import io.serac.plugin.table.TableVersion;
import io.serac.plugin.write.change.BranchHead;
import io.serac.plugin.write.change.ContentFiles;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.session.PropertyMetadata;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.util.DataFileSet;
import org.apache.iceberg.util.DeleteFileSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

import static io.trino.plugin.base.util.Procedures.checkProcedureArgument;
import static io.trino.spi.session.PropertyMetadata.integerProperty;

/// `ttl(expire_after_days, [dry_run])`: deletes the partitions whose rows last changed longer ago. Their files stay until the snapshots expire.
public record TimeToLive(Commits commits, TableReaders readers)
        implements TableProcedure.Local
{
    @Inject
    public TimeToLive {}

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return List.of(integerProperty("expire_after_days", "Delete partitions that have not changed for this many days", null, false), Arguments.DRY_RUN);
    }

    @Override
    public void checkAccess(ConnectorAccessControl accessControl, Invocation invocation)
    {
        accessControl.checkCanDeleteFromTable(null, invocation.table().name(), Optional.empty());
    }

    @Override
    public Map<String, Long> run(Invocation invocation)
    {
        int days = invocation.required("expire_after_days", Integer.class);
        checkProcedureArgument(days >= 0, "expire_after_days cannot be negative: %s", days);
        long sinceMillis = invocation.session().getStart().toEpochMilli() - TimeUnit.DAYS.toMillis(days);
        CatalogTable table = invocation.table();

        return commits.commitAndGet(table, transaction -> {
            BranchHead head = BranchHead.of(invocation.session(), table, TableVersion.current(table), transaction, readers);
            Map<Partition, List<ManifestEntry>> partitions = head.snapshot() == null ? Map.of() : expiredPartitions(head, table.storage(), sinceMillis);
            List<ManifestEntry> files = partitions.values().stream().flatMap(List::stream).filter(file -> file.content() == FileContent.DATA).toList();
            if (!files.isEmpty() && !Arguments.dryRun(invocation)) {
                OverwriteFiles delete = transaction.newOverwrite().deleteFiles(
                        DataFileSet.of(Lists.transform(files, file -> ContentFiles.dataFile(head.metadata(), file))),
                        DeleteFileSet.of(Lists.transform(LiveFiles.unusedDeletes(head.rows().scan(Filter.all()), files), file -> ContentFiles.deleteFile(head.metadata(), file))));
                Updates.commit(transaction, SnapshotRef.MAIN_BRANCH, delete, invocation.session(), readers.executor());
            }
            return ImmutableMap.of(
                    "deleted_partitions_count", (long) partitions.size(),
                    "removed_data_files_count", (long) files.size(),
                    "removed_records_count", files.stream().mapToLong(ManifestEntry::recordCount).sum(),
                    "removed_bytes", files.stream().mapToLong(ManifestEntry::fileSize).sum());
        });
    }

    private Map<Partition, List<ManifestEntry>> expiredPartitions(BranchHead head, Storage storage, long sinceMillis)
    {
        Scan scan = head.rows().scan(Filter.all());
        Map<Partition, List<ManifestEntry>> partitions = new HashMap<>();
        LiveFiles.forEach(scan.dataFiles(List.of()), file -> partitions.computeIfAbsent(file.partition(), _ -> new ArrayList<>()).add(file));
        LiveFiles.forEach(scan.deleteFiles(List.of()), file -> Optional.ofNullable(partitions.get(file.partition())).ifPresent(files -> files.add(file)));
        RecentChanges recent = new RecentChanges(head, storage, readers.planner(), sinceMillis);
        partitions.entrySet().removeIf(partition -> recent.changed(partition.getKey(), partition.getValue()));
        return partitions;
    }
}
