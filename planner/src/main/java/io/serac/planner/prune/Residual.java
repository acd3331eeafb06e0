package io.serac.planner.prune;

import io.serac.common.filter.Filter;

import java.util.List;
import java.util.stream.IntStream;

/// The conjuncts of a scan's filter that metadata could not settle for a file, as a bit a conjunct.
/// Conjuncts past the last bit share it.
public final class Residual
{
    public static final long NOTHING = 0;

    private static final int LAST_BIT = 62;
    public static final long EVERYTHING = (1L << LAST_BIT << 1) - 1;

    private Residual() {}

    public static long of(int conjunct)
    {
        return 1L << Math.min(conjunct, LAST_BIT);
    }

    public static <C> Filter<C> apply(long residual, Filter<C> filter)
    {
        List<Filter<C>> conjuncts = filter.conjuncts();
        return Filter.and(IntStream.range(0, conjuncts.size())
                .filter(conjunct -> (residual & of(conjunct)) != 0)
                .mapToObj(conjuncts::get)
                .toList());
    }
}
