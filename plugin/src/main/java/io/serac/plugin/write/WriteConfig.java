package io.serac.plugin.write;

import com.google.common.base.StandardSystemProperty;
import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.configuration.LegacyConfig;
import io.airlift.units.DataSize;
import io.airlift.units.MinDataSize;
import jakarta.validation.constraints.Min;

import java.nio.file.Path;

public class WriteConfig
{
    private DataSize targetFileSize = DataSize.of(1, DataSize.Unit.GIGABYTE);
    private DataSize idleFileSize = DataSize.of(16, DataSize.Unit.MEGABYTE);
    private DataSize bufferSize = DataSize.ofBytes(Runtime.getRuntime().maxMemory() / 6);
    private Path spillFolder = Path.of(StandardSystemProperty.JAVA_IO_TMPDIR.value());
    private int openPartitions = 100;
    private boolean sortedWritingEnabled = true;
    private boolean collectStatistics = true;

    @MinDataSize("1B")
    public DataSize getTargetFileSize()
    {
        return targetFileSize;
    }

    @Config("iceberg.target-max-file-size")
    @LegacyConfig("hive.target-max-file-size")
    @ConfigDescription("Size of new data files, for tables that do not set write.target-file-size-bytes")
    public WriteConfig setTargetFileSize(DataSize targetFileSize)
    {
        this.targetFileSize = targetFileSize;
        return this;
    }

    public DataSize getIdleFileSize()
    {
        return idleFileSize;
    }

    @Config("iceberg.idle-writer-min-file-size")
    @ConfigDescription("Smallest file that is ended because its partition has stopped getting rows")
    public WriteConfig setIdleFileSize(DataSize idleFileSize)
    {
        this.idleFileSize = idleFileSize;
        return this;
    }

    @MinDataSize("1MB")
    public DataSize getBufferSize()
    {
        return bufferSize;
    }

    @Config("serac.write-buffer-size")
    @ConfigDescription("Memory that a node's writers share for row groups and sorting")
    public WriteConfig setBufferSize(DataSize bufferSize)
    {
        this.bufferSize = bufferSize;
        return this;
    }

    public Path getSpillFolder()
    {
        return spillFolder;
    }

    @Config("iceberg.sorted-writing.local-staging-path")
    @ConfigDescription("Local folder for rows that do not fit in the write buffer")
    public WriteConfig setSpillFolder(Path spillFolder)
    {
        this.spillFolder = spillFolder;
        return this;
    }

    @Min(1)
    public int getOpenPartitions()
    {
        return openPartitions;
    }

    @Config("iceberg.max-partitions-per-writer")
    @ConfigDescription("Partitions that a writer has open at once; rows of others wait in its buffer")
    public WriteConfig setOpenPartitions(int openPartitions)
    {
        this.openPartitions = openPartitions;
        return this;
    }

    public boolean isSortedWritingEnabled()
    {
        return sortedWritingEnabled;
    }

    @Config("iceberg.sorted-writing-enabled")
    @ConfigDescription("Obey tables' sort orders")
    public WriteConfig setSortedWritingEnabled(boolean sortedWritingEnabled)
    {
        this.sortedWritingEnabled = sortedWritingEnabled;
        return this;
    }

    public boolean isCollectStatistics()
    {
        return collectStatistics;
    }

    @Config("iceberg.extended-statistics.collect-on-write")
    @ConfigDescription("Keep distinct counts up to date while writing")
    public WriteConfig setCollectStatistics(boolean collectStatistics)
    {
        this.collectStatistics = collectStatistics;
        return this;
    }
}
