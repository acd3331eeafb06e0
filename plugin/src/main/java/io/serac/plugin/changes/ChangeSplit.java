package io.serac.plugin.changes;

import io.serac.planner.manifest.SnapshotFiles;
import io.serac.planner.split.ScanFile;
import io.serac.planner.split.ScanFiles;
import io.trino.spi.connector.ConnectorSplit;

import java.util.stream.Stream;

/// Some of one commit's changes. If both sides have files, the rows that they have in common are not changes.
///
/// @param share which of the rows, by their fingerprints, this split answers for; others with the same files take the rest
public record ChangeSplit(Commit commit, Side deleted, Side inserted, ScanFile.Part share)
        implements ConnectorSplit
{
    public record Commit(SnapshotFiles before, SnapshotFiles after, long timestampMillis, int ordinal) {}

    /// The rows that are live in `files`, which are of one of the two snapshots, and not in `counterparts`: the same files in the other.
    public record Side(ScanFiles files, ScanFiles counterparts) {}

    @Override
    public long getRetainedSizeInBytes()
    {
        return Stream.of(deleted, inserted).mapToLong(side -> side.files().retainedBytes() + side.counterparts().retainedBytes()).sum();
    }
}
