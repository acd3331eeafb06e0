package io.serac.planner.summary;

import io.serac.common.filter.Filter;
import io.serac.common.filter.Filter.And;
import io.serac.common.filter.Filter.In;
import io.serac.common.filter.Filter.Like;
import io.serac.common.filter.Filter.Or;
import io.serac.planner.manifest.Bounds;
import io.serac.planner.manifest.ColumnMetrics.Totals;
import io.serac.planner.schema.Column;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.statistics.DoubleRange;
import io.trino.spi.statistics.StatsUtil;
import io.trino.spi.type.Type;

import java.util.Map;
import java.util.Optional;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.IntegerType.INTEGER;

/// Guesses the share of rows that pass a filter, taking values to be spread evenly between their bounds.
record Selectivity(Map<Column, Totals> totals, Map<Integer, Long> distinctCounts)
{
    // Guesses lean high: a table wrongly thought small gets broadcast, which costs more than the opposite mistake
    private static final double UNKNOWN_VALUE = 0.1;
    private static final double UNKNOWN_RANGE = 0.5;

    double of(Filter<Column> filter)
    {
        return switch (filter) {
            case In<Column> in -> {
                Totals column = totals.get(in.column());
                double nulls = column == null || column.rowsWithNullCount() == 0 ? UNKNOWN_VALUE : Math.min(1, (double) column.nulls() / column.rowsWithNullCount());
                yield (in.domain().isNullAllowed() ? nulls : 0) + (1 - nulls) * ofValues(in.column(), in.domain().getValues());
            }
            case Like<Column> like -> like.negated() ? 1 - UNKNOWN_VALUE : UNKNOWN_VALUE;
            case And<Column> and -> and.terms().stream().mapToDouble(this::of).reduce(1, (left, right) -> left * right);
            case Or<Column> or -> 1 - or.terms().stream().mapToDouble(term -> 1 - of(term)).reduce(1, (left, right) -> left * right);
        };
    }

    /// The share of the column's non-null values that lie in the set.
    double ofValues(Column column, ValueSet values)
    {
        if (values.isAll() || values.isNone()) {
            return values.isAll() ? 1 : 0;
        }
        Totals columnTotals = totals.get(column);
        Optional<DoubleRange> span = columnTotals == null ? Optional.empty() : range(column.type(), columnTotals.bounds(), ValueSet.all(column.type()));
        boolean integral = column.type().equals(BIGINT) || column.type().equals(INTEGER) || column.type().equals(DATE);
        double width = span.map(range -> range.getMax() - range.getMin() + (integral ? 1 : 0)).orElse(Double.NaN);
        Long distinct = distinctCounts.get(column.id());
        double oneValue = Math.max(distinct == null ? UNKNOWN_VALUE : 1.0 / Math.max(1, distinct), integral && width >= 1 ? 1 / width : 0);

        if (values.isDiscreteSet()) {
            return Math.min(1, oneValue * values.getRanges().getRangeCount());
        }
        ValueSet excluded = values.complement();
        if (excluded.isDiscreteSet()) {
            return Math.max(oneValue, 1 - oneValue * excluded.getRanges().getRangeCount());
        }
        if (!(width > 0) || Double.isInfinite(width)) {
            return UNKNOWN_RANGE;
        }
        double share = 0;
        for (Range range : values.getRanges().getOrderedRanges()) {
            double low = range.getLowValue().map(value -> number(column.type(), value) + (integral && !range.isLowInclusive() ? 1 : 0)).orElse(Double.NEGATIVE_INFINITY);
            double high = range.getHighValue().map(value -> number(column.type(), value) - (integral && !range.isHighInclusive() ? 1 : 0)).orElse(Double.POSITIVE_INFINITY);
            double overlap = Math.min(high, span.orElseThrow().getMax()) - Math.max(low, span.orElseThrow().getMin());
            share += overlap < 0 ? 0 : range.isSingleValue() ? oneValue : (overlap + (integral ? 1 : 0)) / width;
        }
        return Math.min(1, share);
    }

    /// The part of the bounds that the set spans, in the optimizer's numbers. Empty for types that it has none for.
    static Optional<DoubleRange> range(Type type, Bounds bounds, ValueSet values)
    {
        if (bounds.low() == null || bounds.high() == null || values.isNone()) {
            return Optional.empty();
        }
        Range span = values.getRanges().getSpan();
        double low = Math.max(number(type, bounds.low()), span.getLowValue().map(value -> number(type, value)).orElse(Double.NEGATIVE_INFINITY));
        double high = Math.min(number(type, bounds.high()), span.getHighValue().map(value -> number(type, value)).orElse(Double.POSITIVE_INFINITY));
        return low <= high ? Optional.of(new DoubleRange(low, high)) : Optional.empty();
    }

    private static double number(Type type, Object value)
    {
        return StatsUtil.toStatsRepresentation(type, value).orElse(Double.NaN);
    }
}
