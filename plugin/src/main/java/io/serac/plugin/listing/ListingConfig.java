package io.serac.plugin.listing;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import jakarta.validation.constraints.Min;

public class ListingConfig
{
    private int parallelism = 8;

    @Min(1)
    public int getParallelism()
    {
        return parallelism;
    }

    @Config("iceberg.metadata.parallelism")
    @ConfigDescription("Tables that one listing loads at a time")
    public ListingConfig setParallelism(int parallelism)
    {
        this.parallelism = parallelism;
        return this;
    }
}
