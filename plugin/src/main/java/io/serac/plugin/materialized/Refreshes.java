package io.serac.plugin.materialized;

import com.google.inject.Inject;
import io.airlift.log.Logger;
import io.airlift.slice.Slice;
import io.serac.catalog.CatalogTable;
import io.serac.catalog.Materialization;
import io.serac.catalog.SeracCatalog;
import io.serac.planner.manifest.SnapshotFiles;
import io.serac.plugin.connector.TransactionState;
import io.serac.plugin.inspect.FunctionScan;
import io.serac.plugin.maintenance.cleanup.ExpireSnapshots;
import io.serac.plugin.scan.AppendedRows;
import io.serac.plugin.table.TableVersion;
import io.serac.plugin.table.VersionedHandle;
import io.serac.plugin.view.LoadedViews;
import io.serac.plugin.view.ViewFormat;
import io.serac.plugin.write.InsertHandle;
import io.serac.plugin.write.PendingWrite;
import io.serac.plugin.write.WriteCommits;
import io.serac.plugin.write.WrittenRows;
import io.serac.plugin.write.change.Removals;
import io.serac.plugin.write.file.WriteTarget;
import io.trino.spi.RefreshType;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorMaterializedViewDefinition;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.RetryMode;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.view.ViewMetadata;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Objects.requireNonNull;
import static java.util.function.Predicate.not;

/// `REFRESH MATERIALIZED VIEW`, on the coordinator. The rows and the record of where they came from are one snapshot.
public record Refreshes(SeracCatalog catalog, ViewFormat format, WriteCommits commits, ExpireSnapshots expiry, MaterializedViewConfig config)
{
    private static final Logger log = Logger.get(Refreshes.class);

    /// Trino looks for these only in the view's own query, and overlooks `now()`.
    private static final Pattern CLOCK = Pattern.compile("(?i)\\b(now\"?\\s*\\(|current_(date|time|timestamp)\\b|localtime(stamp)?\\b)");

    private record Planned(SchemaTableName view, RefreshRecord record, Optional<AppendedRows> increment) {}

    private record Started(Map<String, Planned> refreshes) {}

    @Inject
    public Refreshes {}

    /// @param sources the query's tables in this catalog, before any pushdown
    InsertHandle begin(ConnectorSession session, TransactionState transaction, TableVersion storage, List<ConnectorTableHandle> sources, boolean foreignSources, RetryMode retryMode, RefreshType type)
    {
        CatalogTable table = transaction.table(session, storage.name());
        table.checkWritable();
        Map<SchemaTableName, ViewMetadata> views = LoadedViews.of(catalog, transaction).resolved();
        // Trino names only the storage table
        Map.Entry<SchemaTableName, ViewMetadata> view = views.entrySet().stream()
                .filter(entry -> Materialization.of(entry.getValue()).filter(found -> found.storageOf(entry.getKey()).equals(storage.name())).isPresent())
                .findFirst()
                .orElseThrow();
        boolean readsClock = views.entrySet().stream().anyMatch(used -> CLOCK.matcher(format.toTrino(used.getKey(), used.getValue()).getOriginalSql()).find());
        // A query without tables may draw on a table function that Trino does not report
        boolean untracked = foreignSources || sources.isEmpty() || readsClock || FunctionScan.Use.of(transaction).planned().get();
        RefreshRecord record = new RefreshRecord(
                session.getStart(),
                Optional.of(format.queryFingerprint(view.getKey(), view.getValue())),
                sources.stream().map(VersionedHandle::version).map(version -> Source.of(version, transaction.table(session, version.name()).metadata())).toList(),
                views.entrySet().stream().filter(not(view::equals)).map(used -> new RefreshRecord.UsedView(used.getKey(), format.queryFingerprint(used.getKey(), used.getValue()))).toList(),
                untracked);
        checkResolvedInOwnSchema(session, transaction, view.getKey(), format.toMaterialized(view.getKey(), view.getValue()).orElseThrow(), record.tables());
        // Trino offers an incremental refresh for a query that only filters and projects
        Optional<AppendedRows> increment = RefreshRecord.of(table.metadata())
                .filter(_ -> type == RefreshType.INCREMENTAL && MaterializedViewProperties.incrementalRefresh(session))
                .flatMap(last -> appendsBetween(session, transaction, last, record))
                .map(appends -> AppendedRows.offer(transaction, VersionedHandle.version(sources.getFirst()), appends));
        WriteTarget target = commits.target(session, table, null);
        started(transaction).put(target.writeId(), new Planned(view.getKey(), record, increment));
        PendingWrite.begin(transaction, table, target, retryMode, commits.executor());
        return new InsertHandle(target);
    }

