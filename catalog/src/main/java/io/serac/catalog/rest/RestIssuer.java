package io.serac.catalog.rest;

import com.google.inject.Inject;
import io.serac.catalog.VendedCredentials;
import io.serac.catalog.VendedCredentials.Origin;
import io.serac.catalog.VendedCredentials.Term;
import io.serac.catalog.backend.ObjectName;
import io.trino.spi.TrinoException;
import io.trino.spi.security.ConnectorIdentity;
import org.apache.iceberg.catalog.SessionCatalog.SessionContext;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.rest.responses.LoadCredentialsResponse;

import java.util.Map;

import static io.serac.common.SeracErrorCode.ICEBERG_CATALOG_ERROR;

/// Renews at the endpoint that the server named. A server that names none vends again with each load of the table.
record RestIssuer(RestConnection rest)
        implements VendedCredentials.Issuer
{
    @Inject
    RestIssuer {}

    @Override
    public VendedCredentials renew(ConnectorIdentity identity, Term term)
    {
        Origin origin = term.origin();
        SessionContext context = rest.context(identity, origin.queryId(), origin.source());
        VendedSettings settings = term.endpoint()
                .map(endpoint -> fetch(context, endpoint))
                .orElseGet(() -> (VendedSettings) rest.client().loadTable(context, rest.identifier(new ObjectName(origin.namespace(), origin.table()))).io());
        return settings.forTable(origin).orElseThrow(() -> new TrinoException(ICEBERG_CATALOG_ERROR, "The catalog sent none for " + origin.location()));
    }

    private VendedSettings fetch(SessionContext context, String endpoint)
    {
        // The answer need not repeat the endpoint
        VendedSettings settings = new VendedSettings(Map.of(VendedSettings.ENDPOINTS.getFirst(), endpoint));
        settings.setCredentials(rest.get(context, endpoint, LoadCredentialsResponse.class).credentials().stream()
                .map(credential -> StorageCredential.create(credential.prefix(), credential.config()))
                .toList());
        return settings;
    }
}
