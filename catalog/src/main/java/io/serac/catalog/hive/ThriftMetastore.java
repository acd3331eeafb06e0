package io.serac.catalog.hive;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import com.google.inject.Inject;
import io.serac.catalog.CatalogErrors;
import io.serac.catalog.HiveTable;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.backend.CommitRejectedException;
import io.serac.catalog.backend.ObjectKind;
import io.serac.catalog.backend.ObjectName;
import io.serac.catalog.backend.StoredMetadata;
import io.trino.hive.thrift.metastore.AlreadyExistsException;
import io.trino.hive.thrift.metastore.Database;
import io.trino.hive.thrift.metastore.EnvironmentContext;
import io.trino.hive.thrift.metastore.GetTableRequest;
import io.trino.hive.thrift.metastore.GetTablesRequest;
import io.trino.hive.thrift.metastore.InvalidObjectException;
import io.trino.hive.thrift.metastore.MetaException;
import io.trino.hive.thrift.metastore.NoSuchObjectException;
import io.trino.hive.thrift.metastore.Partition;
import io.trino.hive.thrift.metastore.PrincipalType;
import io.trino.hive.thrift.metastore.Table;
import io.trino.hive.thrift.metastore.ThriftHiveMetastore.Client;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.security.TrinoPrincipal;
import org.apache.iceberg.TableProperties;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Gatherers;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.trino.spi.security.PrincipalType.ROLE;
import static io.trino.spi.security.PrincipalType.USER;

