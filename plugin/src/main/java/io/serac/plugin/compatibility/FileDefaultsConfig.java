package io.serac.plugin.compatibility;

import io.airlift.configuration.Config;
import io.airlift.configuration.LegacyConfig;
import io.airlift.units.DataSize;
import io.airlift.units.MinDataSize;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.DecimalMin;
import jakarta.validation.constraints.Min;
import org.jspecify.annotations.Nullable;

/// What is left unset here is as Iceberg has it.
public class FileDefaultsConfig
{
    private @Nullable DataSize rowGroupSize;
    private @Nullable DataSize pageSize;
    private @Nullable Integer pageRows;
    private @Nullable DataSize stripeSize;
    private @Nullable Double bloomFilterProbability;

    @MinDataSize("1B")
    public @Nullable DataSize getRowGroupSize()
    {
        return rowGroupSize;
    }

    @Config("parquet.writer.row-group-size")
    @LegacyConfig("parquet.writer.block-size")
    public FileDefaultsConfig setRowGroupSize(@Nullable DataSize rowGroupSize)
    {
        this.rowGroupSize = rowGroupSize;
        return this;
    }

    @MinDataSize("1B")
    public @Nullable DataSize getPageSize()
    {
        return pageSize;
    }

    @Config("parquet.writer.page-size")
    public FileDefaultsConfig setPageSize(@Nullable DataSize pageSize)
    {
        this.pageSize = pageSize;
        return this;
    }

    @Min(1)
    public @Nullable Integer getPageRows()
    {
        return pageRows;
    }

    @Config("parquet.writer.page-value-count")
    public FileDefaultsConfig setPageRows(@Nullable Integer pageRows)
    {
        this.pageRows = pageRows;
        return this;
    }

    @MinDataSize("1B")
    public @Nullable DataSize getStripeSize()
    {
        return stripeSize;
    }

    @Config("hive.orc.writer.stripe-max-size")
    public FileDefaultsConfig setStripeSize(@Nullable DataSize stripeSize)
    {
        this.stripeSize = stripeSize;
        return this;
    }

    @DecimalMin(value = "0", inclusive = false)
    @DecimalMax(value = "1", inclusive = false)
    public @Nullable Double getBloomFilterProbability()
    {
        return bloomFilterProbability;
    }

    @Config("hive.orc.default-bloom-filter-fpp")
    public FileDefaultsConfig setBloomFilterProbability(@Nullable Double bloomFilterProbability)
    {
        this.bloomFilterProbability = bloomFilterProbability;
        return this;
    }
}
