package io.serac.plugin.materialized;

import io.airlift.configuration.Config;
import io.airlift.units.Duration;
import jakarta.validation.constraints.AssertFalse;
import jakarta.validation.constraints.Min;
import org.jspecify.annotations.Nullable;

import static java.util.concurrent.TimeUnit.HOURS;

public class MaterializedViewConfig
{
    private boolean hideStorageTable = true;
    private @Nullable String storageSchema;
    private boolean incrementalRefreshEnabled = true;
    private int maxSnapshotsToExpire = 200;
    private Duration snapshotRetention = new Duration(4, HOURS);

    public boolean isHideStorageTable()
    {
        return hideStorageTable;
    }

    @Config("iceberg.materialized-views.hide-storage-table")
    public MaterializedViewConfig setHideStorageTable(boolean hideStorageTable)
    {
        this.hideStorageTable = hideStorageTable;
        return this;
    }

    public @Nullable String getStorageSchema()
    {
        return storageSchema;
    }

    @Config("iceberg.materialized-views.storage-schema")
    public MaterializedViewConfig setStorageSchema(@Nullable String storageSchema)
    {
        this.storageSchema = storageSchema;
        return this;
    }

    public boolean isIncrementalRefreshEnabled()
    {
        return incrementalRefreshEnabled;
    }

    @Config("iceberg.incremental-refresh-enabled")
    public MaterializedViewConfig setIncrementalRefreshEnabled(boolean incrementalRefreshEnabled)
    {
        this.incrementalRefreshEnabled = incrementalRefreshEnabled;
        return this;
    }

    @Min(0)
    public int getMaxSnapshotsToExpire()
    {
        return maxSnapshotsToExpire;
    }

    @Config("iceberg.materialized-views.refresh-max-snapshots-to-expire")
    public MaterializedViewConfig setMaxSnapshotsToExpire(int maxSnapshotsToExpire)
    {
        this.maxSnapshotsToExpire = maxSnapshotsToExpire;
        return this;
    }

    public Duration getSnapshotRetention()
    {
        return snapshotRetention;
    }

    @Config("iceberg.materialized-views.refresh-snapshot-retention-period")
    public MaterializedViewConfig setSnapshotRetention(Duration snapshotRetention)
    {
        this.snapshotRetention = snapshotRetention;
        return this;
    }

    @AssertFalse(message = "iceberg.materialized-views.storage-schema needs iceberg.materialized-views.hide-storage-table=false")
    public boolean isStorageSchemaForHiddenTables()
    {
        return hideStorageTable && storageSchema != null;
    }
}
