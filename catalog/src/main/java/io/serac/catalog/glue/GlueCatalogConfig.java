package io.serac.catalog.glue;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.configuration.ConfigSecuritySensitive;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.Min;

import java.net.URI;
import java.util.Optional;

public class GlueCatalogConfig
{
    private Optional<String> region = Optional.empty();
    private Optional<URI> endpoint = Optional.empty();
    private Optional<String> catalogId = Optional.empty();
    private Optional<String> defaultWarehouseDir = Optional.empty();
    private Optional<String> accessKey = Optional.empty();
    private Optional<String> secretKey = Optional.empty();
    private boolean useWebIdentityToken = false;
    private Optional<String> iamRole = Optional.empty();
    private Optional<String> externalId = Optional.empty();
    private Optional<String> stsRegion = Optional.empty();
    private Optional<URI> stsEndpoint = Optional.empty();
    private int maxConnections = 30;
    private int maxErrorRetries = 10;
    private boolean skipArchive = true;

    public Optional<String> getRegion()
    {
        return region;
    }

    @Config("hive.metastore.glue.region")
    public GlueCatalogConfig setRegion(String region)
    {
        this.region = Optional.ofNullable(region);
        return this;
    }

    public Optional<URI> getEndpoint()
    {
        return endpoint;
    }

    @Config("hive.metastore.glue.endpoint-url")
    public GlueCatalogConfig setEndpoint(URI endpoint)
    {
        this.endpoint = Optional.ofNullable(endpoint);
        return this;
    }

    public Optional<String> getCatalogId()
    {
        return catalogId;
    }

    @Config("hive.metastore.glue.catalogid")
    public GlueCatalogConfig setCatalogId(String catalogId)
    {
        this.catalogId = Optional.ofNullable(catalogId);
        return this;
    }

    public Optional<String> getDefaultWarehouseDir()
    {
        return defaultWarehouseDir;
    }

    @Config("hive.metastore.glue.default-warehouse-dir")
    public GlueCatalogConfig setDefaultWarehouseDir(String defaultWarehouseDir)
    {
        this.defaultWarehouseDir = Optional.ofNullable(defaultWarehouseDir);
        return this;
    }

    public Optional<String> getAccessKey()
    {
        return accessKey;
    }

    @Config("hive.metastore.glue.aws-access-key")
    @ConfigSecuritySensitive
    public GlueCatalogConfig setAccessKey(String accessKey)
    {
        this.accessKey = Optional.ofNullable(accessKey);
        return this;
    }

    public Optional<String> getSecretKey()
    {
        return secretKey;
    }

    @Config("hive.metastore.glue.aws-secret-key")
    @ConfigSecuritySensitive
    public GlueCatalogConfig setSecretKey(String secretKey)
    {
        this.secretKey = Optional.ofNullable(secretKey);
        return this;
    }

    public boolean isUseWebIdentityToken()
    {
        return useWebIdentityToken;
    }

    @Config("hive.metastore.glue.use-web-identity-token-credentials-provider")
    public GlueCatalogConfig setUseWebIdentityToken(boolean useWebIdentityToken)
    {
        this.useWebIdentityToken = useWebIdentityToken;
        return this;
    }

    public Optional<String> getIamRole()
    {
        return iamRole;
    }

    @Config("hive.metastore.glue.iam-role")
    public GlueCatalogConfig setIamRole(String iamRole)
    {
        this.iamRole = Optional.ofNullable(iamRole);
        return this;
    }

    public Optional<String> getExternalId()
    {
        return externalId;
    }

    @Config("hive.metastore.glue.external-id")
    @ConfigSecuritySensitive
    public GlueCatalogConfig setExternalId(String externalId)
    {
        this.externalId = Optional.ofNullable(externalId);
        return this;
    }

    public Optional<String> getStsRegion()
    {
        return stsRegion;
    }

    @Config("hive.metastore.glue.sts.region")
    public GlueCatalogConfig setStsRegion(String stsRegion)
    {
        this.stsRegion = Optional.ofNullable(stsRegion);
        return this;
    }

    public Optional<URI> getStsEndpoint()
    {
        return stsEndpoint;
    }

    @Config("hive.metastore.glue.sts.endpoint")
    public GlueCatalogConfig setStsEndpoint(URI stsEndpoint)
    {
        this.stsEndpoint = Optional.ofNullable(stsEndpoint);
        return this;
    }

    @Min(1)
    public int getMaxConnections()
    {
        return maxConnections;
    }

    @Config("hive.metastore.glue.max-connections")
    public GlueCatalogConfig setMaxConnections(int maxConnections)
    {
        this.maxConnections = maxConnections;
        return this;
    }

    @Min(0)
    public int getMaxErrorRetries()
    {
        return maxErrorRetries;
    }

    @Config("hive.metastore.glue.max-error-retries")
    public GlueCatalogConfig setMaxErrorRetries(int maxErrorRetries)
    {
        this.maxErrorRetries = maxErrorRetries;
        return this;
    }

    public boolean isSkipArchive()
    {
        return skipArchive;
    }

    @Config("hive.metastore.glue.skip-archive")
    @ConfigDescription("Keep no earlier versions of a table's record")
    public GlueCatalogConfig setSkipArchive(boolean skipArchive)
    {
        this.skipArchive = skipArchive;
        return this;
    }

    @AssertTrue(message = "hive.metastore.glue.aws-access-key and hive.metastore.glue.aws-secret-key go together")
    public boolean isKeyComplete()
    {
        return accessKey.isPresent() == secretKey.isPresent();
    }
}
