package io.serac.catalog.hadoop;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import jakarta.validation.constraints.Pattern;

public class HadoopCatalogConfig
{
    private String warehouse = "";

    @Pattern(regexp = "(\\w+:)?/.*", message = "must be a URI or an absolute path")
    public String getWarehouse()
    {
        return warehouse;
    }

    @Config("iceberg.hadoop-catalog.warehouse")
    @ConfigDescription("The folder that holds a folder for each schema")
    public HadoopCatalogConfig setWarehouse(String warehouse)
    {
        this.warehouse = warehouse;
        return this;
    }
}
