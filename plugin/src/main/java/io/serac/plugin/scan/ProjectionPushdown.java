package io.serac.plugin.scan;

import io.serac.planner.schema.Column;
import io.serac.plugin.table.SeracTableHandle;
import io.trino.spi.connector.Assignment;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.FieldDereference;
import io.trino.spi.expression.Variable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.plugin.base.projection.ApplyProjectionUtil.replaceWithNewVariables;
import static io.trino.spi.expression.StandardFunctions.CAST_FUNCTION_NAME;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;

/// Gives the scan what it does more cheaply than the engine: picking the fields of a row, widening an integer
/// (which comes before every sum and average of one), and [Computations]. Also notes which columns the query reads.
final class ProjectionPushdown
{
    private final Schema schema;
    private final Map<String, ColumnHandle> assignments;
    private final Set<Column> readAsStored = new HashSet<>();
    private final Map<Column, Assignment> columns = new LinkedHashMap<>();
    private final Map<ConnectorExpression, Variable> variables = new HashMap<>();

    private ProjectionPushdown(Schema schema, Map<String, ColumnHandle> assignments)
    {
        this.schema = schema;
        this.assignments = assignments;
    }

    static Optional<ProjectionApplicationResult<ConnectorTableHandle>> apply(
            ConnectorSession session,
            SeracTableHandle handle,
            List<ConnectorExpression> projections,
            Map<String, ColumnHandle> assignments)
    {
        ProjectionPushdown pushdown = new ProjectionPushdown(handle.version().schema(), assignments);
        projections.forEach(pushdown::findReadAsStored);
        projections.forEach(pushdown::collect);
        if (!ScanSession.projectionPushdownEnabled(session) || pushdown.variables.keySet().stream().allMatch(Variable.class::isInstance)) {
            return noteColumns(handle, projections, assignments);
        }
        List<ConnectorExpression> rewritten = projections.stream().map(projection -> replaceWithNewVariables(projection, pushdown.variables)).toList();
        return Optional.of(new ProjectionApplicationResult<>(handle.withColumns(Set.copyOf(pushdown.columns.keySet())), rewritten, List.copyOf(pushdown.columns.values()), false));
    }

    /// An integer that is also needed as it is gets widened by the engine, which is cheaper than decoding it twice.
    private void findReadAsStored(ConnectorExpression expression)
    {
        Optional<Column> column = asColumn(expression);
        if (column.isEmpty()) {
            expression.getChildren().forEach(this::findReadAsStored);
        }
        else if (!(expression instanceof Call)) {
            readAsStored.add(column.get());
        }
    }

    /// Finds the largest parts of the expression that are columns.
    private void collect(ConnectorExpression expression)
    {
        Optional<Column> column = asColumn(expression);
        if (column.isEmpty()) {
            expression.getChildren().forEach(this::collect);
            return;
        }
        // Names alone may clash: a column can be called "a.b"
        Assignment assignment = columns.computeIfAbsent(column.get(), added -> new Assignment(added.name() + "_" + columns.size(), added, added.type()));
        variables.put(expression, new Variable(assignment.getVariable(), assignment.getType()));
    }

    private Optional<Column> asColumn(ConnectorExpression expression)
    {
        return switch (expression) {
            case Variable variable -> Optional.ofNullable((Column) assignments.get(variable.getName())).filter(column -> column.type().equals(variable.getType()));
            case FieldDereference dereference -> asStoredColumn(dereference.getTarget()).map(struct -> {
                NestedField field = schema.findType(struct.id()).asStructType().fields().get(dereference.getField());
                return struct.child(field.fieldId(), field.name(), dereference.getType());
            });
            case Call call when call.getFunctionName().equals(CAST_FUNCTION_NAME) && call.getType().equals(BIGINT) -> asStoredColumn(call.getArguments().getFirst())
                    .filter(column -> column.type().equals(INTEGER) && !readAsStored.contains(column))
                    .map(column -> column.promoted(BIGINT));
            case Call call -> Computations.asColumn(call, this::asStoredColumn);
            default -> Optional.empty();
        };
    }

    private Optional<Column> asStoredColumn(ConnectorExpression expression)
    {
        return asColumn(expression).filter(column -> schema.findField(column.id()) != null);
    }

    private static Optional<ProjectionApplicationResult<ConnectorTableHandle>> noteColumns(SeracTableHandle handle, List<ConnectorExpression> projections, Map<String, ColumnHandle> assignments)
    {
        Set<Column> columns = assignments.values().stream().map(Column.class::cast).collect(toImmutableSet());
        if (handle.hints().columns().equals(Optional.of(columns))) {
            return Optional.empty();
        }
        List<Assignment> same = assignments.entrySet().stream()
                .map(entry -> new Assignment(entry.getKey(), entry.getValue(), ((Column) entry.getValue()).type()))
                .toList();
        return Optional.of(new ProjectionApplicationResult<>(handle.withColumns(columns), projections, same, false));
    }
}
