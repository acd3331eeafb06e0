package io.serac.planner;

import io.serac.common.filter.Filter;
import io.serac.planner.manifest.ManifestCache;
import io.serac.planner.manifest.SnapshotFiles;
import io.serac.planner.schema.Column;
import org.apache.iceberg.io.FileIO;

import java.util.concurrent.Executor;

/// Plans scans for the whole connector, over one cache of manifests.
///
/// @param executor decodes manifests ahead of their use
/// @param lookahead how many manifests one scan may have in the executor, so that a large scan cannot crowd out a small one
public record ScanPlanner(ManifestCache cache, Executor executor, int lookahead)
{
    public Scan scan(SnapshotFiles snapshot, FileIO io, Filter<Column> filter)
    {
        return new Scan(this, snapshot, io, filter);
    }
}
