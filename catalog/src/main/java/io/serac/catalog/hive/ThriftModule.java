package io.serac.catalog.hive;

import com.google.inject.Binder;
import com.google.inject.Scopes;
import io.airlift.configuration.AbstractConfigurationAwareModule;

import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;
import static io.airlift.configuration.ConfigBinder.configBinder;

public class ThriftModule
        extends AbstractConfigurationAwareModule
{
    @Override
    protected void setup(Binder binder)
    {
        configBinder(binder).bindConfig(MetastoreTlsConfig.class);
        newOptionalBinder(binder, Kerberos.class);
        if (buildConfigObject(HiveCatalogConfig.class).getAuthentication() == HiveCatalogConfig.Authentication.KERBEROS) {
            configBinder(binder).bindConfig(KerberosConfig.class);
            binder.bind(Kerberos.class).in(Scopes.SINGLETON);
        }
        binder.bind(ThriftSockets.class).in(Scopes.SINGLETON);
        binder.bind(ThriftLogins.class).in(Scopes.SINGLETON);
        binder.bind(ThriftClients.class).in(Scopes.SINGLETON);
    }
}
