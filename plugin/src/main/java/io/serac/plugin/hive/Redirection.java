package io.serac.plugin.hive;

import com.google.inject.Inject;
import io.serac.plugin.connector.Extensions;
import io.serac.plugin.connector.TransactionState;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.CatalogSchemaTableName;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;
import java.util.Optional;

import static io.trino.spi.session.PropertyMetadata.stringProperty;

/// Sends statements on a table that is not an Iceberg table to another catalog.
public record Redirection(RedirectionConfig config)
        implements Extensions.Properties
{
    private static final String HIVE_CATALOG = "hive_catalog_name";

    @Inject
    public Redirection {}

    @Override
    public List<PropertyMetadata<?>> session()
    {
        return List.of(stringProperty(HIVE_CATALOG, "Catalog that serves the tables that are not Iceberg tables", config.getHiveCatalogName(), true));
    }

    public static Optional<String> hiveCatalog(ConnectorSession session)
    {
        return Optional.ofNullable(session.getProperty(HIVE_CATALOG, String.class));
    }

    static Optional<CatalogSchemaTableName> target(ConnectorSession session, TransactionState transaction, SchemaTableName name)
    {
        return hiveCatalog(session)
                .filter(_ -> isForeign(session, transaction, name))
                .map(catalog -> new CatalogSchemaTableName(catalog, name));
    }

    /// The transaction keeps an Iceberg table that it finds, so asking costs such a table nothing.
    private static boolean isForeign(ConnectorSession session, TransactionState transaction, SchemaTableName name)
    {
        // A name such as orders$partitions follows its table
        int suffix = name.getTableName().lastIndexOf('$');
        try {
            transaction.findTable(session, suffix > 0 ? new SchemaTableName(name.getSchemaName(), name.getTableName().substring(0, suffix)) : name);
            return false;
        }
        catch (TrinoException e) {
            // Any other failure recurs when the table is opened
            return e.getErrorCode().equals(StandardErrorCode.UNSUPPORTED_TABLE_TYPE.toErrorCode());
        }
    }
}
