package io.serac.plugin.ddl;

import io.airlift.configuration.Config;
import io.airlift.configuration.LegacyConfig;

public class DdlConfig
{
    private boolean registerTableEnabled;
    private boolean addFilesEnabled;

    public boolean isRegisterTableEnabled()
    {
        return registerTableEnabled;
    }

    @Config("iceberg.register-table-procedure.enabled")
    public DdlConfig setRegisterTableEnabled(boolean registerTableEnabled)
    {
        this.registerTableEnabled = registerTableEnabled;
        return this;
    }

    public boolean isAddFilesEnabled()
    {
        return addFilesEnabled;
    }

    @Config("iceberg.add-files-procedure.enabled")
    @LegacyConfig("iceberg.add_files-procedure.enabled")
    public DdlConfig setAddFilesEnabled(boolean addFilesEnabled)
    {
        this.addFilesEnabled = addFilesEnabled;
        return this;
    }
}
