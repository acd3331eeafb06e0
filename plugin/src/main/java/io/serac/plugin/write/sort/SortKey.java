package io.serac.plugin.write.sort;

/// A channel to sort by, in Iceberg's order: -0.0 comes before 0.0, and NaN after infinity.
public record SortKey(int channel, boolean descending, boolean nullsFirst)
{
    public static SortKey ascending(int channel)
    {
        return new SortKey(channel, false, true);
    }
}
