package io.serac.catalog;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.DataSize;
import jakarta.validation.constraints.NotNull;

public class CatalogConfig
{
    public enum CatalogType
    {
        GLUE,
        HADOOP,
        HIVE_METASTORE,
        JDBC,
        NESSIE,
        REST,
    }

    private CatalogType type = CatalogType.HIVE_METASTORE;
    private boolean uniqueTableLocation = true;
    private DataSize metadataCacheSize = DataSize.ofBytes(Runtime.getRuntime().maxMemory() / 50);

    @NotNull
    public CatalogType getType()
    {
        return type;
    }

    @Config("iceberg.catalog.type")
    public CatalogConfig setType(CatalogType type)
    {
        this.type = type;
        return this;
    }

    public boolean isUniqueTableLocation()
    {
        return uniqueTableLocation;
    }

    @Config("iceberg.unique-table-location")
    @ConfigDescription("End the default location of a new table with a random suffix")
    public CatalogConfig setUniqueTableLocation(boolean uniqueTableLocation)
    {
        this.uniqueTableLocation = uniqueTableLocation;
        return this;
    }

    @NotNull
    public DataSize getMetadataCacheSize()
    {
        return metadataCacheSize;
    }

    @Config("serac.metadata-cache.max-size")
    @ConfigDescription("Memory for parsed table metadata files")
    public CatalogConfig setMetadataCacheSize(DataSize metadataCacheSize)
    {
        this.metadataCacheSize = metadataCacheSize;
        return this;
    }
}
