package io.serac.catalog.rest;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.configuration.ConfigSecuritySensitive;
import jakarta.validation.constraints.AssertTrue;

import java.util.Optional;

public class OAuth2Config
{
    private Optional<String> credential = Optional.empty();
    private Optional<String> token = Optional.empty();
    private Optional<String> scope = Optional.empty();
    private Optional<String> serverUri = Optional.empty();
    private boolean tokenRefreshEnabled = true;
    private boolean tokenExchangeEnabled = true;

    public Optional<String> getCredential()
    {
        return credential;
    }

    @Config("iceberg.rest-catalog.oauth2.credential")
    @ConfigDescription("The client's id and secret, joined by a colon")
    @ConfigSecuritySensitive
    public OAuth2Config setCredential(String credential)
    {
        this.credential = Optional.ofNullable(credential);
        return this;
    }

    public Optional<String> getToken()
    {
        return token;
    }

    @Config("iceberg.rest-catalog.oauth2.token")
    @ConfigSecuritySensitive
    public OAuth2Config setToken(String token)
    {
        this.token = Optional.ofNullable(token);
        return this;
    }

    public Optional<String> getScope()
    {
        return scope;
    }

    @Config("iceberg.rest-catalog.oauth2.scope")
    public OAuth2Config setScope(String scope)
    {
        this.scope = Optional.ofNullable(scope);
        return this;
    }

    public Optional<String> getServerUri()
    {
        return serverUri;
    }

    @Config("iceberg.rest-catalog.oauth2.server-uri")
    public OAuth2Config setServerUri(String serverUri)
    {
        this.serverUri = Optional.ofNullable(serverUri);
        return this;
    }

    public boolean isTokenRefreshEnabled()
    {
        return tokenRefreshEnabled;
    }

    @Config("iceberg.rest-catalog.oauth2.token-refresh-enabled")
    public OAuth2Config setTokenRefreshEnabled(boolean tokenRefreshEnabled)
    {
        this.tokenRefreshEnabled = tokenRefreshEnabled;
        return this;
    }

    public boolean isTokenExchangeEnabled()
    {
        return tokenExchangeEnabled;
    }

    @Config("iceberg.rest-catalog.oauth2.token-exchange-enabled")
    public OAuth2Config setTokenExchangeEnabled(boolean tokenExchangeEnabled)
    {
        this.tokenExchangeEnabled = tokenExchangeEnabled;
        return this;
    }

    @AssertTrue(message = "OAuth2 needs iceberg.rest-catalog.oauth2.credential or iceberg.rest-catalog.oauth2.token")
    public boolean isSecretPresent()
    {
        return credential.isPresent() || token.isPresent();
    }
}
