package io.serac.plugin.folder;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;

public class FolderConfig
{
    private boolean checkOtherTables = true;

    public boolean isCheckOtherTables()
    {
        return checkOtherTables;
    }

    @Config("serac.cleanup.check-other-tables")
    @ConfigDescription("Before deleting files, load the catalog's other tables to find those that share the folder")
    public FolderConfig setCheckOtherTables(boolean checkOtherTables)
    {
        this.checkOtherTables = checkOtherTables;
        return this;
    }
}