    void finish(ConnectorSession session, TransactionState transaction, TableVersion storage, WriteTarget target, Collection<Slice> fragments, boolean tableFunctions, boolean changingFunctions)
    {
        Planned planned = requireNonNull(started(transaction).get(target.writeId()));
        RefreshRecord read = planned.record();
        RefreshRecord record = new RefreshRecord(read.started(), read.query(), read.tables(), read.views(), read.untracked() || tableFunctions || changingFunctions);
        WrittenRows written = WrittenRows.decode(fragments).withSummary(record.toSummary(tableFunctions, changingFunctions));
        boolean incremental = planned.increment().map(AppendedRows::wasTaken).orElse(false);
        PendingWrite pending = PendingWrite.of(transaction, target);
        pending.finish(written.paths(), () -> commits.commit(session, pending.table(), storage, written, (head, _) -> {
            Optional<String> query = catalog.loadView(session, planned.view()).map(view -> format.queryFingerprint(planned.view(), view));
            ValidationException.check(query.equals(record.query()), "materialized view %s was replaced", planned.view());
            boolean sameRows = RefreshRecord.of(head.metadata()).equals(RefreshRecord.of(pending.table().metadata()));
            ValidationException.check(!incremental || sameRows, "the rows of materialized view %s have changed", planned.view());
            return incremental ? Removals.NONE : Removals.EVERYTHING;
        }));
        transaction.forget(storage.name());
        expireOldSnapshots(session, transaction, storage.name());
    }

    /// Trino looks a refresh's unqualified names up in the session's schema, not the view's. Where both have such a table, it would store the wrong one's rows.
    private void checkResolvedInOwnSchema(ConnectorSession session, TransactionState transaction, SchemaTableName name, ConnectorMaterializedViewDefinition view, List<Source> sources)
    {
        if (view.getSchema().isEmpty() || !view.getCatalog().equals(Optional.of(format.catalogName().toString()))) {
            return;
        }
        Predicate<String> mentions = word -> Pattern.compile("(?iU)(?<!\\w)" + Pattern.quote(word) + "(?!\\w)").matcher(view.getOriginalSql()).find();
        Set<SchemaTableName> read = sources.stream().map(Source::table).collect(toImmutableSet());
        for (SchemaTableName table : read) {
            SchemaTableName meant = new SchemaTableName(view.getSchema().orElseThrow(), table.getTableName());
            boolean unqualified = mentions.test(table.getTableName()) && !mentions.test(table.getSchemaName());
            if (unqualified && !read.contains(meant) && !LoadedViews.of(catalog, transaction).resolved().containsKey(meant) && transaction.findTable(session, meant).isPresent()) {
                throw new TrinoException(NOT_SUPPORTED, "Materialized view %s is defined on %s, but in this session its query reads %s. Run USE %s first".formatted(name, meant, table, meant.getSchemaName()));
            }
        }
    }

    /// Empty unless the two refreshes ran the same query on one table, which has only been appended to.
    private static Optional<List<SnapshotFiles>> appendsBetween(ConnectorSession session, TransactionState transaction, RefreshRecord last, RefreshRecord next)
    {
        boolean alike = last.query().equals(next.query()) && Set.copyOf(last.views()).equals(Set.copyOf(next.views()));
        if (!alike || Stream.of(last, next).anyMatch(refresh -> refresh.untracked() || refresh.tables().size() != 1)) {
            return Optional.empty();
        }
        Source source = next.tables().getFirst();
        CatalogTable table = transaction.table(session, source.table());
        return last.tables().getFirst().appendsUntil(source, table.metadata())
                .map(appends -> appends.stream().map(append -> SnapshotFiles.of(table.identity(), table.metadata(), append, table.metadata().schema())).toList());
    }

    /// The refresh has committed, so a failure here is only logged.
    private void expireOldSnapshots(ConnectorSession session, TransactionState transaction, SchemaTableName storage)
    {
        try {
            CatalogTable table = transaction.table(session, storage);
            List<Snapshot> snapshots = table.metadata().snapshots();
            int retained = Math.max(1, snapshots.size() - config.getMaxSnapshotsToExpire());
            Instant cutoff = Instant.now().minus(config.getSnapshotRetention().toJavaTime());
            if (retained < snapshots.size() && snapshots.stream().anyMatch(snapshot -> snapshot.timestampMillis() < cutoff.toEpochMilli())) {
                expiry.expire(session, table, new ExpireSnapshots.Rule(cutoff, Optional.of(retained), false), false);
            }
        }
        catch (RuntimeException e) {
            log.warn(e, "Could not expire the old snapshots of %s", storage);
        }
    }

    private static Map<String, Planned> started(TransactionState transaction)
    {
        return transaction.attachment(Started.class, () -> new Started(new ConcurrentHashMap<>())).refreshes();
    }
}
