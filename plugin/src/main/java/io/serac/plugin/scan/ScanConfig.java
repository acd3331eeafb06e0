package io.serac.plugin.scan;

import io.airlift.configuration.Config;
import io.airlift.units.DataSize;
import io.airlift.units.Duration;
import jakarta.validation.constraints.Min;
import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Optional;

import static java.util.concurrent.TimeUnit.SECONDS;

public class ScanConfig
{
    private static final long HEAP = Runtime.getRuntime().maxMemory();

    private DataSize manifestCacheSize = DataSize.ofBytes(HEAP / 10);
    private DataSize footerCacheSize = DataSize.ofBytes(HEAP / 25);
    private DataSize deleteCacheSize = DataSize.ofBytes(HEAP / 20);
    private int planningThreads = Math.min(32, 4 * Runtime.getRuntime().availableProcessors());
    private Duration dynamicFilteringWaitTimeout = new Duration(1, SECONDS);
    private Optional<DataSize> maxSplitSize = Optional.empty();
    private boolean singleWorkerExecutionEnabled = true;
    private boolean bucketExecutionEnabled = true;
    private boolean statisticsEnabled = true;
    private boolean projectionPushdownEnabled = true;
    private boolean useFileSizeFromMetadata = true;
    private boolean ignoreParquetStatistics;
    private boolean useParquetBloomFilter = true;
    private boolean partitionFilterRequired;
    private List<String> partitionFilterRequiredSchemas = List.of();

    public DataSize getManifestCacheSize()
    {
        return manifestCacheSize;
    }

    @Config("serac.manifest-cache.max-size")
    public ScanConfig setManifestCacheSize(DataSize manifestCacheSize)
    {
        this.manifestCacheSize = manifestCacheSize;
        return this;
    }

    public DataSize getFooterCacheSize()
    {
        return footerCacheSize;
    }

    @Config("serac.footer-cache.max-size")
    public ScanConfig setFooterCacheSize(DataSize footerCacheSize)
    {
        this.footerCacheSize = footerCacheSize;
        return this;
    }

    public DataSize getDeleteCacheSize()
    {
        return deleteCacheSize;
    }

    @Config("serac.delete-cache.max-size")
    public ScanConfig setDeleteCacheSize(DataSize deleteCacheSize)
    {
        this.deleteCacheSize = deleteCacheSize;
        return this;
    }

    @Min(1)
    public int getPlanningThreads()
    {
        return planningThreads;
    }

    @Config("iceberg.planning-threads")
    public ScanConfig setPlanningThreads(int planningThreads)
    {
        this.planningThreads = planningThreads;
        return this;
    }

    public Duration getDynamicFilteringWaitTimeout()
    {
        return dynamicFilteringWaitTimeout;
    }

    @Config("iceberg.dynamic-filtering.wait-timeout")
    public ScanConfig setDynamicFilteringWaitTimeout(Duration dynamicFilteringWaitTimeout)
    {
        this.dynamicFilteringWaitTimeout = dynamicFilteringWaitTimeout;
        return this;
    }

    public Optional<DataSize> getMaxSplitSize()
    {
        return maxSplitSize;
    }

    @Config("iceberg.max-split-size")
    public ScanConfig setMaxSplitSize(@Nullable DataSize maxSplitSize)
    {
        this.maxSplitSize = Optional.ofNullable(maxSplitSize);
        return this;
    }

    public boolean isSingleWorkerExecutionEnabled()
    {
        return singleWorkerExecutionEnabled;
    }

    @Config("serac.single-worker-execution.enabled")
    public ScanConfig setSingleWorkerExecutionEnabled(boolean singleWorkerExecutionEnabled)
    {
        this.singleWorkerExecutionEnabled = singleWorkerExecutionEnabled;
        return this;
    }

    public boolean isBucketExecutionEnabled()
    {
        return bucketExecutionEnabled;
    }

    @Config("iceberg.bucket-execution")
    public ScanConfig setBucketExecutionEnabled(boolean bucketExecutionEnabled)
    {
        this.bucketExecutionEnabled = bucketExecutionEnabled;
        return this;
    }

    public boolean isStatisticsEnabled()
    {
        return statisticsEnabled;
    }

    @Config("iceberg.table-statistics-enabled")
    public ScanConfig setStatisticsEnabled(boolean statisticsEnabled)
    {
        this.statisticsEnabled = statisticsEnabled;
        return this;
    }

    public boolean isProjectionPushdownEnabled()
    {
        return projectionPushdownEnabled;
    }

    @Config("iceberg.projection-pushdown-enabled")
    public ScanConfig setProjectionPushdownEnabled(boolean projectionPushdownEnabled)
    {
        this.projectionPushdownEnabled = projectionPushdownEnabled;
        return this;
    }

    public boolean isUseFileSizeFromMetadata()
    {
        return useFileSizeFromMetadata;
    }

    @Config("iceberg.use-file-size-from-metadata")
    public ScanConfig setUseFileSizeFromMetadata(boolean useFileSizeFromMetadata)
    {
        this.useFileSizeFromMetadata = useFileSizeFromMetadata;
        return this;
    }

    public boolean isIgnoreParquetStatistics()
    {
        return ignoreParquetStatistics;
    }

    @Config("parquet.ignore-statistics")
    public ScanConfig setIgnoreParquetStatistics(boolean ignoreParquetStatistics)
    {
        this.ignoreParquetStatistics = ignoreParquetStatistics;
        return this;
    }

    public boolean isUseParquetBloomFilter()
    {
        return useParquetBloomFilter;
    }

    @Config("parquet.use-bloom-filter")
    public ScanConfig setUseParquetBloomFilter(boolean useParquetBloomFilter)
    {
        this.useParquetBloomFilter = useParquetBloomFilter;
        return this;
    }

    public boolean isPartitionFilterRequired()
    {
        return partitionFilterRequired;
    }

    @Config("iceberg.query-partition-filter-required")
    public ScanConfig setPartitionFilterRequired(boolean partitionFilterRequired)
    {
        this.partitionFilterRequired = partitionFilterRequired;
        return this;
    }

    public List<String> getPartitionFilterRequiredSchemas()
    {
        return partitionFilterRequiredSchemas;
    }

    @Config("iceberg.query-partition-filter-required-schemas")
    public ScanConfig setPartitionFilterRequiredSchemas(List<String> partitionFilterRequiredSchemas)
    {
        this.partitionFilterRequiredSchemas = partitionFilterRequiredSchemas;
        return this;
    }
}
