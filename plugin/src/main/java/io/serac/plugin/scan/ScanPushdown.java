package io.serac.plugin.scan;

import com.google.common.collect.Maps;
import com.google.inject.Inject;
import io.serac.planner.prune.FileFilter;
import io.serac.planner.schema.Column;
import io.serac.planner.summary.Aggregate;
import io.serac.planner.summary.AggregatePlan;
import io.serac.planner.summary.ScanStatistics;
import io.serac.planner.summary.TopN;
import io.serac.plugin.connector.TransactionState;
import io.serac.plugin.table.SeracTableHandle;
import io.serac.plugin.table.Tables;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableProperties;
import io.trino.spi.connector.LimitApplicationResult;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SortItem;
import io.trino.spi.connector.TopNApplicationResult;
import io.trino.spi.expression.Variable;
import io.trino.spi.statistics.TableStatistics;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.TableMetadata;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import static io.trino.spi.StandardErrorCode.QUERY_REJECTED;
import static java.lang.Math.toIntExact;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

/// Takes limits and aggregates into a scan, and tells the optimizer what the scan will return.
public record ScanPushdown(Scans scans, Tables tables, Placement placement)
{
    // Past this, the rows that a top-N scan keeps are spread over too many pages for it to save much
    private static final int MAX_TOP_N = 10_000;
    private static final Map<String, Aggregate.Function> FUNCTIONS = Maps.uniqueIndex(List.of(Aggregate.Function.values()), function -> function.name().toLowerCase(ENGLISH));

    @Inject
    public ScanPushdown {}

    /// The optimizer asks the same questions many times over.
    private record Answers(Map<SeracTableHandle, TableStatistics> statistics, Map<List<?>, Optional<AggregatePlan>> aggregates) {}

    Optional<LimitApplicationResult<ConnectorTableHandle>> limit(ConnectorSession session, SeracTableHandle handle, long limit)
    {
        if (!ScanSession.pushdownEnabled(session) || handle.hints().topN().isPresent() || handle.hints().limit().orElse(Long.MAX_VALUE) <= limit) {
            return Optional.empty();
        }
        return Optional.of(new LimitApplicationResult<>(handle.withLimit(limit), false, false));
    }

    Optional<TopNApplicationResult<ConnectorTableHandle>> topN(ConnectorSession session, SeracTableHandle handle, long count, List<SortItem> sortItems, Map<String, ColumnHandle> assignments)
    {
        Column key = (Column) requireNonNull(assignments.get(sortItems.getFirst().getName()));
        if (!ScanSession.pushdownEnabled(session) || handle.truncated() || count < 1 || count > MAX_TOP_N || !FileFilter.hasMetrics(key)) {
            return Optional.empty();
        }
        TopN topN = new TopN(key, sortItems.getFirst().getSortOrder(), toIntExact(count), sortItems.size() > 1);
        return Optional.of(new TopNApplicationResult<>(handle.withTopN(topN), false, false));
    }

    Optional<AggregationApplicationResult<ConnectorTableHandle>> aggregation(
            ConnectorSession session,
            TransactionState transaction,
            SeracTableHandle handle,
            List<AggregateFunction> functions,
            Map<String, ColumnHandle> assignments)
    {
        List<Aggregate> aggregates = functions.stream().flatMap(function -> aggregate(function, assignments).stream()).toList();
        if (!ScanSession.pushdownEnabled(session) || handle.truncated() || aggregates.isEmpty() || aggregates.size() < functions.size()) {
            return Optional.empty();
        }
        if (lacksPartitionFilter(session, transaction, handle).isPresent()) {
            return Optional.empty();
        }
        return answers(transaction).aggregates()
                .computeIfAbsent(List.of(handle.version(), handle.filter(), aggregates), _ -> AggregatePlan.of(scans.of(session, transaction, handle), aggregates))
                .map(plan -> AggregateHandle.of(handle, aggregates, plan).asResult());
    }

    ConnectorTableProperties properties(ConnectorSession session, TransactionState transaction, SeracTableHandle handle)
    {
        return new ConnectorTableProperties(FilterPushdown.enforcedDomains(handle), placement.partitioning(session, transaction, handle), Optional.empty(), List.of());
    }

    TableStatistics statistics(ConnectorSession session, TransactionState transaction, SeracTableHandle handle)
    {
        OptionalLong snapshotId = handle.version().files().snapshotId();
        if (!ScanSession.statisticsEnabled(session)) {
            return TableStatistics.empty();
        }
        return answers(transaction).statistics().computeIfAbsent(handle, _ -> ScanStatistics.estimate(
                scans.of(session, transaction, handle),
                handle.hints().columns().orElseGet(() -> Set.copyOf(tables.columns(handle.version().schema()))),
                snapshotId.isPresent() ? ScanStatistics.distinctCounts(transaction.table(session, handle.version().name()).metadata(), snapshotId.getAsLong()) : Map.of()));
    }

    void checkPartitionFilter(ConnectorSession session, TransactionState transaction, SeracTableHandle handle)
    {
        lacksPartitionFilter(session, transaction, handle).ifPresent(columns -> {
            throw new TrinoException(QUERY_REJECTED, "Filter required for %s on at least one of the partition columns: %s".formatted(handle.version().name(), columns));
        });
    }

    /// The names of the partition columns, if one of them must be filtered on and none is.
    private static Optional<String> lacksPartitionFilter(ConnectorSession session, TransactionState transaction, SeracTableHandle handle)
    {
        SchemaTableName name = handle.version().name();
        if (!ScanSession.partitionFilterRequired(session, name.getSchemaName())) {
            return Optional.empty();
        }
        TableMetadata metadata = transaction.table(session, name).metadata();
        List<Integer> sources = metadata.spec().fields().stream().filter(field -> !field.transform().isVoid()).map(PartitionField::sourceId).distinct().toList();
        if (sources.isEmpty() || !Collections.disjoint(sources, handle.hints().constrainedIds())) {
            return Optional.empty();
        }
        return Optional.of(sources.stream().map(metadata.schema()::findColumnName).collect(joining(", ")));
    }

    private static Optional<Aggregate> aggregate(AggregateFunction function, Map<String, ColumnHandle> assignments)
    {
        Aggregate.Function kind = FUNCTIONS.get(function.getFunctionName());
        if (kind == null || function.isDistinct() || function.getFilter().isPresent()) {
            return Optional.empty();
        }
        if (function.getArguments().isEmpty()) {
            return Optional.of(new Aggregate(kind, Optional.empty()));
        }
        if (function.getArguments().size() == 1
                && function.getArguments().getFirst() instanceof Variable variable
                && assignments.get(variable.getName()) instanceof Column column
                && FileFilter.hasMetrics(column)) {
            return Optional.of(new Aggregate(kind, Optional.of(column)));
        }
        return Optional.empty();
    }

    private static Answers answers(TransactionState transaction)
    {
        return transaction.attachment(Answers.class, () -> new Answers(new ConcurrentHashMap<>(), new ConcurrentHashMap<>()));
    }
}
