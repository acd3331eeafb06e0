package io.serac.catalog.hive;

import com.google.common.net.HostAndPort;
import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.configuration.LegacyConfig;
import io.airlift.units.Duration;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.NotNull;
import org.jspecify.annotations.Nullable;

import java.net.URI;
import java.util.List;
import java.util.Optional;

public class HiveCatalogConfig
{
    public enum Authentication
    {
        NONE,
        KERBEROS,
    }

    private List<URI> uris = List.of();
    private Optional<String> username = Optional.empty();
    private Duration connectTimeout = Duration.valueOf("10s");
    private Duration readTimeout = Duration.valueOf("10s");
    private Duration maxLockWait = Duration.valueOf("10m");
    private boolean lockingEnabled = true;
    private Authentication authentication = Authentication.NONE;
    private boolean impersonationEnabled;
    private Optional<HostAndPort> socksProxy = Optional.empty();
    private Optional<String> catalogName = Optional.empty();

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
    @LegacyConfig("hive.metastore-timeout")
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

    @NotNull
    public Authentication getAuthentication()
    {
        return authentication;
    }

    @Config("hive.metastore.authentication.type")
    public HiveCatalogConfig setAuthentication(Authentication authentication)
    {
        this.authentication = authentication;
        return this;
    }

    public boolean isImpersonationEnabled()
    {
        return impersonationEnabled;
    }

    @Config("hive.metastore.thrift.impersonation.enabled")
    @LegacyConfig("hive.metastore.impersonation-enabled")
    public HiveCatalogConfig setImpersonationEnabled(boolean impersonationEnabled)
    {
        this.impersonationEnabled = impersonationEnabled;
        return this;
    }

    public Optional<HostAndPort> getSocksProxy()
    {
        return socksProxy;
    }

    @Config("hive.metastore.thrift.client.socks-proxy")
    public HiveCatalogConfig setSocksProxy(@Nullable HostAndPort socksProxy)
    {
        this.socksProxy = Optional.ofNullable(socksProxy);
        return this;
    }

    public Optional<String> getCatalogName()
    {
        return catalogName;
    }

    @Config("hive.metastore.thrift.catalog-name")
    public HiveCatalogConfig setCatalogName(@Nullable String catalogName)
    {
        this.catalogName = Optional.ofNullable(catalogName);
        return this;
    }

    @AssertTrue(message = "hive.metastore.username cannot be used with Kerberos, where the principal names the user")
    public boolean isUserNamedOnce()
    {
        return username.isEmpty() || authentication == Authentication.NONE;
    }
}
