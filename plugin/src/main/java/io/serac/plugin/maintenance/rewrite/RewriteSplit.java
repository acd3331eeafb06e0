package io.serac.plugin.maintenance.rewrite;

import io.airlift.slice.SizeOf;
import io.serac.planner.split.ScanFiles;
import io.trino.spi.connector.ConnectorSplit;

import java.util.List;

import static io.airlift.slice.SizeOf.estimatedSizeOf;

/// A group of files to rewrite.
///
/// @param changedMillis the newest change to its rows that the table's metadata can date
/// @param undated its data and delete files that only storage can date
public record RewriteSplit(int group, ScanFiles files, long changedMillis, List<String> undated)
        implements ConnectorSplit
{
    @Override
    public long getRetainedSizeInBytes()
    {
        return files.retainedBytes() + estimatedSizeOf(undated, SizeOf::estimatedSizeOf);
    }
}
