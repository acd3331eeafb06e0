package io.serac.catalog.nessie;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigSecuritySensitive;
import io.airlift.units.Duration;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.Pattern;

import java.util.Optional;

public class NessieCatalogConfig
{
    public enum Authentication
    {
        BEARER,
    }

    public enum ApiVersion
    {
        V2,
    }

    private String uri = "";
    private String reference = "main";
    private String defaultWarehouseDir = "";
    private Duration readTimeout = Duration.valueOf("25s");
    private Duration connectionTimeout = Duration.valueOf("5s");
    private boolean compressionEnabled = true;
    private Optional<Authentication> authentication = Optional.empty();
    private Optional<String> token = Optional.empty();
    private ApiVersion apiVersion = ApiVersion.V2;

    @Pattern(regexp = "https?://[^@\\s]+(?<!/v1)", message = "must be the address of version 2 of the API, such as https://host/api/v2")
    public String getUri()
    {
        return uri;
    }

    @Config("iceberg.nessie-catalog.uri")
    public NessieCatalogConfig setUri(String uri)
    {
        this.uri = uri;
        return this;
    }

    @NotEmpty
    public String getReference()
    {
        return reference;
    }

    @Config("iceberg.nessie-catalog.ref")
    public NessieCatalogConfig setReference(String reference)
    {
        this.reference = reference;
        return this;
    }

    @NotEmpty
    public String getDefaultWarehouseDir()
    {
        return defaultWarehouseDir;
    }

    @Config("iceberg.nessie-catalog.default-warehouse-dir")
    public NessieCatalogConfig setDefaultWarehouseDir(String defaultWarehouseDir)
    {
        this.defaultWarehouseDir = defaultWarehouseDir;
        return this;
    }

    public Duration getReadTimeout()
    {
        return readTimeout;
    }

    @Config("iceberg.nessie-catalog.read-timeout")
    public NessieCatalogConfig setReadTimeout(Duration readTimeout)
    {
        this.readTimeout = readTimeout;
        return this;
    }

    public Duration getConnectionTimeout()
    {
        return connectionTimeout;
    }

    @Config("iceberg.nessie-catalog.connection-timeout")
    public NessieCatalogConfig setConnectionTimeout(Duration connectionTimeout)
    {
        this.connectionTimeout = connectionTimeout;
        return this;
    }

    public boolean isCompressionEnabled()
    {
        return compressionEnabled;
    }

    @Config("iceberg.nessie-catalog.enable-compression")
    public NessieCatalogConfig setCompressionEnabled(boolean compressionEnabled)
    {
        this.compressionEnabled = compressionEnabled;
        return this;
    }

    public Optional<Authentication> getAuthentication()
    {
        return authentication;
    }

    @Config("iceberg.nessie-catalog.authentication.type")
    public NessieCatalogConfig setAuthentication(Authentication authentication)
    {
        this.authentication = Optional.ofNullable(authentication);
        return this;
    }

    public Optional<String> getToken()
    {
        return token;
    }

    @Config("iceberg.nessie-catalog.authentication.token")
    @ConfigSecuritySensitive
    public NessieCatalogConfig setToken(String token)
    {
        this.token = Optional.ofNullable(token);
        return this;
    }

    public ApiVersion getApiVersion()
    {
        return apiVersion;
    }

    @Config("iceberg.nessie-catalog.client-api-version")
    public NessieCatalogConfig setApiVersion(ApiVersion apiVersion)
    {
        this.apiVersion = apiVersion;
        return this;
    }

    @AssertTrue(message = "iceberg.nessie-catalog.authentication.type and iceberg.nessie-catalog.authentication.token go together")
    public boolean isAuthenticationComplete()
    {
        return authentication.isPresent() == token.isPresent();
    }
}
