package io.serac.plugin.scan;

import com.google.common.base.Suppliers;
import io.serac.planner.manifest.SnapshotFiles;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.Layout;
import io.serac.planner.schema.Partition;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorExpressionEvaluator;
import io.trino.spi.connector.ConnectorExpressionEvaluator.EvaluationResult;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.Constraint;
import io.trino.spi.predicate.NullableValue;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/// Has the engine evaluate what is left of a predicate, whatever functions it calls, on each partition's identity values.
final class PartitionPredicate
{
    private final Supplier<ConnectorExpressionEvaluator.Prepared> prepared;
    private final Map<String, ColumnHandle> assignments;
    private final SnapshotFiles snapshot;
    private final Map<Partition, Boolean> results = new HashMap<>();

    PartitionPredicate(ConnectorExpressionEvaluator evaluator, ConnectorSession session, Constraint constraint, SnapshotFiles snapshot)
    {
        this.prepared = Suppliers.memoize(() -> evaluator.prepare(session, constraint.getExpression()));
        this.assignments = constraint.getAssignments();
        this.snapshot = snapshot;
    }

    boolean mayMatch(Partition partition)
    {
        return results.computeIfAbsent(partition, this::evaluate);
    }

    private boolean evaluate(Partition partition)
    {
        Layout layout = snapshot.layout(partition.specId());
        Map<String, NullableValue> bindings = new HashMap<>();
        assignments.forEach((variable, handle) -> {
            Column column = (Column) handle;
            layout.identityValue(partition, column.id(), column.type()).ifPresent(value -> bindings.put(variable, value));
        });
        if (bindings.isEmpty() || Collections.disjoint(bindings.keySet(), prepared.get().getArguments())) {
            return true;
        }
        return !(prepared.get().tryEvaluate(bindings) instanceof EvaluationResult.Value result) || Boolean.TRUE.equals(result.value());
    }
}
