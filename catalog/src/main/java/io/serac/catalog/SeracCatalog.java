package io.serac.catalog;

import com.google.inject.Inject;
import io.serac.catalog.backend.CatalogBackend;
import io.serac.catalog.backend.Directory;
import io.serac.catalog.backend.Listed;
import io.serac.catalog.backend.MetadataCache;
import io.serac.catalog.backend.ObjectKind;
import io.serac.catalog.backend.ObjectName;
import io.serac.catalog.backend.TableEntry;
import io.serac.catalog.backend.TableState;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaNotFoundException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.ViewNotFoundException;
import io.trino.spi.security.TrinoPrincipal;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.Transactions;
import org.apache.iceberg.view.ViewMetadata;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

import static io.serac.catalog.CatalogErrors.call;
import static io.serac.catalog.CatalogErrors.run;
import static io.serac.catalog.CatalogTableOperations.NO_REPORTS;
import static io.serac.catalog.backend.ObjectKind.TABLE;
import static io.serac.catalog.backend.ObjectKind.VIEW;
import static java.util.Objects.requireNonNull;

/// Schemas, tables and views under Trino's lower-case names, for every catalog type. Each failure is a coded `TrinoException`.
public final class SeracCatalog
{
    /// The schema property that says where new tables go.
    public static final String LOCATION = "location";

    private static final int VIEWS_AT_ONCE = 8;

    private final CatalogBackend backend;
    private final Directory directory;
    private final NameResolver names;
    private final StorageFactory storages;
    private final MetadataCache cache;
    private final StorageRights rights;

    @Inject
    public SeracCatalog(CatalogBackend backend, StorageFactory storages, MetadataCache cache, StorageRights rights)
    {
        this.backend = backend;
        this.directory = backend.directory();
        this.names = new NameResolver(directory);
        this.storages = storages;
        this.cache = cache;
        this.rights = rights;
    }

    public List<String> listNamespaces(ConnectorSession session)
    {
        return call("list", "schemas", () -> directory.listNamespaces(session).stream().map(ObjectName::lowerCase).distinct().toList());
    }

    public boolean namespaceExists(ConnectorSession session, String schema)
    {
        return call("find schema", schema, () -> names.findNamespace(session, schema).isPresent());
    }

    public Map<String, String> namespaceProperties(ConnectorSession session, String schema)
    {
        return call("load schema", schema, () -> directory.namespaceProperties(session, names.namespace(session, schema))
                .orElseThrow(() -> new SchemaNotFoundException(schema)));
    }

    public void createNamespace(ConnectorSession session, String schema, Optional<String> location)
    {
        run("create schema", schema, () -> {
            checkNamespaceUnused(session, schema);
            location.ifPresent(value -> Locations.checkAbsolute(StandardErrorCode.INVALID_SCHEMA_PROPERTY, value));
            directory.createNamespace(session, schema, location.map(value -> Map.of(LOCATION, value)).orElse(Map.of()));
        });
    }

    public Optional<TrinoPrincipal> namespaceOwner(ConnectorSession session, String schema)
    {
        return call("load schema", schema, () -> directory.namespaceOwner(session, names.namespace(session, schema)));
    }

    public void setNamespaceOwner(ConnectorSession session, String schema, TrinoPrincipal owner)
    {
        run("change the owner of schema", schema, () -> directory.setNamespaceOwner(session, names.namespace(session, schema), owner));
    }

    /// Drops an empty schema. No file is deleted.
    public void dropNamespace(ConnectorSession session, String schema)
    {
        run("drop schema", schema, () -> {
            String namespace = names.namespace(session, schema);
            if (!directory.list(session, namespace, TABLE).isEmpty() || !directory.list(session, namespace, VIEW).isEmpty()) {
                throw new TrinoException(StandardErrorCode.SCHEMA_NOT_EMPTY, "Cannot drop non-empty schema '%s'".formatted(schema));
            }
            directory.dropNamespace(session, namespace);
        });
    }

