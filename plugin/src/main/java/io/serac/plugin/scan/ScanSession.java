package io.serac.plugin.scan;

import com.google.inject.Inject;
import io.airlift.units.DataSize;
import io.airlift.units.Duration;
import io.serac.plugin.connector.Extensions;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.type.ArrayType;

import java.util.List;
import java.util.Optional;

import static io.trino.plugin.base.session.PropertyMetadataUtil.dataSizeProperty;
import static io.trino.plugin.base.session.PropertyMetadataUtil.durationProperty;
import static io.trino.spi.session.PropertyMetadata.booleanProperty;
import static io.trino.spi.type.VarcharType.VARCHAR;

/// The session properties of scans.
public record ScanSession(ScanConfig config)
        implements Extensions.Properties
{
    private static final String PUSHDOWN = "pushdown_enabled";
    private static final String PROJECTION_PUSHDOWN = "projection_pushdown_enabled";
    private static final String STATISTICS = "statistics_enabled";
    private static final String DYNAMIC_FILTERING_WAIT = "dynamic_filtering_wait_timeout";
    private static final String SINGLE_WORKER_EXECUTION = "single_worker_execution_enabled";
    private static final String BUCKET_EXECUTION = "bucket_execution_enabled";
    private static final String MAX_SPLIT_SIZE = "max_split_size";
    private static final String FILE_SIZE_FROM_METADATA = "use_file_size_from_metadata";
    private static final String IGNORE_PARQUET_STATISTICS = "parquet_ignore_statistics";
    private static final String PARQUET_BLOOM_FILTER = "parquet_use_bloom_filter";
    private static final String PARTITION_FILTER_REQUIRED = "query_partition_filter_required";
    private static final String PARTITION_FILTER_REQUIRED_SCHEMAS = "query_partition_filter_required_schemas";

    @Inject
    public ScanSession {}

    @Override
    public List<PropertyMetadata<?>> session()
    {
        return List.of(
                booleanProperty(PUSHDOWN, "Evaluate filters, aggregates and limits in the connector", true, false),
                booleanProperty(PROJECTION_PUSHDOWN, "Read only the fields of a row that a query uses", config.isProjectionPushdownEnabled(), false),
                booleanProperty(STATISTICS, "Give table statistics to the optimizer", config.isStatisticsEnabled(), false),
                durationProperty(DYNAMIC_FILTERING_WAIT, "How long a large scan waits for dynamic filters", config.getDynamicFilteringWaitTimeout(), false),
                booleanProperty(SINGLE_WORKER_EXECUTION, "On a cluster with one worker, join and aggregate without exchanges", config.isSingleWorkerExecutionEnabled(), false),
                booleanProperty(BUCKET_EXECUTION, "Join and aggregate on a bucketed column without exchanges", config.isBucketExecutionEnabled(), false),
                dataSizeProperty(MAX_SPLIT_SIZE, "Largest split, in place of the table's read.split.target-size", config.getMaxSplitSize().orElse(null), true),
                booleanProperty(FILE_SIZE_FROM_METADATA, "Trust the file sizes in manifests", config.isUseFileSizeFromMetadata(), false),
                booleanProperty(IGNORE_PARQUET_STATISTICS, "Do not prune by the statistics in Parquet files", config.isIgnoreParquetStatistics(), false),
                booleanProperty(PARQUET_BLOOM_FILTER, "Prune by the bloom filters in Parquet files", config.isUseParquetBloomFilter(), false),
                booleanProperty(PARTITION_FILTER_REQUIRED, "Reject scans that have no filter on a partition column", config.isPartitionFilterRequired(), false),
                new PropertyMetadata<>(
                        PARTITION_FILTER_REQUIRED_SCHEMAS,
                        "The schemas in which a partition filter is required; all, if empty",
                        new ArrayType(VARCHAR),
                        List.class,
                        config.getPartitionFilterRequiredSchemas(),
                        false,
                        value -> (List<?>) value,
                        value -> value));
    }

    public static boolean pushdownEnabled(ConnectorSession session)
    {
        return session.getProperty(PUSHDOWN, Boolean.class);
    }

    static boolean projectionPushdownEnabled(ConnectorSession session)
    {
        return session.getProperty(PROJECTION_PUSHDOWN, Boolean.class);
    }

    public static boolean statisticsEnabled(ConnectorSession session)
    {
        return session.getProperty(STATISTICS, Boolean.class);
    }

    static Duration dynamicFilteringWait(ConnectorSession session)
    {
        return session.getProperty(DYNAMIC_FILTERING_WAIT, Duration.class);
    }

    static boolean singleWorkerExecutionEnabled(ConnectorSession session)
    {
        return session.getProperty(SINGLE_WORKER_EXECUTION, Boolean.class);
    }

    static boolean bucketExecutionEnabled(ConnectorSession session)
    {
        return session.getProperty(BUCKET_EXECUTION, Boolean.class);
    }

    public static Optional<DataSize> maxSplitSize(ConnectorSession session)
    {
        return Optional.ofNullable(session.getProperty(MAX_SPLIT_SIZE, DataSize.class));
    }

    public static boolean useFileSizeFromMetadata(ConnectorSession session)
    {
        return session.getProperty(FILE_SIZE_FROM_METADATA, Boolean.class);
    }

    public static boolean useParquetStatistics(ConnectorSession session)
    {
        return !session.getProperty(IGNORE_PARQUET_STATISTICS, Boolean.class);
    }

    public static boolean useParquetBloomFilter(ConnectorSession session)
    {
        return session.getProperty(PARQUET_BLOOM_FILTER, Boolean.class);
    }

    static boolean partitionFilterRequired(ConnectorSession session, String schema)
    {
        if (!session.getProperty(PARTITION_FILTER_REQUIRED, Boolean.class)) {
            return false;
        }
        List<?> schemas = session.getProperty(PARTITION_FILTER_REQUIRED_SCHEMAS, List.class);
        return schemas.isEmpty() || schemas.stream().anyMatch(required -> schema.equalsIgnoreCase((String) required));
    }
}
