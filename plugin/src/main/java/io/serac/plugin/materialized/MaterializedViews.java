package io.serac.plugin.materialized;

import com.google.common.collect.Maps;
import com.google.inject.Inject;
import io.serac.catalog.CatalogTable;
import io.serac.catalog.Materialization;
import io.serac.catalog.SeracCatalog;
import io.serac.plugin.connector.TransactionState;
import io.serac.plugin.ddl.MaterializedViewDropper;
import io.serac.plugin.ddl.TableLifecycle;
import io.serac.plugin.ddl.property.PropertyChanges;
import io.serac.plugin.ddl.property.SqlProperties;
import io.serac.plugin.table.TableVersion;
import io.serac.plugin.view.LoadedViews;
import io.serac.plugin.view.ViewFormat;
import io.trino.spi.ErrorType;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorMaterializedViewDefinition;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.MaterializedViewNotFoundException;
import io.trino.spi.connector.SaveMode;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.serac.plugin.materialized.MaterializedViewProperties.STORAGE_SCHEMA;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Locale.ENGLISH;

/// Defines materialized views. A storage table is made before its view and removed after it, so no view lacks one.
public record MaterializedViews(SeracCatalog catalog, ViewFormat format, TableLifecycle tables, PropertyChanges propertyChanges, MaterializedViewConfig config)
        implements MaterializedViewDropper
{
    @Inject
    public MaterializedViews {}

    Optional<ConnectorMaterializedViewDefinition> find(ConnectorSession session, TransactionState transaction, SchemaTableName name)
    {
        try {
            return LoadedViews.of(catalog, transaction).resolve(session, name).flatMap(view -> format.toMaterialized(name, view));
        }
        catch (TrinoException _) {
            // The request for an ordinary view will report it, and `DROP VIEW` must get that far
            return Optional.empty();
        }
    }

    void create(ConnectorSession session, SchemaTableName name, ConnectorMaterializedViewDefinition view, Map<String, Object> properties, boolean replace, boolean ignoreExisting)
    {
        Optional<Materialization> existing = catalog.loadView(session, name).flatMap(Materialization::of);
        if (existing.isPresent() && replace) {
            replace(session, name, existing.orElseThrow(), view, properties);
        }
        else if (existing.isEmpty()) {
            catalog.checkCanCreateView(session, name);
            if (catalog.placesStorageFreely() && config.isHideStorageTable()) {
                storageSchema(name, properties, true);
                catalog.createViewHiding(session, name, format.toIceberg(view, Optional.empty()), tables.definitions().define(session, storage(name, view, properties)));
            }
            else {
                createWithTable(session, name, view, properties, false);
            }
        }
        else if (!ignoreExisting) {
            throw new TrinoException(StandardErrorCode.ALREADY_EXISTS, "Materialized view already exists: " + name);
        }
    }

    Map<String, Object> properties(ConnectorSession session, TransactionState transaction, SchemaTableName storage)
    {
        CatalogTable table = transaction.table(session, storage);
        Map<String, Object> properties = new HashMap<>(tables.definitions().describe(table.metadata(), TableVersion.current(table)).getProperties());
        properties.put(STORAGE_SCHEMA, storage.getSchemaName());
        return properties;
    }

    void setProperties(ConnectorSession session, TransactionState transaction, SchemaTableName name, Map<String, Optional<Object>> properties)
    {
        if (properties.containsKey(STORAGE_SCHEMA)) {
            throw new TrinoException(NOT_SUPPORTED, "The following properties cannot be updated: " + STORAGE_SCHEMA);
        }
        propertyChanges.set(transaction.table(session, load(session, name).storageOf(name)), properties);
    }

    void rename(ConnectorSession session, SchemaTableName name, SchemaTableName newName)
    {
        if (!name.getSchemaName().equals(newName.getSchemaName())) {
            throw new TrinoException(NOT_SUPPORTED, "Materialized View rename across schemas is not supported");
        }
        catalog.renameView(session, name, newName);
    }

    @Override
    public void drop(ConnectorSession session, SchemaTableName name)
    {
        Materialization materialization = load(session, name);
        if (materialization.storageTable().isEmpty()) {
            tables.drop(session, materialization.storageOf(name), () -> catalog.dropView(session, name));
            return;
        }
        catalog.dropView(session, name);
        dropIfExists(session, materialization.storageOf(name));
    }

    /// The rows go before the query changes. Should a refresh of the old query commit in between, its record will not match the new one.
    private void replace(ConnectorSession session, SchemaTableName name, Materialization old, ConnectorMaterializedViewDefinition view, Map<String, Object> properties)
    {
        SchemaTableName storage = old.storageOf(name);
        boolean hidden = old.storageTable().isEmpty();
        if (storageSchema(name, properties, hidden && config.isHideStorageTable()).equals(storage.getSchemaName()) || hidden) {
            tables.create(session, storage(storage, view, properties), SaveMode.REPLACE);
            catalog.createView(session, name, format.toIceberg(view, old.storageTable()), true);
        }
        else {
            createWithTable(session, name, view, properties, true);
            dropIfExists(session, storage);
        }
    }

    private void createWithTable(ConnectorSession session, SchemaTableName name, ConnectorMaterializedViewDefinition view, Map<String, Object> properties, boolean replace)
    {
        SchemaTableName storage = new SchemaTableName(storageSchema(name, properties, false), Materialization.newStorageName());
        tables.create(session, storage(storage, view, properties), SaveMode.FAIL);
        try {
            catalog.createView(session, name, format.toIceberg(view, Optional.of(storage)), replace);
        }
        catch (TrinoException e) {
            // After any other failure the view may exist, and need its table
            if (e.getErrorCode().getType() == ErrorType.USER_ERROR) {
                dropIfExists(session, storage);
            }
            throw e;
        }
    }

    private String storageSchema(SchemaTableName view, Map<String, Object> properties, boolean hidden)
    {
        String schema = properties.get(STORAGE_SCHEMA) instanceof String given ? given.toLowerCase(ENGLISH) : view.getSchemaName();
        if (!schema.equals(view.getSchemaName()) && (hidden || !catalog.placesStorageFreely())) {
            throw new TrinoException(NOT_SUPPORTED, "Materialized view %s cannot have %s '%s': that needs a Hive metastore or Glue, and iceberg.materialized-views.hide-storage-table=false"
                    .formatted(view, STORAGE_SCHEMA, schema));
        }
        return schema;
    }

    private ConnectorTableMetadata storage(SchemaTableName name, ConnectorMaterializedViewDefinition view, Map<String, Object> properties)
    {
        List<ColumnMetadata> columns = StorageColumns.of(view, SqlProperties.strings(properties.get(SqlProperties.PARTITIONING)), format.typeManager());
        return new ConnectorTableMetadata(name, columns, Maps.filterKeys(properties, key -> !key.equals(STORAGE_SCHEMA)));
    }

    private void dropIfExists(ConnectorSession session, SchemaTableName table)
    {
        try {
            tables.drop(session, table);
        }
        catch (TableNotFoundException _) {
            // It was an ordinary table, which anyone with the right could drop
        }
    }

    private Materialization load(ConnectorSession session, SchemaTableName name)
    {
        return catalog.loadView(session, name).flatMap(Materialization::of).orElseThrow(() -> new MaterializedViewNotFoundException(name));
    }
}