    public void renameNamespace(ConnectorSession session, String schema, String newName)
    {
        run("rename schema", schema, () -> {
            checkNamespaceUnused(session, newName);
            directory.renameNamespace(session, names.namespace(session, schema), newName);
        });
    }

    /// Iceberg tables only, without views. A schema that does not exist has none.
    public List<SchemaTableName> listTables(ConnectorSession session, Optional<String> schema)
    {
        return list(session, schema, TABLE);
    }

    /// The tables of all schemas, with the storage tables that materialized views hide.
    public List<Listed> listTablesWithHidden(ConnectorSession session)
    {
        return list(session, Optional.empty(), namespace -> directory.listAll(session, namespace)).stream()
                .flatMap(listed -> switch (listed.kind()) {
                    case TABLE -> Stream.of(listed);
                    case MATERIALIZED_VIEW -> listed.metadataFile().stream()
                            .map(file -> new Listed(ObjectName.of(Materialization.hiddenStorage(listed.name().toTrino())), TABLE, Optional.of(file)));
                    case VIEW, FOREIGN_TABLE -> Stream.empty();
                })
                .toList();
    }

    /// Tables and views, in as few requests as the catalog allows.
    public Map<SchemaTableName, Listed> listAll(ConnectorSession session, Optional<String> schema)
    {
        Map<SchemaTableName, Listed> all = new LinkedHashMap<>();
        for (Listed listed : list(session, schema, namespace -> markMaterialized(session, directory.listAll(session, namespace)))) {
            // Between names that differ only in case, loading chooses
            all.merge(listed.name().toTrino(), listed, (first, _) -> new Listed(ObjectName.of(first.name().toTrino()), first.kind(), Optional.empty()));
        }
        if (rights.differByUser()) {
            // Without its file's name, a table is loaded for this user and not taken from a cache
            all.replaceAll((_, listed) -> new Listed(listed.name(), listed.kind(), Optional.empty()));
        }
        return all;
    }

    /// A listed table's metadata. The catalog is asked again only if the listing did not name the file.
    public Optional<TableMetadata> loadMetadata(ConnectorSession session, Listed table)
    {
        return table.metadataFile()
                .map(file -> call("load table", table.name(), () -> cache.get(storages.create(session, file), file)))
                .or(() -> loadTable(session, table.name().toTrino()).map(CatalogTable::metadata));
    }

    /// Asks the catalog for the current version on every call.
    public Optional<CatalogTable> loadTable(ConnectorSession session, SchemaTableName name)
    {
        Optional<CatalogTable> table = loadOperations(session, name).map(operations -> new CatalogTable(operations, operations.state()));
        table.ifPresent(rights::checkCanRead);
        return table;
    }

    /// Nothing is visible until the transaction commits. [CatalogTable#stagedBy] gives the table's storage meanwhile.
    public Transaction createTable(ConnectorSession session, SchemaTableName name, TableDefinition definition)
    {
        return call("create table", name, () -> {
            definition.location().ifPresent(location -> Locations.checkAbsolute(StandardErrorCode.INVALID_TABLE_PROPERTY, location));
            return create(session, name, backend.table(session, names.unused(session, name)), definition);
        });
    }

    /// As [#createTable]. An existing table keeps its location and its history.
    public Transaction createOrReplaceTable(ConnectorSession session, SchemaTableName name, TableDefinition definition)
    {
        return loadOperations(session, name)
                .map(operations -> call("replace table", name, () -> replace(operations, definition)))
                .orElseGet(() -> createTable(session, name, definition));
    }

    /// @param metadataFileName a file in the table's `metadata` folder; without it, the newest
    public void registerTable(ConnectorSession session, SchemaTableName name, String tableLocation, Optional<String> metadataFileName)
    {
        run("register table", name, () -> {
            Locations.checkAbsolute(StandardErrorCode.INVALID_PROCEDURE_ARGUMENT, tableLocation);
            ObjectName target = names.unused(session, name);
            MetadataFileFinder finder = new MetadataFileFinder(storages.create(session, tableLocation), cache, tableLocation);
            backend.registerTable(session, target, metadataFileName.map(finder::named).orElseGet(finder::newest));
        });
    }

