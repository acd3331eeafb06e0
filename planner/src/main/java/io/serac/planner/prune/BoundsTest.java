package io.serac.planner.prune;

import io.serac.common.filter.Filter.In;
import io.serac.common.filter.Filter.Leaf;
import io.serac.common.filter.Filter.Like;
import io.serac.planner.manifest.Bounds;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.IcebergTypes;
import io.serac.planner.schema.Values;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import org.jspecify.annotations.Nullable;

import java.util.Comparator;

/// Tests one leaf of a filter against [Bounds].
public final class BoundsTest
{
    private final Leaf<Column> leaf;
    private final Comparator<Object> order;
    private final boolean nullMatches;
    private final boolean nanMatches;
    private final Range[] ranges;
    private final boolean everyValue;

    public BoundsTest(Leaf<Column> leaf)
    {
        this.leaf = leaf;
        ValueSet values = switch (leaf) {
            case In<Column> in -> in.domain().getValues();
            case Like<Column> like -> like.pattern().prefixDomain().getValues();
        };
        order = Values.order(leaf.column().type());
        nullMatches = leaf.matches(null);
        everyValue = values.isAll();
        nanMatches = everyValue;
        ranges = everyValue || values.isNone() ? new Range[0] : values.getRanges().getOrderedRanges().toArray(Range[]::new);
    }

    public Verdict test(Bounds bounds)
    {
        Verdict ordinary = bounds.mayHaveOrdinary() ? testOrdinary(bounds.low(), bounds.high()) : null;
        boolean mayHaveNan = bounds.mayHaveNan() && IcebergTypes.isFloatingPoint(leaf.column().type());
        boolean mayMatch = (ordinary != null && ordinary != Verdict.NONE) || (bounds.mayHaveNull() && nullMatches) || (mayHaveNan && nanMatches);
        boolean mayFail = (ordinary != null && ordinary != Verdict.ALL) || (bounds.mayHaveNull() && !nullMatches) || (mayHaveNan && !nanMatches);
        return mayMatch && mayFail ? Verdict.SOME : Verdict.of(mayMatch);
    }

    private Verdict testOrdinary(@Nullable Object low, @Nullable Object high)
    {
        if (!(leaf instanceof Like<Column> like)) {
            return testRanges(low, high);
        }
        if (low != null && low.equals(high)) {
            return Verdict.of(like.matches(low));
        }
        Verdict verdict = testRanges(low, high).and(like.pattern().onlyPrefix() ? Verdict.ALL : Verdict.SOME);
        return like.negated() ? verdict.negate() : verdict;
    }

    private Verdict testRanges(@Nullable Object low, @Nullable Object high)
    {
        if (everyValue) {
            return Verdict.ALL;
        }
        int first = 0;
        int end = ranges.length;
        while (low != null && first < end) {
            int middle = (first + end) >>> 1;
            if (reachesUpTo(ranges[middle], low)) {
                end = middle;
            }
            else {
                first = middle + 1;
            }
        }
        if (first == ranges.length || (high != null && !reachesDownTo(ranges[first], high))) {
            return Verdict.NONE;
        }
        return reachesDownTo(ranges[first], low) && reachesUpTo(ranges[first], high) ? Verdict.ALL : Verdict.SOME;
    }

    private boolean reachesUpTo(Range range, @Nullable Object value)
    {
        return range.isHighUnbounded() || (value != null && order.compare(range.getHighBoundedValue(), value) >= (range.isHighInclusive() ? 0 : 1));
    }

    private boolean reachesDownTo(Range range, @Nullable Object value)
    {
        return range.isLowUnbounded() || (value != null && order.compare(value, range.getLowBoundedValue()) >= (range.isLowInclusive() ? 0 : 1));
    }
}
