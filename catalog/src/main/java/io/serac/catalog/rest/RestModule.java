package io.serac.catalog.rest;

import com.google.inject.Binder;
import com.google.inject.Scopes;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.serac.catalog.backend.CatalogBackend;

import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;
import static io.airlift.configuration.ConfigBinder.configBinder;

public class RestModule
        extends AbstractConfigurationAwareModule
{
    @Override
    protected void setup(Binder binder)
    {
        newOptionalBinder(binder, OAuth2Config.class);
        if (buildConfigObject(RestCatalogConfig.class).getSecurity() == RestCatalogConfig.Security.OAUTH2) {
            configBinder(binder).bindConfig(OAuth2Config.class);
        }
        binder.bind(RestConnection.class).in(Scopes.SINGLETON);
        binder.bind(CatalogBackend.class).to(RestBackend.class).in(Scopes.SINGLETON);
    }
}