    /// Removes the name and touches no file.
    public void unregisterTable(ConnectorSession session, SchemaTableName name)
    {
        run("unregister table", name, () -> backend.unregisterTable(session, names.existing(session, name, TABLE)));
    }

    /// Removes the name and keeps the files, but for a Hadoop catalog's `metadata` folder, which is the name.
    /// The table need not be readable.
    public void dropTable(ConnectorSession session, SchemaTableName name)
    {
        run("drop table", name, () -> directory.drop(session, names.existing(session, name, TABLE), TABLE));
    }

    public void renameTable(ConnectorSession session, SchemaTableName name, SchemaTableName newName)
    {
        run("rename table", name, () -> directory.rename(session, names.existing(session, name, TABLE), names.unused(session, newName), TABLE));
    }

    /// Empty when the name is unused or is that of an Iceberg table.
    public Optional<HiveTable> loadHiveTable(ConnectorSession session, SchemaTableName name)
    {
        return call("load Hive table", name, () -> backend.loadHiveTable(session, ObjectName.of(name)));
    }

    /// As [#createTable], but the commit replaces the Hive table of that name in one step.
    public Transaction migrateTable(ConnectorSession session, SchemaTableName name, TableDefinition definition)
    {
        return call("migrate table", name, () -> create(session, name, backend.migratedTable(session, names.existing(session, name, TABLE)), definition));
    }

    /// Materialized views are views here, with a [Materialization].
    public List<SchemaTableName> listViews(ConnectorSession session, Optional<String> schema)
    {
        return list(session, schema, VIEW);
    }

    public Optional<ViewMetadata> loadView(ConnectorSession session, SchemaTableName name)
    {
        return call("load view", name, () -> names.load(session, name, VIEW, view -> backend.loadView(session, view)));
    }

    public void createView(ConnectorSession session, SchemaTableName name, ViewDefinition definition, boolean replace)
    {
        run("create view", name, () -> {
            definition.location().ifPresent(location -> Locations.checkAbsolute(StandardErrorCode.INVALID_VIEW_PROPERTY, location));
            if (replace && names.find(session, name, VIEW).isPresent()) {
                updateView(session, name, definition::replace);
            }
            else {
                backend.createView(session, names.unused(session, name), definition);
            }
        });
    }

    /// Whether a materialized view can hide its storage table, or have it in another schema.
    public boolean placesStorageFreely()
    {
        return backend.placesStorageFreely();
    }

    /// Refuses a name that is taken, and a catalog without views.
    public void checkCanCreateView(ConnectorSession session, SchemaTableName name)
    {
        run("create view", name, () -> {
            if (!directory.canHold(names.unused(session, name), VIEW)) {
                throw new UnsupportedOperationException("this type of catalog does not support views");
            }
        });
    }

    /// Creates a materialized view and, in the same step, the empty table that it hides.
    public void createViewHiding(ConnectorSession session, SchemaTableName name, ViewDefinition definition, TableDefinition storage)
    {
        run("create view", name, () -> {
            storage.location().ifPresent(location -> Locations.checkAbsolute(StandardErrorCode.INVALID_TABLE_PROPERTY, location));
            backend.createViewHiding(session, names.unused(session, name), definition, storage);
        });
    }

    /// @param change builds on its argument with `ViewMetadata.buildFrom`
    public void updateView(ConnectorSession session, SchemaTableName name, UnaryOperator<ViewMetadata> change)
    {
        run("change view", name, () -> {
            ObjectName view = names.existing(session, name, VIEW);
            ViewMetadata base = backend.loadView(session, view).orElseThrow(() -> new ViewNotFoundException(name));
            ViewMetadata updated = change.apply(base);
            if (!updated.changes().isEmpty()) {
                backend.commitView(session, view, base, updated);
            }
        });
    }

    public void renameView(ConnectorSession session, SchemaTableName name, SchemaTableName newName)
    {
        run("rename view", name, () -> directory.rename(session, names.existing(session, name, VIEW), names.unused(session, newName), VIEW));
    }

