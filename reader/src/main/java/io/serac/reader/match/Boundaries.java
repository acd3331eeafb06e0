package io.serac.reader.match;

import io.trino.spi.predicate.Range;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// The points at which a sorted set of ranges begins or ends.
///
/// @param base one if the set reaches below its first boundary, so that a value matches if this plus the boundaries it has passed is odd
/// @param exceed for each boundary, whether a value passes it only by exceeding it, and not by equalling it
record Boundaries(int base, List<Object> values, boolean[] exceed)
{
    static Boundaries of(List<Range> ranges)
    {
        List<Object> values = new ArrayList<>();
        boolean[] exceed = new boolean[2 * ranges.size()];
        for (Range range : ranges) {
            if (!range.isLowUnbounded()) {
                exceed[values.size()] = !range.isLowInclusive();
                values.add(range.getLowBoundedValue());
            }
            if (!range.isHighUnbounded()) {
                exceed[values.size()] = range.isHighInclusive();
                values.add(range.getHighBoundedValue());
            }
        }
        return new Boundaries(ranges.getFirst().isLowUnbounded() ? 1 : 0, values, Arrays.copyOf(exceed, values.size()));
    }
}
