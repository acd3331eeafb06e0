package io.serac.plugin.hive;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import org.jspecify.annotations.Nullable;

public class RedirectionConfig
{
    private @Nullable String hiveCatalogName;

    public @Nullable String getHiveCatalogName()
    {
        return hiveCatalogName;
    }

    @Config("iceberg.hive-catalog-name")
    @ConfigDescription("Catalog that serves the tables that are not Iceberg tables")
    public RedirectionConfig setHiveCatalogName(@Nullable String hiveCatalogName)
    {
        this.hiveCatalogName = hiveCatalogName;
        return this;
    }
}
