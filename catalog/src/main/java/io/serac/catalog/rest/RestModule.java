package io.serac.catalog.rest;

import com.google.inject.Binder;
import com.google.inject.Scopes;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.serac.catalog.VendedCredentials;
import io.serac.catalog.backend.CatalogBackend;
import io.trino.filesystem.s3.S3FileSystemConfig;

import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;
import static io.airlift.configuration.ConfigBinder.configBinder;

public class RestModule
        extends AbstractConfigurationAwareModule
{
    @Override
    protected void setup(Binder binder)
    {
        newOptionalBinder(binder, OAuth2Config.class);
        newOptionalBinder(binder, RequestSigner.class);
        switch (buildConfigObject(RestCatalogConfig.class).getSecurity()) {
            case NONE -> {}
            case OAUTH2 -> configBinder(binder).bindConfig(OAuth2Config.class);
            case SIGV4 -> {
                configBinder(binder).bindConfig(SigV4Config.class);
                configBinder(binder).bindConfig(S3FileSystemConfig.class);
                binder.bind(RequestSigner.class).to(SigV4Signer.class).in(Scopes.SINGLETON);
            }
            case GOOGLE -> {
                configBinder(binder).bindConfig(GoogleConfig.class);
                binder.bind(RequestSigner.class).to(GoogleSigner.class).in(Scopes.SINGLETON);
            }
        }
        binder.bind(RestConnection.class).in(Scopes.SINGLETON);
        binder.bind(VendedCredentials.Issuer.class).to(RestIssuer.class).in(Scopes.SINGLETON);
        binder.bind(CatalogBackend.class).to(RestBackend.class).in(Scopes.SINGLETON);
    }
}
