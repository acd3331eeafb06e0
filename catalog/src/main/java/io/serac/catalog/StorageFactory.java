package io.serac.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.inject.Inject;
import io.serac.catalog.VendedCredentials.Issuer;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.filesystem.local.LocalFileSystemConfig;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.security.ConnectorIdentity;

import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

public final class StorageFactory
{
    private final TrinoFileSystemFactory fileSystems;
    private final boolean localEnabled;
    private final Optional<Issuer> issuer;
    // A query's tasks on one node renew once between them
    private final Cache<Holder, CredentialLease> leases = Caffeine.newBuilder().weakValues().build();

    private record Holder(String user, VendedCredentials first) {}

    @Inject
    public StorageFactory(TrinoFileSystemFactory fileSystems, Optional<LocalFileSystemConfig> local, Optional<Issuer> issuer)
    {
        this.fileSystems = fileSystems;
        this.localEnabled = local.isPresent();
        this.issuer = issuer;
    }

    public Storage create(ConnectorIdentity identity, TableStorage table, Optional<ConnectorTableCredentials> credentials)
    {
        if (credentials.isEmpty()) {
            TrinoFileSystem fileSystem = fileSystems.create(identity);
            return new Storage(() -> fileSystem, Map::of, table, localEnabled);
        }
        Supplier<VendedCredentials> lease = leases.get(
                new Holder(identity.getUser(), (VendedCredentials) credentials.orElseThrow()),
                holder -> new CredentialLease(issuer.orElseThrow(), identity, holder.first(), InstantSource.system()));
        return new Storage(() -> fileSystems.create(lease.get().applyTo(identity)), () -> lease.get().extraCredentials(), table, localEnabled);
    }

    /// Storage for files that are named by where they are now.
    public Storage create(ConnectorSession session, String location)
    {
        return create(session.getIdentity(), TableStorage.at(location), Optional.empty());
    }
}
