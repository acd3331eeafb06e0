package io.serac.plugin.scan;

import io.serac.planner.schema.Column;
import io.serac.plugin.table.SeracTableHandle;
import io.trino.plugin.base.projection.ApplyProjectionUtil.ProjectedColumnRepresentation;
import io.trino.spi.connector.Assignment;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Variable;
import io.trino.spi.type.RowType;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.plugin.base.projection.ApplyProjectionUtil.createProjectedColumnRepresentation;
import static io.trino.plugin.base.projection.ApplyProjectionUtil.extractSupportedProjectedColumns;
import static io.trino.plugin.base.projection.ApplyProjectionUtil.replaceWithNewVariables;
import static java.util.Objects.requireNonNull;

/// Makes each field of a row that a query uses a column of its own, and notes which columns the query reads.
final class ProjectionPushdown
{
    private ProjectionPushdown() {}

    static Optional<ProjectionApplicationResult<ConnectorTableHandle>> apply(
            ConnectorSession session,
            SeracTableHandle handle,
            List<ConnectorExpression> projections,
            Map<String, ColumnHandle> assignments)
    {
        Map<ConnectorExpression, ProjectedColumnRepresentation> references = new LinkedHashMap<>();
        projections.stream()
                .flatMap(projection -> extractSupportedProjectedColumns(projection).stream())
                .forEach(reference -> references.put(reference, createProjectedColumnRepresentation(reference)));
        if (!ScanSession.projectionPushdownEnabled(session) || references.values().stream().allMatch(ProjectedColumnRepresentation::isVariable)) {
            return noteColumns(handle, projections, assignments);
        }

        Schema schema = handle.version().schema();
        Map<Column, Assignment> columns = new LinkedHashMap<>();
        Map<ConnectorExpression, Variable> variables = new HashMap<>();
        for (Map.Entry<ConnectorExpression, ProjectedColumnRepresentation> reference : references.entrySet()) {
            Column column = (Column) requireNonNull(assignments.get(reference.getValue().getVariable().getName()));
            for (int index : reference.getValue().getDereferenceIndices()) {
                if (schema.findField(column.id()) == null) {
                    return noteColumns(handle, projections, assignments);
                }
                NestedField field = schema.findType(column.id()).asStructType().fields().get(index);
                column = column.child(field.fieldId(), field.name(), ((RowType) column.type()).getFields().get(index).getType());
            }
            // Names alone may clash: a column can be called "a.b"
            Assignment assignment = columns.computeIfAbsent(column, added -> new Assignment(added.name() + "_" + added.id(), added, added.type()));
            variables.put(reference.getKey(), new Variable(assignment.getVariable(), assignment.getType()));
        }
        List<ConnectorExpression> rewritten = projections.stream().map(projection -> replaceWithNewVariables(projection, variables)).toList();
        return Optional.of(new ProjectionApplicationResult<>(handle.withColumns(Set.copyOf(columns.keySet())), rewritten, List.copyOf(columns.values()), false));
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
