package io.serac.catalog.glue;

import com.google.common.base.Strings;
import com.google.inject.Inject;
import io.serac.catalog.CatalogErrors;
import io.serac.catalog.HiveTable;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.backend.CommitRejectedException;
import io.serac.catalog.backend.DefaultLocations;
import io.serac.catalog.backend.ObjectName;
import io.serac.catalog.backend.StoredMetadata;
import io.serac.catalog.hive.HiveEntry;
import io.serac.catalog.hive.HiveStyleMetastore;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import jakarta.annotation.PreDestroy;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.model.AlreadyExistsException;
import software.amazon.awssdk.services.glue.model.ConcurrentModificationException;
import software.amazon.awssdk.services.glue.model.Database;
import software.amazon.awssdk.services.glue.model.EntityNotFoundException;
import software.amazon.awssdk.services.glue.model.GlueException;
import software.amazon.awssdk.services.glue.model.Partition;
import software.amazon.awssdk.services.glue.model.Table;
import software.amazon.awssdk.services.glue.model.TableInput;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.serac.common.SeracErrorCode.ICEBERG_CATALOG_ERROR;

/// A commit names the version of the record that it read, and Glue refuses it if another has come since.
public final class GlueMetastore
        extends HiveStyleMetastore
{
    private static final Set<String> BAD_CREDENTIALS = Set.of("UnrecognizedClientException", "InvalidSignatureException", "ExpiredTokenException");

    private final GlueCatalogConfig config;
    private final @Nullable String catalogId;
    private @Nullable GlueClient client;

    @Inject
    public GlueMetastore(GlueCatalogConfig config)
    {
        this.config = config;
        this.catalogId = config.getCatalogId().orElse(null);
    }

    @PreDestroy
    public synchronized void close()
    {
        if (client != null) {
            client.close();
        }
    }

    @Override
    public Optional<String> defaultNamespaceLocation(String namespace)
    {
        return config.getDefaultWarehouseDir().map(warehouse -> DefaultLocations.folder(warehouse, namespace) + ".db");
    }

    @Override
    public List<String> listNamespaces(ConnectorSession session)
    {
        return call(glue -> glue.getDatabasesPaginator(request -> request.catalogId(catalogId)).stream()
                .flatMap(page -> page.databaseList().stream())
                .map(Database::name)
                .toList());
    }

    @Override
    public Optional<Map<String, String>> namespaceProperties(ConnectorSession session, String namespace)
    {
        return ifExists(glue -> glue.getDatabase(request -> request.catalogId(catalogId).name(namespace)).database())
                .map(database -> Strings.isNullOrEmpty(database.locationUri()) ? Map.of() : Map.of(SeracCatalog.LOCATION, database.locationUri()));
    }

    @Override
    public void createNamespace(ConnectorSession session, String namespace, Map<String, String> properties)
    {
        call(glue -> glue.createDatabase(request -> request.catalogId(catalogId)
                .databaseInput(database -> database.name(ObjectName.lowerCase(namespace)).locationUri(properties.get(SeracCatalog.LOCATION)))));
    }

    @Override
    protected void removeNamespace(ConnectorSession session, String namespace)
    {
        call(glue -> glue.deleteDatabase(request -> request.catalogId(catalogId).name(namespace)));
    }

    @Override
    protected boolean swapTable(ConnectorSession session, ObjectName name, Optional<String> expected, StoredMetadata.OfTable version)
    {
        return swapRecord(session, name, expected, table -> GlueTables.after(table, version));
    }

    @Override
    protected boolean swapView(ConnectorSession session, ObjectName name, String expected, UnaryOperator<HiveEntry> change)
    {
        return swapRecord(session, name, Optional.of(expected), table -> GlueTables.view(name, change.apply(GlueTables.entry(table))));
    }

    private boolean swapRecord(ConnectorSession session, ObjectName name, Optional<String> expected, Function<Table, TableInput> change)
    {
        try {
            if (expected.isEmpty()) {
                create(name, change.apply(Table.builder().name(ObjectName.lowerCase(name.name())).owner(session.getUser()).build()));
                return true;
            }
            Optional<Table> current = CommitRejectedException.beforeCommit(name, () -> table(name))
                    .filter(table -> GlueTables.entry(table).metadataLocation().equals(expected.orElseThrow()));
            current.ifPresent(table -> update(name, change.apply(table), table.versionId()));
            return current.isPresent();
        }
        catch (AlreadyExistsException | ConcurrentModificationException _) {
            return false;
        }
        catch (GlueException e) {
            // After a retry, a refusal says nothing of the attempts before it
            boolean refused = e.statusCode() / 100 == 4 && Objects.equals(e.numAttempts(), 1) && !e.awsErrorDetails().errorCode().equals("OperationTimeoutException");
            throw refused ? new CommitRejectedException(CatalogErrors.translate("commit to table", name, e)) : e;
        }
    }

    @Override
    protected Optional<HiveEntry> entry(ConnectorSession session, ObjectName name)
    {
        return table(name).map(GlueTables::entry);
    }

    @Override
    protected Map<String, HiveEntry> entries(ConnectorSession session, String namespace)
    {
        Optional<Map<String, HiveEntry>> entries = ifExists(glue -> glue.getTablesPaginator(request -> request.catalogId(catalogId).databaseName(namespace)).stream()
                .flatMap(page -> page.tableList().stream())
                .collect(toImmutableMap(Table::name, GlueTables::entry, (_, later) -> later)));
        return entries.orElse(Map.of());
    }

    @Override
    protected void putView(ConnectorSession session, ObjectName name, HiveEntry view, boolean replace)
    {
        if (replace) {
            update(name, GlueTables.view(name, view), null);
        }
        else {
            create(name, GlueTables.view(name, view));
        }
    }

    @Override
    protected void remove(ConnectorSession session, ObjectName name)
    {
        call(glue -> glue.deleteTable(request -> request.catalogId(catalogId).databaseName(name.namespace()).name(name.name())));
    }

    /// Glue cannot rename, so this copies the record and deletes the old one, unless it changed meanwhile.
    @Override
    protected void move(ConnectorSession session, ObjectName name, ObjectName newName)
    {
        Table table = table(name).orElseThrow(() -> missing(name));
        create(newName, GlueTables.copy(table).name(newName.name()).build());
        if (!table(name).map(Table::versionId).equals(Optional.ofNullable(table.versionId()))) {
            remove(session, newName);
            throw new TrinoException(StandardErrorCode.TRANSACTION_CONFLICT, "Cannot rename %s: it changed meanwhile; retry".formatted(name));
        }
        remove(session, name);
    }

    @Override
    protected HiveTable hiveTable(ConnectorSession session, ObjectName name)
    {
        Table table = table(name).orElseThrow(() -> missing(name));
        List<Partition> partitions = call(glue -> glue.getPartitionsPaginator(request -> request.catalogId(catalogId).databaseName(name.namespace()).tableName(name.name())).stream()
                .flatMap(page -> page.partitions().stream())
                .toList());
        return GlueTables.hiveTable(table, partitions);
    }

    private Optional<Table> table(ObjectName name)
    {
        return ifExists(glue -> glue.getTable(request -> request.catalogId(catalogId).databaseName(name.namespace()).name(name.name())).table());
    }

    private void create(ObjectName name, TableInput table)
    {
        call(glue -> glue.createTable(request -> request.catalogId(catalogId).databaseName(ObjectName.lowerCase(name.namespace())).tableInput(table)));
    }

    private void update(ObjectName name, TableInput table, @Nullable String expectedVersion)
    {
        call(glue -> glue.updateTable(request -> request.catalogId(catalogId).databaseName(name.namespace()).tableInput(table).versionId(expectedVersion).skipArchive(config.isSkipArchive())));
    }

    private <T> Optional<T> ifExists(Function<GlueClient, T> request)
    {
        try {
            return Optional.of(call(request));
        }
        catch (EntityNotFoundException _) {
            return Optional.empty();
        }
    }

    private <T> T call(Function<GlueClient, T> request)
    {
        try {
            return request.apply(client());
        }
        catch (SdkClientException e) {
            throw new TrinoException(ICEBERG_CATALOG_ERROR, "Cannot reach Glue (check hive.metastore.glue.region, endpoint-url and the credentials): " + CatalogErrors.describe(e), e);
        }
        catch (GlueException e) {
            if (BAD_CREDENTIALS.contains(Strings.nullToEmpty(e.awsErrorDetails().errorCode()))) {
                // The answer to a bad signature quotes the request, with its session token
                throw new TrinoException(ICEBERG_CATALOG_ERROR, "Glue refused the credentials (check hive.metastore.glue.aws-access-key, aws-secret-key and iam-role): " + e.awsErrorDetails().errorCode());
            }
            throw e;
        }
    }

    private synchronized GlueClient client()
    {
        if (client == null) {
            client = GlueClients.create(config);
        }
        return client;
    }
}
