package io.serac.catalog.jdbc;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.inject.Inject;
import io.serac.catalog.CatalogErrors;
import io.serac.catalog.backend.CommitRejectedException;
import io.serac.catalog.backend.DefaultLocations;
import io.serac.catalog.backend.Listed;
import io.serac.catalog.backend.Metastore;
import io.serac.catalog.backend.ObjectKind;
import io.serac.catalog.backend.ObjectName;
import io.serac.catalog.backend.StoredMetadata;
import io.trino.spi.connector.ConnectorSession;
import jakarta.annotation.PreDestroy;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.jdbc.UncheckedSQLException;

import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/// Reads and writes the two tables of Iceberg's JDBC catalog. Iceberg's own client is not used for this
/// because it parses a metadata file on every lookup, and cannot rename or drop a table whose file is damaged.
public final class JdbcMetastore
        implements Metastore
{
    private static final String EXISTS = "exists";
    private static final String ROW = "catalog_name = ? AND table_namespace = ? AND table_name = ?";
    private static final int SQLITE_CONSTRAINT = 19;
    // Busy, locked and read-only
    private static final Set<Integer> SQLITE_REFUSALS = Set.of(5, 6, 8);
    // Bad data, read-only transaction, rollback, and syntax or privilege
    private static final Set<String> REFUSAL_CLASSES = Set.of("22", "25", "40", "42");

    private final JdbcDatabase database;
    private final Supplier<Boolean> hasViews;
    private final String catalog;
    private final String warehouse;

    @Inject
    public JdbcMetastore(JdbcCatalogConfig config)
    {
        database = new JdbcDatabase(config);
        hasViews = Suppliers.memoize(database::prepare);
        catalog = config.getCatalogName();
        warehouse = config.getDefaultWarehouseDir();
    }

    @PreDestroy
    public void close()
    {
        database.close();
    }

    @Override
    public Optional<String> defaultNamespaceLocation(String namespace)
    {
        return Optional.of(DefaultLocations.folder(warehouse, namespace));
    }

    @Override
    public List<String> listNamespaces(ConnectorSession session)
    {
        return database().query("SELECT namespace FROM iceberg_namespace_properties WHERE catalog_name = ? UNION SELECT table_namespace FROM iceberg_tables WHERE catalog_name = ?", catalog, catalog).stream()
                .filter(namespace -> !namespace.isEmpty())
                .toList();
    }

    @Override
    public Optional<Map<String, String>> namespaceProperties(ConnectorSession session, String namespace)
    {
        List<String> pairs = database().query("SELECT property_key, property_value FROM iceberg_namespace_properties WHERE catalog_name = ? AND namespace = ?", catalog, namespace);
        // Other engines create tables without creating their namespace
        if (pairs.isEmpty() && database().query("SELECT DISTINCT table_namespace FROM iceberg_tables WHERE catalog_name = ? AND table_namespace = ?", catalog, namespace).isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(Lists.partition(pairs, 2).stream()
                .filter(pair -> !pair.getFirst().equals(EXISTS))
                .collect(toImmutableMap(List::getFirst, List::getLast)));
    }

    @Override
    public void createNamespace(ConnectorSession session, String namespace, Map<String, String> properties)
    {
        List<String> values = Lists.newArrayList(catalog, namespace, EXISTS, "true");
        properties.forEach((key, value) -> Collections.addAll(values, catalog, namespace, key, value));
        database().update(
                "INSERT INTO iceberg_namespace_properties (catalog_name, namespace, property_key, property_value) VALUES (?, ?, ?, ?)" + ", (?, ?, ?, ?)".repeat(properties.size()),
                values.toArray(String[]::new));
    }

    @Override
    public void dropNamespace(ConnectorSession session, String namespace)
    {
        database().update("DELETE FROM iceberg_namespace_properties WHERE catalog_name = ? AND namespace = ?", catalog, namespace);
    }

    @Override
    public void renameNamespace(ConnectorSession session, String namespace, String newName)
    {
        List<String> statements = List.of(
                "UPDATE iceberg_namespace_properties SET namespace = ? WHERE catalog_name = ? AND namespace = ?",
                "UPDATE iceberg_tables SET table_namespace = ? WHERE catalog_name = ? AND table_namespace = ?");
        database().updateAll(statements, newName, catalog, namespace);
    }

    @Override
    public List<String> list(ConnectorSession session, String namespace, ObjectKind kind)
    {
        return database().query("SELECT table_name FROM iceberg_tables WHERE catalog_name = ? AND table_namespace = ?" + ofKind(kind), catalog, namespace);
    }

    @Override
    public List<Listed> listAll(ConnectorSession session, String namespace)
    {
        return Stream.of(ObjectKind.values()).flatMap(kind -> {
            List<String> pairs = database().query("SELECT table_name, metadata_location FROM iceberg_tables WHERE catalog_name = ? AND table_namespace = ?" + ofKind(kind), catalog, namespace);
            return Lists.partition(pairs, 2).stream().map(pair -> new Listed(new ObjectName(namespace, pair.getFirst()), kind, Optional.of(pair.getLast())));
        }).toList();
    }

    @Override
    public void drop(ConnectorSession session, ObjectName name, ObjectKind kind)
    {
        checkFound(name, database().update("DELETE FROM iceberg_tables WHERE " + ROW + ofKind(kind), catalog, name.namespace(), name.name()));
    }

    @Override
    public void rename(ConnectorSession session, ObjectName name, ObjectName newName, ObjectKind kind)
    {
        String sql = "UPDATE iceberg_tables SET table_namespace = ?, table_name = ? WHERE " + ROW + ofKind(kind);
        checkFound(name, database().update(sql, newName.namespace(), newName.name(), catalog, name.namespace(), name.name()));
    }

    @Override
    public Optional<String> metadataLocation(ConnectorSession session, ObjectName name, ObjectKind kind)
    {
        return database().query("SELECT metadata_location FROM iceberg_tables WHERE " + ROW + ofKind(kind), catalog, name.namespace(), name.name()).stream().findFirst();
    }

    @Override
    public boolean swap(ConnectorSession session, ObjectName name, Optional<String> expected, StoredMetadata next)
    {
        try {
            if (expected.isEmpty()) {
                return insert(name, next) == 1;
            }
            String sql = "UPDATE iceberg_tables SET metadata_location = ?, previous_metadata_location = ? WHERE " + ROW + " AND metadata_location = ?";
            return database().update(sql, next.file(), expected.orElseThrow(), catalog, name.namespace(), name.name(), expected.orElseThrow()) == 1;
        }
        catch (UncheckedSQLException e) {
            if (e.getCause() instanceof SQLException cause) {
                // SQLite has codes but no states
                String stateClass = Ascii.truncate(Strings.nullToEmpty(cause.getSQLState()), 2, "");
                if (stateClass.isEmpty() ? cause.getErrorCode() == SQLITE_CONSTRAINT : stateClass.equals("23")) {
                    return false;
                }
                if (stateClass.isEmpty() ? SQLITE_REFUSALS.contains(cause.getErrorCode()) : REFUSAL_CLASSES.contains(stateClass)) {
                    throw new CommitRejectedException(CatalogErrors.translate("commit to", name, e));
                }
            }
            throw e;
        }
    }

    private int insert(ObjectName name, StoredMetadata next)
    {
        String insert = "INSERT INTO iceberg_tables (catalog_name, table_namespace, table_name, metadata_location";
        if (hasViews.get()) {
            return database.update(insert + ", iceberg_type) VALUES (?, ?, ?, ?, ?)", catalog, name.namespace(), name.name(), next.file(), next.kind().name());
        }
        if (next.kind() == ObjectKind.VIEW) {
            throw new CommitRejectedException(NOT_SUPPORTED, "Cannot create view %s: views need iceberg.jdbc-catalog.schema-version=V1".formatted(name));
        }
        return database.update(insert + ") VALUES (?, ?, ?, ?)", catalog, name.namespace(), name.name(), next.file());
    }

    private String ofKind(ObjectKind kind)
    {
        return switch (kind) {
            case TABLE -> hasViews.get() ? " AND (iceberg_type = 'TABLE' OR iceberg_type IS NULL)" : "";
            case VIEW -> hasViews.get() ? " AND iceberg_type = 'VIEW'" : " AND 1 = 0";
        };
    }

    /// The database, once its tables exist.
    private JdbcDatabase database()
    {
        var _ = hasViews.get();
        return database;
    }

    private static void checkFound(ObjectName name, int rows)
    {
        if (rows == 0) {
            throw new NoSuchTableException("%s does not exist", name);
        }
    }
}
