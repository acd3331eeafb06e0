package io.serac.catalog;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.ImmutableMap;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.security.ConnectorIdentity;

import java.util.Map;

/// Storage credentials that a catalog issued for one table, under the names that Trino's file systems look for.
public record VendedCredentials(@JsonProperty("extraCredentials") Map<String, String> extraCredentials)
        implements ConnectorTableCredentials
{
    @JsonCreator
    public VendedCredentials
    {
        extraCredentials = ImmutableMap.copyOf(extraCredentials);
    }

    ConnectorIdentity applyTo(ConnectorIdentity identity)
    {
        return ConnectorIdentity.forUser(identity.getUser())
                .withGroups(identity.getGroups())
                .withPrincipal(identity.getPrincipal())
                .withEnabledSystemRoles(identity.getEnabledSystemRoles())
                .withConnectorRole(identity.getConnectorRole())
                .withExtraCredentials(extraCredentials)
                .build();
    }

    @Override
    public String toString()
    {
        return "VendedCredentials" + extraCredentials.keySet();
    }
}
