package io.serac.planner.schema;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.trino.spi.predicate.NullableValue;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;

/// A function of a column that is far cheaper over a whole block than row by row, as the engine would run it.
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.EXISTING_PROPERTY, property = "kind")
@JsonSubTypes({
        @JsonSubTypes.Type(Computation.Cardinality.class),
        @JsonSubTypes.Type(Computation.Contains.class),
        @JsonSubTypes.Type(Computation.Calendar.class),
})
public sealed interface Computation
{
    Column source();

    record Cardinality(Column source)
            implements Computation {}

    record Contains(Column source, NullableValue element)
            implements Computation {}

    record Calendar(Column source, CalendarFunction function)
            implements Computation {}

    /// Trino's serializer of handles writes no type for a value inside an `Optional`.
    @JsonProperty
    default String kind()
    {
        return getClass().getSimpleName();
    }

    default Column asColumn()
    {
        return switch (this) {
            case Cardinality(Column source) -> column("cardinality(%s)".formatted(source), BIGINT);
            case Contains(Column source, NullableValue element) -> column("contains(%s, %s)".formatted(source, element.getType().getObjectValue(element.asBlock(), 0)), BOOLEAN);
            case Calendar(Column source, CalendarFunction function) -> column("%s(%s)".formatted(function.name().toLowerCase(Locale.ROOT), source), function.resultType(source.type()));
        };
    }

    private Column column(String name, Type type)
    {
        return new Column(HiddenColumn.COMPUTED.column().id(), List.of(), name, type, Optional.of(this));
    }
}
