package io.serac.plugin.maintenance.cleanup;

import com.google.common.collect.ImmutableMap;
import com.google.inject.Inject;
import io.serac.catalog.CatalogTable;
import io.serac.catalog.Locations;
import io.serac.plugin.execute.Invocation;
import io.serac.plugin.execute.TableProcedure;
import io.serac.plugin.maintenance.Arguments;
import io.trino.filesystem.FileEntry;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.session.PropertyMetadata;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.TableMetadata;

import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/// `remove_orphan_files([retention_threshold], [older_than], [dry_run])`: deletes the files in a table's folder that nothing refers to.
public record RemoveOrphanFiles(Ownerships ownerships, CleanupConfig config)
        implements TableProcedure.Local
{
    @Inject
    public RemoveOrphanFiles {}

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return List.of(Retention.THRESHOLD, Retention.OLDER_THAN, Arguments.DRY_RUN);
    }

    @Override
    public void checkAccess(ConnectorAccessControl accessControl, Invocation invocation)
    {
        accessControl.checkCanDeleteFromTable(null, invocation.table().name(), Optional.empty());
    }

    @Override
    public Map<String, Long> run(Invocation invocation)
    {
        CatalogTable table = invocation.table();
        Instant cutoff = Retention.ORPHANS.cutoff(invocation, Retention.DEFAULT);
        // No server can see which statements another is running, so a file that may be awaiting its commit outlives any retention
        Instant oldestWrite = invocation.session().getStart().minusMillis(config.getLongestWrite().toMillis());
        Predicate<FileEntry> old = file -> file.lastModified().isBefore(cutoff)
                && (file.lastModified().isBefore(oldestWrite) || !Locations.hasUniqueName(file.location().fileName()));

        Ownership ownership = ownerships.of(invocation.session(), table);
        List<FileEntry> listing = MetadataMarks.list(table.storage(), table.metadata().location());
        TableMetadata current = ((HasTableOperations) table.table()).operations().refresh();
        Ownership.Deletable orphans = ownership.amongListed(listing, old, current);

        References references = new References(table, ownerships.planner());
        Set<String> active = new HashSet<>();
        references.walk(current, (path, _) -> active.add(Locations.fileName(path)));
        if (!Arguments.dryRun(invocation)) {
            orphans.delete();
        }
        return ImmutableMap.of(
                "processed_manifests_count", (long) references.manifestCount(),
                "active_files_count", (long) active.size(),
                "scanned_files_count", (long) listing.size(),
                "deleted_files_count", (long) orphans.paths().size(),
                "deleted_bytes", listing.stream().filter(file -> orphans.paths().contains(file.location().toString())).mapToLong(FileEntry::length).sum());
    }
}
