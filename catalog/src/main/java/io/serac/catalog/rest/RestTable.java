package io.serac.catalog.rest;

import io.serac.catalog.TableDefinition;
import io.serac.catalog.TableStorage;
import io.serac.catalog.VendedCredentials.Origin;
import io.serac.catalog.backend.TableEntry;
import io.serac.catalog.backend.TableState;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Catalog.TableBuilder;
import org.apache.iceberg.catalog.SessionCatalog.SessionContext;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.ServiceFailureException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.jspecify.annotations.Nullable;

import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

import static java.util.Objects.requireNonNull;

/// Sends changes, not files: the server checks them against the current version and writes the metadata.
final class RestTable
        implements TableEntry
{
    private final RESTSessionCatalog client;
    private final SessionContext context;
    private final TableIdentifier identifier;
    private final Optional<Function<String, Origin>> vending;
    private final Supplier<Optional<String>> defaultLocation;

    private @Nullable TableOperations operations;
    // The operations of a staged creation or replacement hold part of its changes, so a refresh must not displace them
    private boolean staged;

    /// @param vending when credentials are wanted, says who wants them for a location
    RestTable(RESTSessionCatalog client, SessionContext context, TableIdentifier identifier, Optional<Function<String, Origin>> vending, Supplier<Optional<String>> defaultLocation)
    {
        this.client = client;
        this.context = context;
        this.identifier = identifier;
        this.vending = vending;
        this.defaultLocation = defaultLocation;
    }

    /// A full load, where a refresh would do for the metadata, because it also renews the credentials.
    @Override
    public Optional<TableState> load()
    {
        // For a missing table called "files" or "history", the client goes on to look for a metadata table, and may find one or fail
        try {
            if (!(client.loadTable(context, identifier) instanceof BaseTable table)) {
                return Optional.empty();
            }
            TableOperations loaded = table.operations();
            if (!staged) {
                operations = loaded;
            }
            return Optional.of(state(loaded, loaded.current()));
        }
        catch (NoSuchTableException | NoSuchNamespaceException _) {
            return Optional.empty();
        }
        catch (RuntimeException e) {
            if (MetadataTableType.from(identifier.name()) != null && !client.tableExists(context, identifier)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    @Override
    public TableState stage(TableDefinition definition)
    {
        return adopt(builder(definition).withLocation(definition.location().or(defaultLocation).orElse(null)).createTransaction());
    }

    @Override
    public TableMetadata stageReplacement(TableMetadata current, TableDefinition definition)
    {
        return adopt(builder(definition).replaceTransaction()).metadata();
    }

    @Override
    public TableState commit(@Nullable TableMetadata base, TableMetadata updated)
    {
        TableOperations target = requireNonNull(operations, "table is neither loaded nor staged");
        try {
            target.commit(base, updated);
        }
        catch (AlreadyExistsException e) {
            throw new CommitFailedException(e, "%s", e.getMessage());
        }
        catch (CommitStateUnknownException | IllegalArgumentException | UnsupportedOperationException e) {
            throw e;
        }
        catch (RuntimeException e) {
            // Only a refusal is certain. A broken connection or a server's error says nothing of the commit
            boolean refused = e instanceof CleanableFailure && !(e instanceof ServiceFailureException || e instanceof ServiceUnavailableException);
            throw refused ? e : new CommitStateUnknownException(e);
        }
        staged = false;
        return state(target, target.current());
    }

    @Override
    public boolean writesMetadataFiles()
    {
        return false;
    }

    private TableBuilder builder(TableDefinition definition)
    {
        return client.buildTable(context, identifier, definition.schema())
                .withPartitionSpec(definition.spec())
                .withSortOrder(definition.sortOrder())
                .withProperties(definition.properties());
    }

    private TableState adopt(Transaction transaction)
    {
        BaseTransaction started = (BaseTransaction) transaction;
        operations = started.underlyingOps();
        staged = true;
        return state(started.underlyingOps(), started.currentMetadata());
    }

    private TableState state(TableOperations source, TableMetadata metadata)
    {
        TableStorage storage = TableStorage.of(metadata);
        return new TableState(metadata, storage, vending.flatMap(origin -> ((VendedSettings) source.io()).forTable(origin.apply(storage.location()))));
    }
}
