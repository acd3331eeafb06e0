package io.serac.plugin.scan;

import io.serac.plugin.connector.Facet;
import io.serac.plugin.table.SeracTableHandle;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableProperties;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.LimitApplicationResult;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.connector.SortItem;
import io.trino.spi.connector.TopNApplicationResult;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.statistics.Estimate;
import io.trino.spi.statistics.TableStatistics;

import java.util.List;
import java.util.Map;
import java.util.Optional;

public interface ScanFacet
        extends Facet
{
    ScanPushdown pushdown();

    @Override
    default Optional<ConstraintApplicationResult<ConnectorTableHandle>> applyFilter(ConnectorSession session, ConnectorTableHandle handle, Constraint constraint)
    {
        return scan(handle).flatMap(scan -> FileChoice.isExpected(session, transaction()) ? FileChoice.apply(scan, constraint) : FilterPushdown.apply(session, scan, constraint));
    }

    @Override
    default Optional<ProjectionApplicationResult<ConnectorTableHandle>> applyProjection(
            ConnectorSession session,
            ConnectorTableHandle handle,
            List<ConnectorExpression> projections,
            Map<String, ColumnHandle> assignments)
    {
        return scan(handle).flatMap(scan -> ProjectionPushdown.apply(session, scan, projections, assignments));
    }

    @Override
    default Optional<LimitApplicationResult<ConnectorTableHandle>> applyLimit(ConnectorSession session, ConnectorTableHandle handle, long limit)
    {
        return scan(handle).flatMap(scan -> pushdown().limit(session, scan, limit));
    }

    @Override
    default Optional<TopNApplicationResult<ConnectorTableHandle>> applyTopN(
            ConnectorSession session,
            ConnectorTableHandle handle,
            long count,
            List<SortItem> sortItems,
            Map<String, ColumnHandle> assignments)
    {
        return scan(handle).flatMap(scan -> pushdown().topN(session, scan, count, sortItems, assignments));
    }

    @Override
    default Optional<AggregationApplicationResult<ConnectorTableHandle>> applyAggregation(
            ConnectorSession session,
            ConnectorTableHandle handle,
            List<AggregateFunction> aggregates,
            Map<String, ColumnHandle> assignments,
            List<List<ColumnHandle>> groupingSets)
    {
        return scan(handle).filter(_ -> groupingSets.equals(List.of(List.of()))).flatMap(scan -> pushdown().aggregation(session, transaction(), scan, aggregates, assignments));
    }

    @Override
    default Optional<ConnectorTableHandle> applyPartitioning(ConnectorSession session, ConnectorTableHandle handle, Optional<ConnectorPartitioningHandle> required, List<ColumnHandle> columns)
    {
        return scan(handle).flatMap(scan -> pushdown().placement().bucketBy(session, transaction(), scan, required, columns));
    }

    @Override
    default ConnectorTableProperties getTableProperties(ConnectorSession session, ConnectorTableHandle handle)
    {
        return scan(handle).map(scan -> pushdown().properties(session, transaction(), scan)).orElseGet(ConnectorTableProperties::new);
    }

    @Override
    default TableStatistics getTableStatistics(ConnectorSession session, ConnectorTableHandle handle)
    {
        if (handle instanceof AggregateHandle) {
            return TableStatistics.builder().setRowCount(Estimate.of(1)).build();
        }
        return scan(handle).map(scan -> pushdown().statistics(session, transaction(), scan)).orElse(TableStatistics.empty());
    }

    @Override
    default void validateScan(ConnectorSession session, ConnectorTableHandle handle)
    {
        scan(handle).ifPresent(scan -> pushdown().checkPartitionFilter(session, transaction(), scan));
    }

    @Override
    default boolean allowSplittingReadIntoMultipleSubQueries(ConnectorSession session, ConnectorTableHandle handle)
    {
        return scan(handle).isPresent();
    }

    private static Optional<SeracTableHandle> scan(ConnectorTableHandle handle)
    {
        return handle instanceof SeracTableHandle scan ? Optional.of(scan) : Optional.empty();
    }
}
