package io.serac.planner.schema;

import com.google.common.collect.ImmutableList;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeManager;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Optional;

import static java.util.Objects.requireNonNull;

/// A table's column, a field nested in its structs, or a [HiddenColumn].
///
/// @param id the Iceberg field id
/// @param parents the ids of the enclosing structs, outermost first
/// @param name the dotted path, in the table's own letter case
/// @param computation present only for [HiddenColumn#COMPUTED] columns
public record Column(int id, List<Integer> parents, String name, Type type, Optional<Computation> computation)
        implements ColumnHandle
{
    public Column(int id, List<Integer> parents, String name, Type type)
    {
        this(id, parents, name, type, Optional.empty());
    }

    public static Column of(NestedField field, TypeManager typeManager)
    {
        return new Column(field.fieldId(), List.of(), field.name(), IcebergTypes.toTrino(field.type(), typeManager));
    }

    /// Empty if the schema lacks the field, or has it inside a list or a map.
    public static Optional<Column> find(Schema schema, int id, TypeManager typeManager)
    {
        NestedField field = schema.findField(id);
        if (field == null) {
            return Optional.empty();
        }
        if (schema.asStruct().field(id) != null) {
            return Optional.of(of(field, typeManager));
        }
        int parentId = requireNonNull(TypeUtil.indexParents(schema.asStruct()).get(id));
        return find(schema, parentId, typeManager)
                .filter(parent -> parent.type() instanceof RowType)
                .map(parent -> parent.child(id, field.name(), IcebergTypes.toTrino(field.type(), typeManager)));
    }

    public Column child(int childId, String childName, Type childType)
    {
        return new Column(childId, path(), name + "." + childName, childType);
    }

    /// The same field, read as a type that its own can be promoted to.
    public Column promoted(Type wider)
    {
        return new Column(id, parents, name, wider);
    }

    /// The field ids from the top-level column down to this one.
    public List<Integer> path()
    {
        return ImmutableList.<Integer>builder().addAll(parents).add(id).build();
    }

    /// What a computed column is computed from, and otherwise this one.
    public Column source()
    {
        return computation.map(Computation::source).orElse(this);
    }

    public Optional<CalendarFunction> calendarFunction()
    {
        return computation.orElse(null) instanceof Computation.Calendar calendar ? Optional.of(calendar.function()) : Optional.empty();
    }

    public Optional<HiddenColumn> hidden()
    {
        return HiddenColumn.withId(id);
    }

    @Override
    public boolean equals(@Nullable Object other)
    {
        return this == other || (other instanceof Column column && id == column.id && type.equals(column.type) && name.equals(column.name) && computation.equals(column.computation));
    }

    @Override
    public int hashCode()
    {
        return id;
    }

    @Override
    public String toString()
    {
        return name;
    }
}
