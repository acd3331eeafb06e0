package io.serac.plugin.scan;

import io.serac.catalog.Storage;
import io.serac.common.filter.Filter;
import io.serac.planner.manifest.ManifestEntry;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.HiddenColumn;
import io.serac.plugin.connector.TransactionState;
import io.serac.plugin.table.SeracTableHandle;
import io.serac.plugin.table.TableVersion;
import io.serac.plugin.table.VersionedHandle;
import io.trino.plugin.base.expression.ConnectorExpressions;
import io.trino.spi.connector.ConnectorExpressionEvaluator;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.expression.Constant;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.DateTimeEncoding;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

import static io.trino.spi.type.TimeZoneKey.UTC_KEY;

/// The table of a procedure whose `WHERE` chooses files and filters no rows. It never leaves the coordinator.
///
/// Being no [SeracTableHandle], it takes all of a predicate and tells the engine nothing about its rows.
public record FileChoice(TableVersion version, Constraint constraint)
        implements VersionedHandle
{
    private record Expected(Set<String> queryIds) {}

    /// Makes the statement's predicate a choice of files.
    public static void expect(ConnectorSession session, TransactionState transaction)
    {
        queryIds(transaction).add(session.getQueryId());
    }

    /// @param source a procedure's table, with or without a `WHERE`
    public static FileChoice of(ConnectorTableHandle source)
    {
        return source instanceof FileChoice choice ? choice : new FileChoice(VersionedHandle.version(source), Constraint.alwaysTrue());
    }

    static boolean isExpected(ConnectorSession session, TransactionState transaction)
    {
        return queryIds(transaction).contains(session.getQueryId());
    }

    static Optional<ConstraintApplicationResult<ConnectorTableHandle>> apply(SeracTableHandle table, Constraint constraint)
    {
        return Optional.of(new ConstraintApplicationResult<>(new FileChoice(table.version(), constraint), TupleDomain.all(), Constant.TRUE, false));
    }

    /// What manifests can test of the predicate.
    public Filter<Column> filter()
    {
        FilterTranslator translator = new FilterTranslator(constraint.getAssignments());
        List<Filter<Column>> terms = new ArrayList<>(List.of(FilterTranslator.enforceable(constraint.getSummary())));
        ConnectorExpressions.extractConjuncts(constraint.getExpression()).forEach(conjunct -> translator.translate(conjunct).ifPresent(terms::add));
        return Filter.and(terms);
    }

    /// Tests the rest, as far as a file's partition and modification time can decide it.
    public Predicate<ManifestEntry> mayMatch(ConnectorSession session, ConnectorExpressionEvaluator evaluator, Storage storage)
    {
        PartitionPredicate partitions = new PartitionPredicate(evaluator, session, constraint, version.files());
        Filter<Column> times = filter().rewrite(leaf -> leaf.column().equals(HiddenColumn.FILE_MODIFIED_TIME.column()) ? leaf : Filter.all());
        return file -> partitions.mayMatch(file.partition()) && (times.matchesAll() || matchesTime(times, storage, file.path().toStringUtf8()));
    }

    @Override
    public String toString()
    {
        return version + " files=" + filter();
    }

    private static boolean matchesTime(Filter<Column> times, Storage storage, String path)
    {
        long modified = DateTimeEncoding.packDateTimeWithZone(storage.lastModified(path).toEpochMilli(), UTC_KEY);
        return !times.rewrite(leaf -> Filter.constant(leaf.matches(modified))).matchesNone();
    }

    private static Set<String> queryIds(TransactionState transaction)
    {
        return transaction.attachment(Expected.class, () -> new Expected(ConcurrentHashMap.newKeySet())).queryIds();
    }
}
