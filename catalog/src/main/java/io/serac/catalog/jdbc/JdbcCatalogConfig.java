package io.serac.catalog.jdbc;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.configuration.ConfigSecuritySensitive;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.NotNull;

import java.util.List;
import java.util.Optional;

public class JdbcCatalogConfig
{
    public enum SchemaVersion
    {
        V0,
        V1,
    }

    private String driverClass = "";
    private String connectionUrl = "";
    private Optional<String> connectionUser = Optional.empty();
    private Optional<String> connectionPassword = Optional.empty();
    private String catalogName = "";
    private String defaultWarehouseDir = "";
    private SchemaVersion schemaVersion = SchemaVersion.V1;
    private List<String> retryableStatusCodes = List.of();

    @NotEmpty
    public String getDriverClass()
    {
        return driverClass;
    }

    @Config("iceberg.jdbc-catalog.driver-class")
    public JdbcCatalogConfig setDriverClass(String driverClass)
    {
        this.driverClass = driverClass;
        return this;
    }

    @NotEmpty
    public String getConnectionUrl()
    {
        return connectionUrl;
    }

    @Config("iceberg.jdbc-catalog.connection-url")
    @ConfigSecuritySensitive
    public JdbcCatalogConfig setConnectionUrl(String connectionUrl)
    {
        this.connectionUrl = connectionUrl;
        return this;
    }

    public Optional<String> getConnectionUser()
    {
        return connectionUser;
    }

    @Config("iceberg.jdbc-catalog.connection-user")
    public JdbcCatalogConfig setConnectionUser(String connectionUser)
    {
        this.connectionUser = Optional.ofNullable(connectionUser);
        return this;
    }

    public Optional<String> getConnectionPassword()
    {
        return connectionPassword;
    }

    @Config("iceberg.jdbc-catalog.connection-password")
    @ConfigSecuritySensitive
    public JdbcCatalogConfig setConnectionPassword(String connectionPassword)
    {
        this.connectionPassword = Optional.ofNullable(connectionPassword);
        return this;
    }

    @NotEmpty
    public String getCatalogName()
    {
        return catalogName;
    }

    @Config("iceberg.jdbc-catalog.catalog-name")
    @ConfigDescription("The catalog's name in the database, which can hold several")
    public JdbcCatalogConfig setCatalogName(String catalogName)
    {
        this.catalogName = catalogName;
        return this;
    }

    @NotEmpty
    public String getDefaultWarehouseDir()
    {
        return defaultWarehouseDir;
    }

    @Config("iceberg.jdbc-catalog.default-warehouse-dir")
    public JdbcCatalogConfig setDefaultWarehouseDir(String defaultWarehouseDir)
    {
        this.defaultWarehouseDir = defaultWarehouseDir;
        return this;
    }

    @NotNull
    public SchemaVersion getSchemaVersion()
    {
        return schemaVersion;
    }

    @Config("iceberg.jdbc-catalog.schema-version")
    @ConfigDescription("V1 adds the column that views need to an older database; V0 leaves it alone")
    public JdbcCatalogConfig setSchemaVersion(SchemaVersion schemaVersion)
    {
        this.schemaVersion = schemaVersion;
        return this;
    }

    public List<String> getRetryableStatusCodes()
    {
        return retryableStatusCodes;
    }

    @Config("iceberg.jdbc-catalog.retryable-status-codes")
    @ConfigDescription("Further SQL states after which a read is repeated on a new connection")
    public JdbcCatalogConfig setRetryableStatusCodes(List<String> retryableStatusCodes)
    {
        this.retryableStatusCodes = List.copyOf(retryableStatusCodes);
        return this;
    }
}