public final class ThriftMetastore
        extends HiveStyleMetastore
{
    private static final int BATCH_SIZE = 100;
    private static final int CONCURRENT_BATCHES = 4;

    private final ThriftClients clients;
    private final boolean lockingEnabled;
    private final @Nullable String catalog;

    @Inject
    ThriftMetastore(ThriftClients clients, HiveCatalogConfig config)
    {
        this.clients = clients;
        this.lockingEnabled = config.isLockingEnabled();
        this.catalog = config.getCatalogName().orElse(null);
    }

    @Override
    public Optional<String> defaultNamespaceLocation(String namespace)
    {
        // The metastore gives every database a location
        return Optional.empty();
    }

    @Override
    public List<String> listNamespaces(ConnectorSession session)
    {
        return clients.read(session, "list", "schemas", client -> catalog == null ? client.getAllDatabases() : client.getDatabases(qualify("")));
    }

    @Override
    public Optional<Map<String, String>> namespaceProperties(ConnectorSession session, String namespace)
    {
        return clients.read(session, "load schema", namespace, client -> {
            try {
                return Optional.of(client.getDatabase(qualify(namespace)))
                        .filter(database -> database.getName().equalsIgnoreCase(namespace))
                        .map(database -> Strings.isNullOrEmpty(database.getLocationUri()) ? Map.of() : Map.of(SeracCatalog.LOCATION, database.getLocationUri()));
            }
            catch (NoSuchObjectException _) {
                return Optional.empty();
            }
        });
    }

    @Override
    public void createNamespace(ConnectorSession session, String namespace, Map<String, String> properties)
    {
        Database database = new Database(namespace, null, properties.get(SeracCatalog.LOCATION), Map.of());
        database.setOwnerName(session.getUser());
        database.setOwnerType(PrincipalType.USER);
        clients.run(session, "create schema", namespace, client -> client.createDatabase(database.setCatalogName(catalog)));
    }

    @Override
    public Optional<TrinoPrincipal> namespaceOwner(ConnectorSession session, String namespace)
    {
        Database database = clients.read(session, "load schema", namespace, client -> client.getDatabase(qualify(namespace)));
        return Optional.ofNullable(database.getOwnerName())
                .map(name -> new TrinoPrincipal(database.getOwnerType() == PrincipalType.ROLE ? ROLE : USER, name));
    }

    @Override
    public void setNamespaceOwner(ConnectorSession session, String namespace, TrinoPrincipal owner)
    {
        clients.run(session, "change the owner of schema", namespace, client -> client.alterDatabase(
                qualify(namespace),
                client.getDatabase(qualify(namespace)).setOwnerName(owner.getName()).setOwnerType(PrincipalType.valueOf(owner.getType().name()))));
    }

    @Override
    protected void removeNamespace(ConnectorSession session, String namespace)
    {
        clients.run(session, "drop schema", namespace, client -> client.dropDatabase(qualify(namespace), false, false));
    }

    @Override
    protected boolean swapTable(ConnectorSession session, ObjectName name, Optional<String> expected, StoredMetadata.OfTable version)
    {
        if (expected.isEmpty()) {
            return clients.call(session, "create table", name, client -> create(client, ThriftTables.empty(name, session.getUser()), version));
        }
        boolean locking = version.metadata().propertyAsBoolean(TableProperties.HIVE_LOCK_ENABLED, lockingEnabled);
        return swapRecord(session, name, expected.orElseThrow(), table -> ThriftTables.update(table, version), locking);
    }

    @Override
    protected boolean swapView(ConnectorSession session, ObjectName name, String expected, UnaryOperator<HiveEntry> change)
    {
        return swapRecord(session, name, expected, table -> ThriftTables.setView(table, change.apply(ThriftTables.entry(table))), lockingEnabled);
    }

    private boolean swapRecord(ConnectorSession session, ObjectName name, String expected, Consumer<Table> change, boolean locking)
    {
        Runnable unlock = CommitRejectedException.beforeCommit(name, () -> locking ? clients.lock(session, name) : () -> {});
        try {
            return clients.call(session, "commit to table", name, client -> alter(client, name, expected, change, locking));
        }
        finally {
            unlock.run();
        }
    }

    private boolean create(Client client, Table table, StoredMetadata.OfTable next)
            throws TException
    {
        ThriftTables.update(table, next);
        try {
            client.createTable(table.setCatName(catalog));
            return true;
        }
        catch (AlreadyExistsException _) {
            return false;
        }
        catch (InvalidObjectException | NoSuchObjectException e) {
            throw new CommitRejectedException(CatalogErrors.translate("create table", table.getTableName(), e));
        }
    }

    private boolean alter(Client client, ObjectName name, String expected, Consumer<Table> change, boolean locked)
            throws TException
    {
        Optional<Table> current = table(client, name).filter(table -> ThriftTables.entry(table).metadataLocation().equals(expected));
        if (current.isEmpty()) {
            return false;
        }
        Table table = current.orElseThrow();
        change.accept(table);
        try {
            // The metastore compares columns by position, and would take a dropped or moved one for a change of type
            client.setMetaConf("hive.metastore.disallow.incompatible.col.type.changes", "false");
            alter(client, name, table, condition(expected, locked));
            return true;
        }
        catch (MetaException e) {
            if (Strings.nullToEmpty(e.getMessage()).contains("The table has been modified")) {
                return false;
            }
            throw e;
        }
    }

    private void alter(Client client, ObjectName name, Table table, Map<String, String> condition)
            throws TException
    {
        Map<String, String> context = new HashMap<>(condition);
        // Otherwise the metastore lists the table's files
        context.put("DO_NOT_UPDATE_STATS", "true");
        client.alterTableWithEnvironmentContext(qualify(name.namespace()), name.name(), table.setCatName(catalog), new EnvironmentContext(context));
    }

    @Override
    protected Optional<HiveEntry> entry(ConnectorSession session, ObjectName name)
    {
        return clients.read(session, "load", name, client -> table(client, name)).map(ThriftTables::entry);
    }

    @Override
    protected Map<String, HiveEntry> entries(ConnectorSession session, String namespace)
    {
        List<String> names = clients.read(session, "list schema", namespace, client -> client.getAllTables(qualify(namespace)));
        return Lists.partition(names, BATCH_SIZE).stream()
                .map(batch -> new GetTablesRequest(namespace).setCatName(catalog).setTblNames(batch))
                .gather(Gatherers.mapConcurrent(CONCURRENT_BATCHES, request -> clients.read(session, "list schema", namespace, client -> client.getTableObjectsByNameReq(request))))
                .flatMap(result -> result.getTables().stream())
                .collect(toImmutableMap(Table::getTableName, ThriftTables::entry));
    }

    @Override
    protected void putView(ConnectorSession session, ObjectName name, HiveEntry view, boolean replace)
    {
        Table table = ThriftTables.view(name, view);
        clients.run(session, "store view", name, replace ? client -> alter(client, name, table, Map.of()) : client -> client.createTable(table.setCatName(catalog)));
    }

    @Override
    protected void remove(ConnectorSession session, ObjectName name)
    {
        clients.run(session, "drop", name, client -> client.dropTable(qualify(name.namespace()), name.name(), false));
    }

    /// A rename rewrites the whole record, so it must not cross a commit.
    @Override
    protected void move(ConnectorSession session, ObjectName name, ObjectName newName)
    {
        Runnable unlock = lockingEnabled ? clients.lock(session, name) : () -> {};
        try {
            clients.run(session, "rename", name, client -> {
                Table table = table(client, name).orElseThrow(() -> missing(name));
                HiveEntry entry = ThriftTables.entry(table);
                ThriftTables.setName(table, newName);
                if (entry.is(ObjectKind.TABLE)) {
                    ThriftTables.makeExternal(table);
                }
                alter(client, name, table, condition(entry.metadataLocation(), lockingEnabled));
            });
        }
        finally {
            unlock.run();
        }
    }

    @Override
    protected HiveTable hiveTable(ConnectorSession session, ObjectName name)
    {
        return clients.read(session, "load table", name, client -> {
            Table table = table(client, name).orElseThrow(() -> missing(name));
            List<Partition> partitions = new ArrayList<>();
            if (!table.getPartitionKeys().isEmpty()) {
                for (List<String> batch : Lists.partition(client.getPartitionNames(qualify(name.namespace()), name.name(), (short) -1), BATCH_SIZE)) {
                    partitions.addAll(client.getPartitionsByNames(qualify(name.namespace()), name.name(), batch));
                }
            }
            return ThriftTables.hiveTable(table, partitions);
        });
    }

    /// In place of a lock, newer metastores can make a change only if a parameter still has a value.
    /// The check fails on databases that cannot compare CLOBs, so it is not added to a lock.
    private static Map<String, String> condition(String metadataLocation, boolean locked)
    {
        return locked || metadataLocation.equals(HiveEntry.NO_METADATA) ? Map.of() : Map.of("expected_parameter_key", HiveEntry.METADATA_LOCATION, "expected_parameter_value", metadataLocation);
    }

    private Optional<Table> table(Client client, ObjectName name)
            throws TException
    {
        try {
            // The metastore trims and reinterprets names, which would let one table answer to several
            return Optional.of(client.getTableReq(new GetTableRequest(name.namespace(), name.name()).setCatName(catalog)).getTable())
                    .filter(table -> table.getDbName().equalsIgnoreCase(name.namespace()) && table.getTableName().equalsIgnoreCase(name.name()));
        }
        catch (NoSuchObjectException _) {
            return Optional.empty();
        }
    }

    /// Calls that are older than the metastore's catalogs take the catalog as part of the database's name.
    private String qualify(String namespace)
    {
        return catalog == null ? namespace : "@%s#%s".formatted(catalog, namespace);
    }
}
