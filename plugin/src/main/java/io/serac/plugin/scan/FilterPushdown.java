package io.serac.plugin.scan;

import io.serac.common.filter.Filter;
import io.serac.planner.schema.Column;
import io.serac.plugin.table.SeracTableHandle;
import io.trino.plugin.base.expression.ConnectorExpressions;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.FunctionName;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/// Takes over every conjunct of a predicate that a [Filter] can express, and leaves the rest to the engine.
final class FilterPushdown
{
    private static final FunctionName ENGINE_EXPRESSION = new FunctionName("$engine_expression");

    private FilterPushdown() {}

    static Optional<ConstraintApplicationResult<ConnectorTableHandle>> apply(ConnectorSession session, SeracTableHandle handle, Constraint constraint)
    {
        if (handle.truncated()) {
            return Optional.empty();
        }
        boolean enabled = ScanSession.pushdownEnabled(session);
        TupleDomain<ColumnHandle> summary = constraint.getSummary();
        List<Filter<Column>> accepted = new ArrayList<>(List.of(handle.filter()));
        accepted.add(enabled ? FilterTranslator.enforceable(summary) : Filter.all());
        TupleDomain<ColumnHandle> remainingDomains = summary.filter((column, domain) -> !enabled || !FilterTranslator.canEnforce((Column) column, domain));

        FilterTranslator translator = new FilterTranslator(constraint.getAssignments());
        List<ConnectorExpression> remaining = new ArrayList<>();
        for (ConnectorExpression conjunct : ConnectorExpressions.extractConjuncts(constraint.getExpression())) {
            // This one repeats the whole predicate, in a form that only the engine can read
            if (!(conjunct instanceof Call call && call.getFunctionName().equals(ENGINE_EXPRESSION))) {
                translator.translate(conjunct).filter(_ -> enabled).ifPresentOrElse(accepted::add, () -> remaining.add(conjunct));
            }
        }

        Set<Integer> constrainedIds = new HashSet<>(handle.hints().constrainedIds());
        if (ScanSession.partitionFilterRequired(session, handle.version().name().getSchemaName())) {
            Stream.concat(
                            summary.getDomains().orElse(Map.of()).keySet().stream(),
                            ConnectorExpressions.extractVariables(constraint.getExpression()).stream().map(variable -> constraint.getAssignments().get(variable.getName())))
                    .forEach(column -> constrainedIds.add(((Column) column).source().id()));
        }
        SeracTableHandle filtered = handle.withFilter(Filter.and(accepted), constrainedIds);
        if (filtered.equals(handle)) {
            return Optional.empty();
        }
        return Optional.of(new ConstraintApplicationResult<>(filtered, remainingDomains, ConnectorExpressions.and(remaining), false));
    }

    /// The engine carries these domains across joins, to the scans on their other side.
    static TupleDomain<ColumnHandle> enforcedDomains(SeracTableHandle handle)
    {
        Map<ColumnHandle, Domain> domains = new LinkedHashMap<>();
        for (Filter<Column> conjunct : handle.filter().conjuncts()) {
            if (conjunct instanceof Filter.In<Column> in) {
                domains.put(in.column(), in.domain());
            }
        }
        return handle.filter().matchesNone() ? TupleDomain.none() : TupleDomain.withColumnDomains(domains);
    }
}
