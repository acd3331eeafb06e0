package io.serac.plugin.write;

import com.google.inject.Inject;
import io.airlift.units.DataSize;
import io.serac.plugin.connector.Extensions;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;

import static io.trino.plugin.base.session.PropertyMetadataUtil.dataSizeProperty;
import static io.trino.spi.StandardErrorCode.INVALID_SESSION_PROPERTY;
import static io.trino.spi.session.PropertyMetadata.booleanProperty;
import static io.trino.spi.session.PropertyMetadata.enumProperty;
import static io.trino.spi.session.PropertyMetadata.integerProperty;

/// The session properties of writes.
public record WriteSession(WriteConfig config)
        implements Extensions.Properties
{
    private static final String EXISTING_PARTITIONS = "insert_existing_partitions_behavior";
    private static final String COLLECT_STATISTICS = "collect_extended_statistics_on_write";
    private static final String SORTED_WRITING = "sorted_writing_enabled";
    private static final String MERGE_MANIFESTS = "merge_manifests_on_write";
    private static final String IDLE_FILE_SIZE = "idle_writer_min_file_size";
    private static final String OPEN_PARTITIONS = "max_partitions_per_writer";

    public enum ExistingPartitions
    {
        APPEND, OVERWRITE
    }

    @Inject
    public WriteSession {}

    @Override
    public List<PropertyMetadata<?>> session()
    {
        return List.of(
                enumProperty(EXISTING_PARTITIONS, "What INSERT does with the rows of the partitions that it writes to", ExistingPartitions.class, ExistingPartitions.APPEND, false),
                booleanProperty(COLLECT_STATISTICS, "Keep distinct counts up to date while writing", config.isCollectStatistics(), false),
                booleanProperty(SORTED_WRITING, "Obey tables' sort orders", config.isSortedWritingEnabled(), false),
                booleanProperty(MERGE_MANIFESTS, "Merge small manifests when appending", true, false),
                dataSizeProperty(IDLE_FILE_SIZE, "Smallest file that is ended because its partition has stopped getting rows", config.getIdleFileSize(), false),
                integerProperty(OPEN_PARTITIONS, "Partitions that a writer has open at once; rows of others wait in its buffer", config.getOpenPartitions(), this::checkOpenPartitions, false));
    }

    static ExistingPartitions existingPartitions(ConnectorSession session)
    {
        return session.getProperty(EXISTING_PARTITIONS, ExistingPartitions.class);
    }

    static boolean collectStatistics(ConnectorSession session)
    {
        return session.getProperty(COLLECT_STATISTICS, Boolean.class);
    }

    public static boolean sortedWriting(ConnectorSession session)
    {
        return session.getProperty(SORTED_WRITING, Boolean.class);
    }

    public static boolean mergeManifests(ConnectorSession session)
    {
        return session.getProperty(MERGE_MANIFESTS, Boolean.class);
    }

    public static DataSize idleFileSize(ConnectorSession session)
    {
        return session.getProperty(IDLE_FILE_SIZE, DataSize.class);
    }

    public static int openPartitions(ConnectorSession session)
    {
        return session.getProperty(OPEN_PARTITIONS, Integer.class);
    }

    private void checkOpenPartitions(int count)
    {
        if (count < 1 || count > config.getOpenPartitions()) {
            throw new TrinoException(INVALID_SESSION_PROPERTY, "%s must be between 1 and %s".formatted(OPEN_PARTITIONS, config.getOpenPartitions()));
        }
    }
}
