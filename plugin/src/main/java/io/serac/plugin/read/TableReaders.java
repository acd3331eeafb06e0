package io.serac.plugin.read;

import com.google.inject.Inject;
import io.serac.catalog.Storage;
import io.serac.catalog.StorageFactory;
import io.serac.common.filter.Filter;
import io.serac.planner.ScanPlanner;
import io.serac.planner.schema.Column;
import io.serac.plugin.table.TableVersion;
import io.trino.spi.BlocksHashFactory;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.type.TypeManager;

import java.util.Optional;
import java.util.concurrent.ExecutorService;

/// Makes a [TableReader] for a scan.
public record TableReaders(StorageFactory storages, ScanPlanner planner, ReadCaches caches, TypeManager typeManager, BlocksHashFactory hashes, ExecutorService executor)
{
    @Inject
    public TableReaders {}

    /// @param filter the scan's; each file's residual says which of its conjuncts are applied
    public TableReader create(ConnectorSession session, TableVersion version, Filter<Column> filter, Optional<ConnectorTableCredentials> credentials)
    {
        Storage storage = storages.create(session.getIdentity(), version.storage(), credentials);
        return new TableReader(new FileReader(session, storage, version, this), planner.scan(version.files(), storage.fileIo(), filter), this);
    }
}
