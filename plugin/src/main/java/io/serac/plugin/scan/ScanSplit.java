package io.serac.plugin.scan;

import io.serac.planner.split.ScanFiles;
import io.trino.spi.connector.ConnectorSplit;

/// Files, or parts of files, that one driver reads in order.
///
/// @param bucket zero unless the scan is by buckets
public record ScanSplit(ScanFiles files, int bucket)
        implements ConnectorSplit
{
    @Override
    public long getRetainedSizeInBytes()
    {
        return files.retainedBytes();
    }
}
