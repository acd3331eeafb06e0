package io.serac.catalog.hive;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.configuration.LegacyConfig;
import io.airlift.units.Duration;
import jakarta.validation.constraints.AssertTrue;

import java.net.URI;
import java.util.List;
import java.util.Optional;

public class HiveCatalogConfig
{
    private List<URI> uris = List.of();
    private Optional<String> username = Optional.empty();
    private Duration connectTimeout = Duration.valueOf("10s");
    private Duration readTimeout = Duration.valueOf("10s");
    private Duration maxLockWait = Duration.valueOf("10m");
    private boolean lockingEnabled = true;

    public List<URI> getUris()
    {
        return uris;
    }

    @Config("hive.metastore.uri")
    @ConfigDescription("Addresses of the metastore, tried in order")
    public HiveCatalogConfig setUris(List<URI> uris)
    {
        this.uris = List.copyOf(uris);
        return this;
    }

    @AssertTrue(message = "hive.metastore.uri must be a list of thrift://host:port")
    public boolean isEachUriThrift()
    {
        return !uris.isEmpty() && uris.stream().allMatch(uri -> "thrift".equals(uri.getScheme()) && uri.getHost() != null && uri.getPort() > 0);
    }

    public Optional<String> getUsername()
    {
        return username;
    }

    @Config("hive.metastore.username")
    public HiveCatalogConfig setUsername(String username)
    {
        this.username = Optional.ofNullable(username);
        return this;
    }

    public Duration getConnectTimeout()
    {
        return connectTimeout;
    }

    @Config("hive.metastore.thrift.client.connect-timeout")
    public HiveCatalogConfig setConnectTimeout(Duration connectTimeout)
    {
        this.connectTimeout = connectTimeout;
        return this;
    }

    public Duration getReadTimeout()
    {
        return readTimeout;
    }

    @Config("hive.metastore.thrift.client.read-timeout")
    @LegacyConfig("hive.metastore-timeout")
    public HiveCatalogConfig setReadTimeout(Duration readTimeout)
    {
        this.readTimeout = readTimeout;
        return this;
    }

    public Duration getMaxLockWait()
    {
        return maxLockWait;
    }

    @Config("hive.metastore.thrift.txn-lock-max-wait")
    public HiveCatalogConfig setMaxLockWait(Duration maxLockWait)
    {
        this.maxLockWait = maxLockWait;
        return this;
    }

    public boolean isLockingEnabled()
    {
        return lockingEnabled;
    }

    @Config("iceberg.hive-catalog.locking-enabled")
    @ConfigDescription("Lock a table to commit; safe to turn off only if the metastore checks expected parameters and no writer locks")
    public HiveCatalogConfig setLockingEnabled(boolean lockingEnabled)
    {
        this.lockingEnabled = lockingEnabled;
        return this;
    }
}
