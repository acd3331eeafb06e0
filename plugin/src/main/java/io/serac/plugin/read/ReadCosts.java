package io.serac.plugin.read;

import io.trino.plugin.base.metrics.LongCount;
import io.trino.spi.metrics.Metrics;

import java.util.Map;

/// What reading has taken so far, for `EXPLAIN ANALYZE`.
public record ReadCosts(long bytes, long nanos, long rowGroupsKept, long rowGroupsSkipped, long pagesKept, long pagesSkipped)
{
    public static final ReadCosts NONE = new ReadCosts(0, 0, 0, 0, 0, 0);

    public ReadCosts plus(ReadCosts other)
    {
        return new ReadCosts(
                bytes + other.bytes,
                nanos + other.nanos,
                rowGroupsKept + other.rowGroupsKept,
                rowGroupsSkipped + other.rowGroupsSkipped,
                pagesKept + other.pagesKept,
                pagesSkipped + other.pagesSkipped);
    }

    public Metrics toMetrics()
    {
        return new Metrics(Map.of(
                "rowGroupsKept", new LongCount(rowGroupsKept),
                "rowGroupsSkipped", new LongCount(rowGroupsSkipped),
                "pagesKept", new LongCount(pagesKept),
                "pagesSkipped", new LongCount(pagesSkipped)));
    }
}
