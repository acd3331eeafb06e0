package io.serac.catalog.hive;

import io.airlift.configuration.Config;
import io.airlift.configuration.validation.FileExists;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.Pattern;
import org.jspecify.annotations.Nullable;

import java.util.Optional;

public class KerberosConfig
{
    private String servicePrincipal = "";
    private String clientPrincipal = "";
    private Optional<String> keytab = Optional.empty();
    private Optional<String> credentialCache = Optional.empty();

    @Pattern(regexp = "[^/@]+/[^/@]+@[^/@]+", message = "must be service/host@REALM")
    public String getServicePrincipal()
    {
        return servicePrincipal;
    }

    @Config("hive.metastore.service.principal")
    public KerberosConfig setServicePrincipal(String servicePrincipal)
    {
        this.servicePrincipal = servicePrincipal;
        return this;
    }

    @NotEmpty
    public String getClientPrincipal()
    {
        return clientPrincipal;
    }

    @Config("hive.metastore.client.principal")
    public KerberosConfig setClientPrincipal(String clientPrincipal)
    {
        this.clientPrincipal = clientPrincipal;
        return this;
    }

    public Optional<@FileExists String> getKeytab()
    {
        return keytab;
    }

    @Config("hive.metastore.client.keytab")
    public KerberosConfig setKeytab(@Nullable String keytab)
    {
        this.keytab = Optional.ofNullable(keytab);
        return this;
    }

    public Optional<@FileExists String> getCredentialCache()
    {
        return credentialCache;
    }

    @Config("hive.metastore.client.credential-cache.location")
    public KerberosConfig setCredentialCache(@Nullable String credentialCache)
    {
        this.credentialCache = Optional.ofNullable(credentialCache);
        return this;
    }

    @AssertTrue(message = "Kerberos needs one of hive.metastore.client.keytab and hive.metastore.client.credential-cache.location")
    public boolean isOneCredentialGiven()
    {
        return keytab.isPresent() != credentialCache.isPresent();
    }
}
