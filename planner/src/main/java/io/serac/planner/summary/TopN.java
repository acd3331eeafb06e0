package io.serac.planner.summary;

import io.serac.planner.manifest.Bounds;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.IcebergTypes;
import io.serac.planner.schema.Values;
import io.trino.spi.connector.SortOrder;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import org.jspecify.annotations.Nullable;

import java.util.Comparator;

import static java.util.Comparator.comparing;

/// The first sort key of an `ORDER BY` with a `LIMIT`. The scan may drop rows that cannot be among the first `count`; the engine still sorts.
///
/// @param keepTies whether later sort keys decide between rows that tie on this one
public record TopN(Column column, SortOrder order, int count, boolean keepTies)
{
    /// Trino sorts NaN as the smallest number under `NULLS FIRST` and as the largest under `NULLS LAST`, in either direction.
    public boolean nanLeads()
    {
        return order.isAscending() == order.isNullsFirst();
    }

    /// Orders native values and null as the query does.
    public Comparator<@Nullable Object> firstToLast()
    {
        Type type = column.type();
        Comparator<Object> values = order.isAscending() ? Values.order(type) : Values.order(type).reversed();
        if (IcebergTypes.isFloatingPoint(type)) {
            boolean nanLeads = nanLeads();
            values = Comparator.<Object, Boolean>comparing(value -> TypeUtils.isFloatingPointNaN(type, value) != nanLeads).thenComparing(values);
        }
        return order.isNullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values);
    }

    /// A value that no row within the bounds sorts before, or null if there is no telling.
    public @Nullable Object earliest(Bounds bounds)
    {
        if ((order.isNullsFirst() && bounds.mayHaveNull()) || (nanLeads() && bounds.mayHaveNan())) {
            return null;
        }
        return order.isAscending() ? bounds.low() : bounds.high();
    }

    /// A value that no non-null row within the bounds sorts after, or null if there is no telling.
    @Nullable Object latest(Bounds bounds)
    {
        if (!nanLeads() && bounds.mayHaveNan()) {
            return null;
        }
        return order.isAscending() ? bounds.high() : bounds.low();
    }

    @Override
    public String toString()
    {
        return "%s %s limit %s".formatted(column, order, count);
    }
}
