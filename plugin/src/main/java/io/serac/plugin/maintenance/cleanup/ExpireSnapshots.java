package io.serac.plugin.maintenance.cleanup;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.inject.Inject;
import io.airlift.units.Duration;
import io.serac.catalog.CatalogTable;
import io.serac.plugin.commit.Commits;
import io.serac.plugin.execute.Invocation;
import io.serac.plugin.execute.TableProcedure;
import io.serac.plugin.maintenance.Arguments;
import io.serac.plugin.maintenance.cleanup.References.Kind;
import io.serac.plugin.table.WriteProperties;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;
import org.apache.iceberg.ExpireSnapshots.CleanupLevel;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.util.SnapshotUtil;

import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

import static io.trino.plugin.base.util.Procedures.checkProcedureArgument;
import static io.trino.spi.session.PropertyMetadata.booleanProperty;
import static io.trino.spi.session.PropertyMetadata.integerProperty;

/// `expire_snapshots([retention_threshold], [retain_last], [clean_expired_metadata], [older_than], [dry_run])`
///
/// Iceberg chooses the snapshots. Their files go after the commit, so a crash leaves orphans and never a broken snapshot.
public record ExpireSnapshots(Commits commits, Ownerships ownerships)
        implements TableProcedure.Local
{
    public record Rule(Instant cutoff, Optional<Integer> retainLast, boolean cleanMetadata) {}

    private record Expiry(TableMetadata before, TableMetadata after, Map<String, Kind> files) {}

    @Inject
    public ExpireSnapshots {}

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return List.of(
                Retention.THRESHOLD,
                integerProperty("retain_last", "Keep this many snapshots of each branch, however old", null, false),
                booleanProperty("clean_expired_metadata", "Also remove schemas and partition specs that nothing uses", false, false),
                Retention.OLDER_THAN,
                Arguments.DRY_RUN);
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
        Instant cutoff = Retention.SNAPSHOTS.cutoff(invocation, defaultRetention(invocation));
        Optional<Integer> retainLast = invocation.optional("retain_last", Integer.class);
        checkProcedureArgument(retainLast.orElse(1) >= 1, "Number of snapshots to retain must be at least 1");
        return expire(invocation.session(), table, new Rule(cutoff, retainLast, invocation.required("clean_expired_metadata", Boolean.class)), Arguments.dryRun(invocation));
    }

    /// Takes the cutoff as it is, without the minimum that the procedure's callers are held to.
    public Map<String, Long> expire(ConnectorSession session, CatalogTable table, Rule rule, boolean dryRun)
    {
        Ownership ownership = ownerships.of(session, table);

        Function<Transaction, Expiry> expire = transaction -> {
            TableMetadata before = Commits.metadata(transaction);
            Ownership.checkCanDelete(table, before);
            org.apache.iceberg.ExpireSnapshots update = transaction.expireSnapshots().expireOlderThan(rule.cutoff().toEpochMilli()).cleanupLevel(CleanupLevel.NONE);
            rule.retainLast().ifPresent(update::retainLast);
            update.commit();
            keepStatistics(before, transaction);
            if (rule.cleanMetadata()) {
                UnusedMetadata.remove(table, transaction, ownerships.planner());
            }
            TableMetadata after = Commits.metadata(transaction);
            Map<String, Kind> files = new HashMap<>();
            new References(table, ownerships.planner()).walk(before, id -> after.snapshot(id) == null, files::put);
            return new Expiry(before, after, files);
        };

        Expiry expiry = dryRun ? expire.apply(table.table().newTransaction()) : commits.commitAndGet(table, expire);
        Ownership.Deletable deletable = ownership.amongFormer(expiry.files().keySet(), Optional.of(expiry.after()));
        if (!dryRun) {
            deletable.delete();
        }

        Multiset<Kind> kinds = HashMultiset.create(Maps.filterKeys(expiry.files(), deletable.paths()::contains).values());
        return ImmutableMap.of(
                "expired_snapshots_count", (long) expiry.before().snapshots().size() - expiry.after().snapshots().size(),
                "deleted_data_files_count", (long) kinds.count(Kind.DATA),
                "deleted_delete_files_count", (long) kinds.count(Kind.DELETES),
                "deleted_manifest_files_count", (long) kinds.count(Kind.MANIFEST),
                "deleted_manifest_lists_count", (long) kinds.count(Kind.MANIFEST_LIST),
                "deleted_statistics_files_count", (long) kinds.count(Kind.STATISTICS));
    }

    /// Queries use the statistics of the nearest ancestor that has any. If that one has expired, its oldest heir takes them.
    private static void keepStatistics(TableMetadata before, Transaction transaction)
    {
        Snapshot heir = before.currentSnapshot();
        Map<Long, StatisticsFile> statistics = new HashMap<>();
        before.statisticsFiles().forEach(file -> statistics.put(file.snapshotId(), file));
        for (long id : SnapshotUtil.ancestorIds(heir, before::snapshot)) {
            Snapshot retained = transaction.table().snapshot(id);
            if (statistics.get(id) instanceof StatisticsFile file) {
                if (retained == null) {
                    transaction.updateStatistics()
                            .setStatistics(new GenericStatisticsFile(heir.snapshotId(), file.path(), file.fileSizeInBytes(), file.fileFooterSizeInBytes(), file.blobMetadata()))
                            .commit();
                }
                return;
            }
            heir = retained != null && Objects.equals(heir.parentId(), id) ? retained : heir;
        }
    }

    /// The table's own, raised to the minimum.
    private static Duration defaultRetention(Invocation invocation)
    {
        WriteProperties properties = new WriteProperties(invocation.table().name(), invocation.table().metadata().properties());
        return properties.get(TableProperties.MAX_SNAPSHOT_AGE_MS, text -> new Duration(Long.parseLong(text), TimeUnit.MILLISECONDS))
                .map(own -> Collections.max(List.of(own, Retention.SNAPSHOTS.in(invocation.session()))))
                .orElse(Retention.DEFAULT);
    }
}
