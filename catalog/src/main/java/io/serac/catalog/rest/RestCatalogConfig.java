package io.serac.catalog.rest;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.configuration.ConfigSecuritySensitive;
import io.airlift.units.Duration;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;

import java.util.List;
import java.util.Optional;

public class RestCatalogConfig
{
    public enum Security
    {
        NONE,
        OAUTH2,
        SIGV4,
        GOOGLE,
    }

    public enum SessionType
    {
        NONE,
        USER,
    }

    private String uri = "";
    private Optional<String> prefix = Optional.empty();
    private Optional<String> warehouse = Optional.empty();
    private Security security = Security.NONE;
    private SessionType sessionType = SessionType.NONE;
    private Duration sessionTimeout = Duration.valueOf("1h");
    private Optional<Duration> connectionTimeout = Optional.empty();
    private Optional<Duration> socketTimeout = Optional.empty();
    private boolean nestedNamespaceEnabled;
    private boolean vendedCredentialsEnabled;
    private boolean viewEndpointsEnabled = true;
    private boolean caseInsensitiveNameMatching = true;
    private Duration nameCacheTtl = Duration.valueOf("1m");
    private List<String> httpHeaders = List.of();

    @Pattern(regexp = "https?://[^@\\s]+", message = "must be an HTTP or HTTPS address without a user")
    public String getUri()
    {
        return uri;
    }

    @Config("iceberg.rest-catalog.uri")
    public RestCatalogConfig setUri(String uri)
    {
        this.uri = uri;
        return this;
    }

    public Optional<String> getPrefix()
    {
        return prefix;
    }

    @Config("iceberg.rest-catalog.prefix")
    public RestCatalogConfig setPrefix(String prefix)
    {
        this.prefix = Optional.ofNullable(prefix);
        return this;
    }

    public Optional<String> getWarehouse()
    {
        return warehouse;
    }

    @Config("iceberg.rest-catalog.warehouse")
    public RestCatalogConfig setWarehouse(String warehouse)
    {
        this.warehouse = Optional.ofNullable(warehouse);
        return this;
    }

    @NotNull
    public Security getSecurity()
    {
        return security;
    }

    @Config("iceberg.rest-catalog.security")
    public RestCatalogConfig setSecurity(Security security)
    {
        this.security = security;
        return this;
    }

    @NotNull
    public SessionType getSessionType()
    {
        return sessionType;
    }

    @Config("iceberg.rest-catalog.session")
    @ConfigDescription("USER exchanges a token for each Trino user")
    public RestCatalogConfig setSessionType(SessionType sessionType)
    {
        this.sessionType = sessionType;
        return this;
    }

    public Duration getSessionTimeout()
    {
        return sessionTimeout;
    }

    @Config("iceberg.rest-catalog.session-timeout")
    public RestCatalogConfig setSessionTimeout(Duration sessionTimeout)
    {
        this.sessionTimeout = sessionTimeout;
        return this;
    }

    public Optional<Duration> getConnectionTimeout()
    {
        return connectionTimeout;
    }

    @Config("iceberg.rest-catalog.connection-timeout")
    public RestCatalogConfig setConnectionTimeout(Duration connectionTimeout)
    {
        this.connectionTimeout = Optional.ofNullable(connectionTimeout);
        return this;
    }

    public Optional<Duration> getSocketTimeout()
    {
        return socketTimeout;
    }

    @Config("iceberg.rest-catalog.socket-timeout")
    public RestCatalogConfig setSocketTimeout(Duration socketTimeout)
    {
        this.socketTimeout = Optional.ofNullable(socketTimeout);
        return this;
    }

    public boolean isNestedNamespaceEnabled()
    {
        return nestedNamespaceEnabled;
    }

    @Config("iceberg.rest-catalog.nested-namespace-enabled")
    @ConfigDescription("Show nested namespaces as schemas with dots in their names")
    public RestCatalogConfig setNestedNamespaceEnabled(boolean nestedNamespaceEnabled)
    {
        this.nestedNamespaceEnabled = nestedNamespaceEnabled;
        return this;
    }

    public boolean isVendedCredentialsEnabled()
    {
        return vendedCredentialsEnabled;
    }

    @Config("iceberg.rest-catalog.vended-credentials-enabled")
    public RestCatalogConfig setVendedCredentialsEnabled(boolean vendedCredentialsEnabled)
    {
        this.vendedCredentialsEnabled = vendedCredentialsEnabled;
        return this;
    }

    public boolean isViewEndpointsEnabled()
    {
        return viewEndpointsEnabled;
    }

    @Config("iceberg.rest-catalog.view-endpoints-enabled")
    @ConfigDescription("Whether a server that does not list its endpoints has those for views")
    public RestCatalogConfig setViewEndpointsEnabled(boolean viewEndpointsEnabled)
    {
        this.viewEndpointsEnabled = viewEndpointsEnabled;
        return this;
    }

    public boolean isCaseInsensitiveNameMatching()
    {
        return caseInsensitiveNameMatching;
    }

    @Config("iceberg.rest-catalog.case-insensitive-name-matching")
    public RestCatalogConfig setCaseInsensitiveNameMatching(boolean caseInsensitiveNameMatching)
    {
        this.caseInsensitiveNameMatching = caseInsensitiveNameMatching;
        return this;
    }

    public Duration getNameCacheTtl()
    {
        return nameCacheTtl;
    }

    @Config("iceberg.rest-catalog.case-insensitive-name-matching.cache-ttl")
    @ConfigDescription("Accepted for the bundled connector's catalog files; names are never cached")
    public RestCatalogConfig setNameCacheTtl(Duration nameCacheTtl)
    {
        this.nameCacheTtl = nameCacheTtl;
        return this;
    }

    public List<String> getHttpHeaders()
    {
        return httpHeaders;
    }

    @Config("iceberg.rest-catalog.http-headers")
    @ConfigSecuritySensitive
    public RestCatalogConfig setHttpHeaders(List<String> httpHeaders)
    {
        this.httpHeaders = List.copyOf(httpHeaders);
        return this;
    }

    @AssertTrue(message = "iceberg.rest-catalog.http-headers must be a list of 'name: value'")
    public boolean isEachHeaderNamed()
    {
        return httpHeaders.stream().allMatch(header -> header.indexOf(':') > 0);
    }
}
