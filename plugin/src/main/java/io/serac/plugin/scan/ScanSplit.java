package io.serac.plugin.scan;

import io.serac.planner.split.ScanFiles;
import io.trino.spi.connector.ConnectorSplit;

/// Files, or parts of files, that one driver reads in order.
public record ScanSplit(ScanFiles files)
        implements ConnectorSplit
{
    @Override
    public long getRetainedSizeInBytes()
    {
        return files.retainedBytes();
    }
}
