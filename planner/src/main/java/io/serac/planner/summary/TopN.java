package io.serac.planner.summary;

import io.serac.planner.manifest.Bounds;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.Values;
import io.trino.spi.connector.SortOrder;
import org.jspecify.annotations.Nullable;

import java.util.Comparator;

/// The first sort key of an `ORDER BY` with a `LIMIT`. The scan may drop rows that cannot be among the first `count`; the engine still sorts.
///
/// @param keepTies whether later sort keys decide between rows that tie on this one
public record TopN(Column column, SortOrder order, int count, boolean keepTies)
{
    /// Orders native values and null as the query does.
    public Comparator<@Nullable Object> firstToLast()
    {
        Comparator<Object> values = order.isAscending() ? Values.order(column.type()) : Values.order(column.type()).reversed();
        return order.isNullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values);
    }

    /// A value that no row within the bounds sorts before, or null if there is no telling.
    public @Nullable Object earliest(Bounds bounds)
    {
        return edge(bounds, order.isAscending(), order.isNullsFirst());
    }

    /// A value that no non-null row within the bounds sorts after, or null if there is no telling.
    @Nullable Object latest(Bounds bounds)
    {
        return edge(bounds, !order.isAscending(), false);
    }

    private static @Nullable Object edge(Bounds bounds, boolean low, boolean nullsBeyond)
    {
        if ((nullsBeyond && bounds.mayHaveNull()) || (!low && bounds.mayHaveNan())) {
            return null;
        }
        return low ? bounds.low() : bounds.high();
    }

    @Override
    public String toString()
    {
        return "%s %s limit %s".formatted(column, order, count);
    }
}
