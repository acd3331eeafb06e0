package io.serac.catalog;

import io.airlift.log.Logger;
import io.serac.catalog.backend.CommitRejectedException;
import io.serac.catalog.backend.TableEntry;
import io.serac.catalog.backend.TableState;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.metrics.MetricsReporter;
import org.jspecify.annotations.Nullable;

import java.util.Objects;
import java.util.function.Function;

/// Connects Iceberg's updates and transactions to a table's entry in any catalog.
final class CatalogTableOperations
        implements TableOperations
{
    static final MetricsReporter NO_REPORTS = _ -> {};

    private static final Logger log = Logger.get(CatalogTableOperations.class);

    private final SchemaTableName name;
    private final TableEntry entry;
    private final Function<TableState, Storage> storages;

    private volatile TableState state;
    private volatile boolean exists;

    /// @param exists false when `state` is that of a table still to be created
    CatalogTableOperations(SchemaTableName name, TableEntry entry, TableState state, boolean exists, Function<TableState, Storage> storages)
    {
        this.name = name;
        this.entry = entry;
        this.state = state;
        this.exists = exists;
        this.storages = storages;
    }

    SchemaTableName name()
    {
        return name;
    }

    TableState state()
    {
        return state;
    }

    TableEntry entry()
    {
        return entry;
    }

    Storage storage()
    {
        return storages.apply(state);
    }

    @Override
    public @Nullable TableMetadata current()
    {
        return exists ? state.metadata() : null;
    }

    @Override
    public synchronized @Nullable TableMetadata refresh()
    {
        if (!exists) {
            return null;
        }
        TableMetadata known = state.metadata();
        TableState latest = CatalogErrors.call("load table", name, entry::load)
                .orElseThrow(() -> new CommitRejectedException(StandardErrorCode.TABLE_NOT_FOUND, "Table %s was dropped or renamed".formatted(name)));
        if (known.uuid() != null && !known.uuid().equals(latest.metadata().uuid())) {
            throw new CommitRejectedException(StandardErrorCode.TRANSACTION_CONFLICT, "Table %s was dropped, and another was created under its name".formatted(name));
        }
        // Iceberg tells versions apart by identity, so an unchanged version keeps its object
        boolean unchanged = Objects.equals(known.metadataFileLocation(), latest.metadata().metadataFileLocation());
        state = unchanged ? new TableState(known, latest.storage(), latest.credentials()) : latest;
        return state.metadata();
    }

    @Override
    public synchronized void commit(@Nullable TableMetadata base, TableMetadata updated)
    {
        if (base != current()) {
            throw new CommitFailedException("Table %s has changed", name);
        }
        if (base == updated) {
            return;
        }
        try {
            state.checkWritable(name);
            state = entry.commit(base, updated);
            exists = true;
        }
        catch (CommitStateUnknownException e) {
            throw e;
        }
        catch (CommitFailedException e) {
            throw base == null ? new CommitRejectedException(StandardErrorCode.TABLE_ALREADY_EXISTS, "Table already exists: " + name) : e;
        }
        catch (RuntimeException e) {
            throw new CommitRejectedException(CatalogErrors.translate("commit to table", name, e));
        }
        if (base != null && entry.writesMetadataFiles()) {
            deleteOldMetadata(base);
        }
    }

    private void deleteOldMetadata(TableMetadata base)
    {
        try {
            CatalogUtil.deleteRemovedMetadataFiles(io(), base, state.metadata());
        }
        catch (RuntimeException e) {
            log.warn(e, "Committed to %s, but could not delete its old metadata files", name);
        }
    }

    @Override
    public FileIO io()
    {
        return storage().fileIo();
    }

    @Override
    public String metadataFileLocation(String fileName)
    {
        return temp(state.metadata()).metadataFileLocation(fileName);
    }

    @Override
    public LocationProvider locationProvider()
    {
        return temp(state.metadata()).locationProvider();
    }

    @Override
    public TableOperations temp(TableMetadata uncommitted)
    {
        return new Uncommitted(uncommitted, io());
    }

    private record Uncommitted(TableMetadata current, FileIO io)
            implements TableOperations
    {
        @Override
        public TableMetadata refresh()
        {
            return current;
        }

        @Override
        public void commit(TableMetadata base, TableMetadata updated)
        {
            throw new UnsupportedOperationException("Only the transaction commits");
        }

        @Override
        public String metadataFileLocation(String fileName)
        {
            return Locations.child(TableStorage.metadataFolder(current.location(), current.properties()), fileName);
        }

        @Override
        public LocationProvider locationProvider()
        {
            return Storage.locationProvider(current.location(), current.properties());
        }
    }
}
