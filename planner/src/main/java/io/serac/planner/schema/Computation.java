package io.serac.planner.schema;

import io.trino.spi.predicate.NullableValue;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;

/// A function of a column that is far cheaper over a whole block than row by row, as the engine would run it.
/// With neither `element` nor `calendar` it is `cardinality`.
///
/// @param element what `contains` looks for
public record Computation(Column source, Optional<NullableValue> element, Optional<CalendarFunction> calendar)
{
    public static Column cardinality(Column source)
    {
        return new Computation(source, Optional.empty(), Optional.empty()).asColumn("cardinality", BIGINT);
    }

    public static Column contains(Column source, NullableValue element)
    {
        return new Computation(source, Optional.of(element), Optional.empty()).asColumn("contains", BOOLEAN);
    }

    public static Column calendar(Column source, CalendarFunction function)
    {
        return new Computation(source, Optional.empty(), Optional.of(function)).asColumn(function.name().toLowerCase(Locale.ROOT), function.resultType(source.type()));
    }

    private Column asColumn(String function, Type type)
    {
        String argument = element.map(value -> ", " + value.getType().getObjectValue(value.asBlock(), 0)).orElse("");
        return new Column(HiddenColumn.COMPUTED.column().id(), List.of(), "%s(%s%s)".formatted(function, source.name(), argument), type, Optional.of(this));
    }
}
