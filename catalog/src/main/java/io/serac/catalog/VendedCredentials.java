package io.serac.catalog;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.ImmutableMap;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.security.ConnectorIdentity;

import java.util.Map;
import java.util.Optional;

/// Storage credentials that a catalog issued for one table, under the names that Trino's file systems look for.
///
/// @param term absent when the catalog did not say when they expire
public record VendedCredentials(@JsonProperty("extraCredentials") Map<String, String> extraCredentials, @JsonProperty("term") Optional<Term> term)
        implements ConnectorTableCredentials
{
    @JsonCreator
    public VendedCredentials
    {
        extraCredentials = ImmutableMap.copyOf(extraCredentials);
    }

    /// The query that asked, and what for. It holds no secret.
    public record Origin(
            @JsonProperty("queryId") String queryId,
            @JsonProperty("source") String source,
            @JsonProperty("namespace") String namespace,
            @JsonProperty("table") String table,
            @JsonProperty("location") String location)
    {
        @JsonCreator
        public Origin {}
    }

    /// @param endpoint where the catalog said to ask for new credentials
    public record Term(
            @JsonProperty("origin") Origin origin,
            @JsonProperty("endpoint") Optional<String> endpoint,
            @JsonProperty("issuedMillis") long issuedMillis,
            @JsonProperty("expiresMillis") long expiresMillis)
    {
        @JsonCreator
        public Term {}
    }

    /// Asks the catalog again, from any node.
    public interface Issuer
    {
        VendedCredentials renew(ConnectorIdentity identity, Term term);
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
