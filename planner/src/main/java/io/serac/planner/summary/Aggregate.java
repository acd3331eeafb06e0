package io.serac.planner.summary;

import io.serac.planner.schema.Column;
import io.trino.spi.type.Type;

import java.util.Optional;

import static io.trino.spi.type.BigintType.BIGINT;
import static java.util.Locale.ENGLISH;

/// An aggregate that manifests can often answer.
///
/// @param column empty for `count(*)`
public record Aggregate(Function function, Optional<Column> column)
{
    public enum Function
    {
        COUNT, MIN, MAX
    }

    public Type resultType()
    {
        return function == Function.COUNT ? BIGINT : column.orElseThrow().type();
    }

    @Override
    public String toString()
    {
        return "%s(%s)".formatted(function.name().toLowerCase(ENGLISH), column.map(Column::name).orElse("*"));
    }
}
