package io.serac.catalog.backend;

import io.serac.catalog.HiveTable;
import io.serac.catalog.TableDefinition;
import io.serac.catalog.ViewDefinition;
import io.trino.spi.connector.ConnectorSession;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.view.ViewMetadata;

import java.util.Optional;

/// One catalog type.
public interface CatalogBackend
{
    Directory directory();

    /// Does no I/O. The table need not exist.
    TableEntry table(ConnectorSession session, ObjectName name);

    void registerTable(ConnectorSession session, ObjectName name, TableMetadata metadata);

    default void unregisterTable(ConnectorSession session, ObjectName name)
    {
        directory().drop(session, name, ObjectKind.TABLE);
    }

    default Optional<HiveTable> loadHiveTable(ConnectorSession session, ObjectName name)
    {
        throw noHiveTables();
    }

    /// As [#table], but the first commit takes the name over from a Hive table.
    default TableEntry migratedTable(ConnectorSession session, ObjectName name)
    {
        throw noHiveTables();
    }

    Optional<ViewMetadata> loadView(ConnectorSession session, ObjectName name);

    void createView(ConnectorSession session, ObjectName name, ViewDefinition definition);

    void commitView(ConnectorSession session, ObjectName name, ViewMetadata base, ViewMetadata updated);

    /// Whether a materialized view can hide its storage table, or have it in another namespace.
    /// Such a catalog's listings say which views are materialized.
    default boolean placesStorageFreely()
    {
        return false;
    }

    default void createViewHiding(ConnectorSession session, ObjectName name, ViewDefinition definition, TableDefinition storage)
    {
        throw new UnsupportedOperationException("only a Hive metastore or Glue catalog can hide a table");
    }

    private static UnsupportedOperationException noHiveTables()
    {
        return new UnsupportedOperationException("only a Hive metastore or Glue catalog holds Hive tables");
    }
}
