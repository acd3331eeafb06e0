package io.serac.catalog;

import io.airlift.log.Logger;
import io.serac.catalog.VendedCredentials.Issuer;
import io.serac.catalog.VendedCredentials.Term;
import io.trino.spi.TrinoException;
import io.trino.spi.security.ConnectorIdentity;

import java.time.InstantSource;
import java.util.function.Supplier;

import static io.serac.common.SeracErrorCode.ICEBERG_CATALOG_ERROR;

/// Keeps one query's credentials for one table fresh. An open file keeps those with which it was opened,
/// so they are renewed early: halfway through their life, and after a failure halfway through what is left.
final class CredentialLease
        implements Supplier<VendedCredentials>
{
    private static final Logger log = Logger.get(CredentialLease.class);
    private static final long MIN_PAUSE_MILLIS = 1000;

    private final Issuer issuer;
    private final ConnectorIdentity identity;
    private final InstantSource clock;
    private VendedCredentials current;
    private long dueMillis;

    CredentialLease(Issuer issuer, ConnectorIdentity identity, VendedCredentials first, InstantSource clock)
    {
        this.issuer = issuer;
        this.identity = identity;
        this.clock = clock;
        this.current = first;
        this.dueMillis = first.term().map(term -> halfway(term.issuedMillis())).orElse(Long.MAX_VALUE);
    }

    @Override
    public synchronized VendedCredentials get()
    {
        if (clock.millis() >= dueMillis) {
            renew(current.term().orElseThrow());
            dueMillis = Math.max(halfway(clock.millis()), clock.millis() + MIN_PAUSE_MILLIS);
        }
        return current;
    }

    private void renew(Term term)
    {
        try {
            current = issuer.renew(identity, term);
        }
        catch (RuntimeException e) {
            String message = "Cannot renew the storage credentials of table %s.%s: %s".formatted(term.origin().namespace(), term.origin().table(), CatalogErrors.describe(e));
            if (clock.millis() >= term.expiresMillis()) {
                throw new TrinoException(ICEBERG_CATALOG_ERROR, message, e);
            }
            log.warn("%s", message);
        }
    }

    private long halfway(long fromMillis)
    {
        return current.term().map(term -> fromMillis / 2 + term.expiresMillis() / 2).orElse(Long.MAX_VALUE);
    }
}
