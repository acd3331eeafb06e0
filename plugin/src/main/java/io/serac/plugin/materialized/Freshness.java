package io.serac.plugin.materialized;

import com.google.common.collect.Sets;
import io.serac.catalog.Materialization;
import io.serac.plugin.connector.TransactionState;
import io.serac.plugin.view.LoadedViews;
import io.serac.plugin.view.ViewFormat;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.MaterializedViewFreshness;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.view.ViewMetadata;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

import static io.trino.spi.connector.MaterializedViewFreshness.Freshness.FRESH;
import static io.trino.spi.connector.MaterializedViewFreshness.Freshness.FRESH_WITHIN_GRACE_PERIOD;
import static io.trino.spi.connector.MaterializedViewFreshness.Freshness.STALE;
import static io.trino.spi.connector.MaterializedViewFreshness.Freshness.UNKNOWN;

/// Says whether a view's query would give the rows that are stored. Trino skips the refresh of a fresh view, so any doubt counts against it.
record Freshness(ConnectorSession session, TransactionState transaction, LoadedViews views, ViewFormat format)
{
    private static final MaterializedViewFreshness NEVER_REFRESHED = new MaterializedViewFreshness(STALE, Optional.empty());

    MaterializedViewFreshness of(SchemaTableName name, boolean considerGracePeriod)
    {
        return of(name, considerGracePeriod, Set.of());
    }

    /// @param outer the views that are being judged by this one; two views can come to read each other's storage
    private MaterializedViewFreshness of(SchemaTableName name, boolean considerGracePeriod, Set<SchemaTableName> outer)
    {
        Optional<ViewMetadata> view = views.find(session, name);
        Optional<Materialization> materialization = view.flatMap(Materialization::of);
        Optional<RefreshRecord> last = materialization
                .flatMap(found -> transaction.findTable(session, found.storageOf(name)))
                .flatMap(storage -> RefreshRecord.of(storage.metadata()))
                .filter(refresh -> refresh.query().map(format.queryFingerprint(name, view.orElseThrow())::equals).orElse(true));
        if (last.isEmpty() || outer.contains(name)) {
            return NEVER_REFRESHED;
        }
        RefreshRecord refresh = last.orElseThrow();
        Duration age = Duration.between(refresh.started(), session.getStart());
        if (considerGracePeriod && materialization.orElseThrow().gracePeriod().map(period -> age.compareTo(period) < 0).orElse(true)) {
            // No source can have changed earlier than that, so none needs loading
            return new MaterializedViewFreshness(FRESH_WITHIN_GRACE_PERIOD, Optional.empty());
        }
        Optional<Instant> firstChange = Stream.concat(
                        refresh.tables().stream().distinct().flatMap(source -> changedAt(source, refresh.started()).stream()),
                        refresh.views().stream().filter(used -> !isUnchanged(used, refresh, Sets.union(outer, Set.of(name)))).map(_ -> refresh.started()))
                .min(Comparator.naturalOrder());
        if (refresh.untracked()) {
            return new MaterializedViewFreshness(firstChange.isPresent() ? STALE : UNKNOWN, Optional.of(refresh.started()));
        }
        return new MaterializedViewFreshness(firstChange.isPresent() ? STALE : FRESH, firstChange);
    }

    /// The earliest time at which the table may have changed; empty if it has not.
    private Optional<Instant> changedAt(Source source, Instant refreshed)
    {
        try {
            TableMetadata now = transaction.table(session, source.table()).metadata();
            if (!source.hasSameColumns(now)) {
                return Optional.of(refreshed);
            }
            return source.hasSameRows(now) ? Optional.empty() : Optional.of(source.supersededAt(now).filter(refreshed::isBefore).orElse(refreshed));
        }
        catch (TrinoException _) {
            // Gone or unreadable. Whoever runs the query is told why
            return Optional.of(refreshed);
        }
    }

    private boolean isUnchanged(RefreshRecord.UsedView used, RefreshRecord refresh, Set<SchemaTableName> outer)
    {
        try {
            return views.find(session, used.name())
                    .filter(view -> format.queryFingerprint(used.name(), view).equals(used.query()))
                    .map(view -> Materialization.of(view).map(inner -> isReadAlike(used.name(), inner, refresh, outer)).orElse(true))
                    .orElse(false);
        }
        catch (TrinoException _) {
            return false;
        }
    }

    /// A materialized view that the refresh read from its storage may since have run out of grace. One that it inlined has its tables among the sources.
    private boolean isReadAlike(SchemaTableName name, Materialization inner, RefreshRecord refresh, Set<SchemaTableName> outer)
    {
        if (inner.gracePeriod().isEmpty() || refresh.tables().stream().noneMatch(source -> source.table().equals(inner.storageOf(name)))) {
            return true;
        }
        MaterializedViewFreshness.Freshness freshness = of(name, !inner.gracePeriod().orElseThrow().isZero(), outer).getFreshness();
        return freshness == FRESH || freshness == FRESH_WITHIN_GRACE_PERIOD;
    }
}
