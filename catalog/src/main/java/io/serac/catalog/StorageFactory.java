package io.serac.catalog;

import com.google.inject.Inject;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.filesystem.local.LocalFileSystemConfig;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.security.ConnectorIdentity;

import java.util.Optional;

public final class StorageFactory
{
    private final TrinoFileSystemFactory fileSystems;
    private final boolean localEnabled;

    @Inject
    public StorageFactory(TrinoFileSystemFactory fileSystems, Optional<LocalFileSystemConfig> local)
    {
        this.fileSystems = fileSystems;
        this.localEnabled = local.isPresent();
    }

    public Storage create(ConnectorIdentity identity, TableStorage table, Optional<ConnectorTableCredentials> credentials)
    {
        ConnectorIdentity effective = credentials.map(vended -> ((VendedCredentials) vended).applyTo(identity)).orElse(identity);
        return new Storage(fileSystems.create(effective), table, localEnabled);
    }

    /// Storage for files that are named by where they are now.
    public Storage create(ConnectorSession session, String location)
    {
        return create(session.getIdentity(), TableStorage.at(location), Optional.empty());
    }
}
