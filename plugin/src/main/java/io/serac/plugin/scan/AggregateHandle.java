package io.serac.plugin.scan;

import io.serac.planner.schema.Column;
import io.serac.planner.split.ScanFiles;
import io.serac.planner.summary.Aggregate;
import io.serac.planner.summary.AggregatePlan;
import io.serac.plugin.table.SeracTableHandle;
import io.serac.plugin.table.TableVersion;
import io.serac.plugin.table.VersionedHandle;
import io.trino.spi.block.Block;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.Assignment;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Variable;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.airlift.slice.SizeOf.estimatedSizeOf;

/// One row of aggregates over a scan, answered from manifests but for the files named here. See [AggregatePlan].
public record AggregateHandle(SeracTableHandle scan, List<Aggregate> aggregates, List<Block> partials, ScanFiles counted, ScanFiles uncounted)
        implements VersionedHandle
{
    /// Far from the ids of real and hidden columns.
    private static final int FIRST_RESULT_ID = Integer.MIN_VALUE;

    /// Carries nothing: the handle has it all.
    public record Split(String table)
            implements ConnectorSplit
    {
        @Override
        public long getRetainedSizeInBytes()
        {
            return estimatedSizeOf(table);
        }
    }

    static AggregateHandle of(SeracTableHandle scan, List<Aggregate> aggregates, AggregatePlan plan)
    {
        return new AggregateHandle(scan, aggregates, plan.partials(), ScanFiles.encode(plan.counted(), Optional.empty()), ScanFiles.encode(plan.uncounted(), Optional.empty()));
    }

    /// Which aggregate a result column stands for.
    public static int indexOf(ColumnHandle result)
    {
        return ((Column) result).id() - FIRST_RESULT_ID;
    }

    @Override
    public TableVersion version()
    {
        return scan.version();
    }

    AggregationApplicationResult<ConnectorTableHandle> asResult()
    {
        List<ConnectorExpression> projections = new ArrayList<>();
        List<Assignment> assignments = new ArrayList<>();
        for (Aggregate aggregate : aggregates) {
            String variable = "aggregate_" + assignments.size();
            Column result = new Column(FIRST_RESULT_ID + assignments.size(), List.of(), aggregate.toString(), aggregate.resultType());
            projections.add(new Variable(variable, result.type()));
            assignments.add(new Assignment(variable, result, result.type()));
        }
        return new AggregationApplicationResult<>(this, projections, assignments, Map.of(), false);
    }

    @Override
    public String toString()
    {
        return "%s aggregates=%s filesToRead=%s".formatted(scan, aggregates, counted.decode().size() + uncounted.decode().size());
    }
}
