package io.serac.catalog;

import io.serac.catalog.backend.TableState;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;

import java.util.Optional;

import static java.util.Objects.requireNonNullElse;

/// A table as one user found it at one moment.
public final class CatalogTable
{
    private final CatalogTableOperations operations;
    private final TableState state;
    private final Storage storage;
    private final Table table;

    CatalogTable(CatalogTableOperations operations, TableState state)
    {
        this.operations = operations;
        this.state = state;
        this.storage = operations.storage();
        this.table = new BaseTable(operations, operations.name().toString(), CatalogTableOperations.NO_REPORTS);
    }

    /// The table that a transaction from [SeracCatalog] is about to create or replace.
    /// Changes to it go through the transaction, not through [#table].
    public static CatalogTable stagedBy(Transaction transaction)
    {
        BaseTransaction staged = (BaseTransaction) transaction;
        CatalogTableOperations operations = (CatalogTableOperations) staged.underlyingOps();
        return new CatalogTable(operations, new TableState(staged.currentMetadata(), operations.state().storage(), operations.state().credentials()));
    }

    public SchemaTableName name()
    {
        return operations.name();
    }

    /// The metadata as loaded, whatever [#table] has committed since.
    ///
    /// It is shared between users and threads. A snapshot keeps the manifest list that it reads for
    /// `allManifests` and its kin, and the cache does not count that memory, so scans should read the list themselves.
    public TableMetadata metadata()
    {
        return state.metadata();
    }

    /// Starts at [#metadata], and can refresh and commit. A commit that throws anything
    /// but `CommitStateUnknownException` did not happen.
    public Table table()
    {
        return table;
    }

    public Storage storage()
    {
        return storage;
    }

    public TableStorage storageHandle()
    {
        return state.storage();
    }

    public Optional<ConnectorTableCredentials> credentials()
    {
        return state.credentials();
    }

    public void checkWritable()
    {
        state.checkWritable(name());
    }

    /// A prefix for cache keys. It outlasts commits, and differs for a copy and for a new table in the same place.
    public String identity()
    {
        // Only the oldest tables have no UUID
        return requireNonNullElse(metadata().uuid(), metadata().lastUpdatedMillis()) + "@" + state.storage().location();
    }
}
