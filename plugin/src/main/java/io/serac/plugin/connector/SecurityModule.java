package io.serac.plugin.connector;

import com.google.inject.Binder;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.airlift.configuration.Config;
import io.trino.plugin.base.security.AllowAllSecurityModule;
import io.trino.plugin.base.security.FileBasedAccessControlModule;
import io.trino.plugin.base.security.ReadOnlySecurityModule;

/// Installs the access control that `iceberg.security` names.
public class SecurityModule
        extends AbstractConfigurationAwareModule
{
    public enum Security
    {
        ALLOW_ALL, READ_ONLY, SYSTEM, FILE
    }

    public static class SecurityConfig
    {
        private Security security = Security.ALLOW_ALL;

        public Security getSecurity()
        {
            return security;
        }

        @Config("iceberg.security")
        public SecurityConfig setSecurity(Security security)
        {
            this.security = security;
            return this;
        }
    }

    @Override
    protected void setup(Binder binder)
    {
        switch (buildConfigObject(SecurityConfig.class).getSecurity()) {
            case ALLOW_ALL -> install(new AllowAllSecurityModule());
            case READ_ONLY -> install(new ReadOnlySecurityModule());
            case FILE -> install(new FileBasedAccessControlModule());
            case SYSTEM -> {}
        }
    }
}
