package io.serac.benchmark.query;

import com.google.common.math.Quantiles;

import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/// @param cpuMillis of the whole server, its compiler and collector included
/// @param requests to the [SlowStore]
record Cost(double millis, double cpuMillis, double requests)
{
    static Cost median(List<Cost> costs)
    {
        return new Cost(median(costs, Cost::millis), median(costs, Cost::cpuMillis), median(costs, Cost::requests));
    }

    Cost since(Cost start)
    {
        return new Cost(millis - start.millis, cpuMillis - start.cpuMillis, requests - start.requests);
    }

    @Override
    public String toString()
    {
        return String.format(Locale.ROOT, "%.0f ms (%.0f of CPU%s)", millis, cpuMillis, requests == 0 ? "" : ", %s requests".formatted(Math.round(requests)));
    }

    private static double median(List<Cost> costs, ToDoubleFunction<Cost> figure)
    {
        return Quantiles.median().computeInPlace(costs.stream().mapToDouble(figure).toArray());
    }
}
