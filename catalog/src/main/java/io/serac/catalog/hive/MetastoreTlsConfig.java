package io.serac.catalog.hive;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigSecuritySensitive;
import io.airlift.configuration.validation.FileExists;
import org.jspecify.annotations.Nullable;

import java.io.File;
import java.util.Optional;

public class MetastoreTlsConfig
{
    private boolean enabled;
    private Optional<File> keyStore = Optional.empty();
    private Optional<String> keyStorePassword = Optional.empty();
    private Optional<File> trustStore = Optional.empty();
    private Optional<String> trustStorePassword = Optional.empty();
    private boolean verifyHostName = true;

    public boolean isEnabled()
    {
        return enabled;
    }

    @Config("hive.metastore.thrift.client.ssl.enabled")
    public MetastoreTlsConfig setEnabled(boolean enabled)
    {
        this.enabled = enabled;
        return this;
    }

    public Optional<@FileExists File> getKeyStore()
    {
        return keyStore;
    }

    @Config("hive.metastore.thrift.client.ssl.key")
    public MetastoreTlsConfig setKeyStore(@Nullable File keyStore)
    {
        this.keyStore = Optional.ofNullable(keyStore);
        return this;
    }

    public Optional<String> getKeyStorePassword()
    {
        return keyStorePassword;
    }

    @Config("hive.metastore.thrift.client.ssl.key-password")
    @ConfigSecuritySensitive
    public MetastoreTlsConfig setKeyStorePassword(@Nullable String keyStorePassword)
    {
        this.keyStorePassword = Optional.ofNullable(keyStorePassword);
        return this;
    }

    public Optional<@FileExists File> getTrustStore()
    {
        return trustStore;
    }

    @Config("hive.metastore.thrift.client.ssl.trust-certificate")
    public MetastoreTlsConfig setTrustStore(@Nullable File trustStore)
    {
        this.trustStore = Optional.ofNullable(trustStore);
        return this;
    }

    public Optional<String> getTrustStorePassword()
    {
        return trustStorePassword;
    }

    @Config("hive.metastore.thrift.client.ssl.trust-certificate-password")
    @ConfigSecuritySensitive
    public MetastoreTlsConfig setTrustStorePassword(@Nullable String trustStorePassword)
    {
        this.trustStorePassword = Optional.ofNullable(trustStorePassword);
        return this;
    }

    public boolean isVerifyHostName()
    {
        return verifyHostName;
    }

    @Config("serac.hive-metastore.ssl.verify-host-name")
    public MetastoreTlsConfig setVerifyHostName(boolean verifyHostName)
    {
        this.verifyHostName = verifyHostName;
        return this;
    }
}
