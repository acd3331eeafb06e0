package io.serac.plugin.compatibility;

import com.google.inject.Binder;
import com.google.inject.Module;
import io.serac.plugin.connector.Extensions;

import static io.airlift.configuration.ConfigBinder.configBinder;

public class CompatibilityModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        configBinder(binder).bindConfig(FileDefaultsConfig.class);
        Extensions.bindProperties(binder, FileDefaults.class);
        Extensions.bindProperties(binder, IgnoredSessionProperties.class);
    }
}