    public void dropView(ConnectorSession session, SchemaTableName name)
    {
        run("drop view", name, () -> directory.drop(session, names.existing(session, name, VIEW), VIEW));
    }

    private List<SchemaTableName> list(ConnectorSession session, Optional<String> schema, ObjectKind kind)
    {
        return list(session, schema, namespace -> directory.list(session, namespace, kind).stream().map(name -> new SchemaTableName(namespace, name)).toList()).stream()
                .distinct()
                .toList();
    }

    private <T> List<T> list(ConnectorSession session, Optional<String> schema, Function<String, List<T>> contents)
    {
        return call("list", schema.map(name -> "schema " + name).orElse("all schemas"), () -> {
            List<String> namespaces = schema.map(name -> names.findNamespace(session, name).stream().toList()).orElseGet(() -> directory.listNamespaces(session));
            return namespaces.stream().flatMap(namespace -> contents.apply(namespace).stream()).toList();
        });
    }

    /// Where only a view's metadata says that it is materialized, views are loaded, but only in a schema that has a storage table.
    private List<Listed> markMaterialized(ConnectorSession session, List<Listed> schema)
    {
        if (backend.placesStorageFreely() || schema.stream().noneMatch(listed -> Materialization.isStorageName(listed.name().name()))) {
            return schema;
        }
        Map<Boolean, List<Listed>> isView = schema.stream().collect(Collectors.partitioningBy(listed -> listed.kind() == RelationKind.VIEW));
        Stream<Listed> views = requireNonNull(isView.get(true)).stream().gather(Gatherers.mapConcurrent(VIEWS_AT_ONCE, view -> markMaterialized(session, view)));
        return Stream.concat(requireNonNull(isView.get(false)).stream(), views).toList();
    }

    private Listed markMaterialized(ConnectorSession session, Listed view)
    {
        try {
            return backend.loadView(session, view.name()).flatMap(Materialization::of).map(_ -> new Listed(view.name(), RelationKind.MATERIALIZED_VIEW, Optional.empty())).orElse(view);
        }
        catch (RuntimeException _) {
            // One damaged view must not hide the others. Whoever uses it is told why
            return view;
        }
    }

    private Optional<CatalogTableOperations> loadOperations(ConnectorSession session, SchemaTableName name)
    {
        return call("load table", name, () -> names.load(session, name, TABLE, table -> {
            TableEntry entry = backend.table(session, table);
            return entry.load().map(state -> operations(session, name, entry, state, true));
        }));
    }

    private CatalogTableOperations operations(ConnectorSession session, SchemaTableName name, TableEntry entry, TableState state, boolean exists)
    {
        return new CatalogTableOperations(name, entry, state, exists, current -> storages.create(session.getIdentity(), current.storage(), current.credentials()));
    }

    private Transaction create(ConnectorSession session, SchemaTableName name, TableEntry entry, TableDefinition definition)
    {
        TableState staged = entry.stage(definition);
        return Transactions.createTableTransaction(name.toString(), operations(session, name, entry, staged, false), staged.metadata(), NO_REPORTS);
    }

    private static Transaction replace(CatalogTableOperations operations, TableDefinition definition)
    {
        operations.state().checkWritable(operations.name());
        TableMetadata current = operations.state().metadata();
        String location = definition.location().orElse(current.location());
        if (!Locations.same(location, current.location())) {
            throw new TrinoException(StandardErrorCode.INVALID_TABLE_PROPERTY, "The provided location '%s' does not match the existing table location '%s'".formatted(location, current.location()));
        }
        TableMetadata replacement = operations.entry().stageReplacement(current, definition);
        return Transactions.replaceTableTransaction(operations.name().toString(), operations, replacement, NO_REPORTS);
    }

    private void checkNamespaceUnused(ConnectorSession session, String schema)
    {
        if (names.findNamespace(session, schema).isPresent()) {
            throw new TrinoException(StandardErrorCode.SCHEMA_ALREADY_EXISTS, "Schema already exists: " + schema);
        }
    }
}
