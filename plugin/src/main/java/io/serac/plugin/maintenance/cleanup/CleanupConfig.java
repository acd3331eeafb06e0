package io.serac.plugin.maintenance.cleanup;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.configuration.LegacyConfig;
import io.airlift.units.Duration;

import java.util.concurrent.TimeUnit;

public class CleanupConfig
{
    static final String EXPIRE_MIN_RETENTION = "iceberg.expire-snapshots.min-retention";
    static final String ORPHAN_MIN_RETENTION = "iceberg.remove-orphan-files.min-retention";

    private Duration expireMinRetention = Retention.DEFAULT;
    private Duration orphanMinRetention = Retention.DEFAULT;
    private Duration longestWrite = new Duration(1, TimeUnit.DAYS);
    private boolean purgeOnDrop;

    public Duration getExpireMinRetention()
    {
        return expireMinRetention;
    }

    @Config(EXPIRE_MIN_RETENTION)
    @LegacyConfig("iceberg.expire_snapshots.min-retention")
    public CleanupConfig setExpireMinRetention(Duration expireMinRetention)
    {
        this.expireMinRetention = expireMinRetention;
        return this;
    }

    public Duration getOrphanMinRetention()
    {
        return orphanMinRetention;
    }

    @Config(ORPHAN_MIN_RETENTION)
    @LegacyConfig("iceberg.remove_orphan_files.min-retention")
    public CleanupConfig setOrphanMinRetention(Duration orphanMinRetention)
    {
        this.orphanMinRetention = orphanMinRetention;
        return this;
    }

    public Duration getLongestWrite()
    {
        return longestWrite;
    }

    @Config("serac.cleanup.longest-write")
    @ConfigDescription("How long a file that an engine wrote may be waiting for its commit, whatever the retention")
    public CleanupConfig setLongestWrite(Duration longestWrite)
    {
        this.longestWrite = longestWrite;
        return this;
    }

    public boolean isPurgeOnDrop()
    {
        return purgeOnDrop;
    }

    @Config("serac.drop-table.purge")
    @ConfigDescription("Make DROP TABLE delete the table's files")
    public CleanupConfig setPurgeOnDrop(boolean purgeOnDrop)
    {
        this.purgeOnDrop = purgeOnDrop;
        return this;
    }
}
