package io.serac.catalog;

import io.serac.catalog.backend.ObjectName;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorMaterializedViewDefinition.WhenStaleBehavior;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.view.ViewMetadata;

import java.time.DateTimeException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

import static io.serac.common.SeracErrorCode.ICEBERG_INVALID_METADATA;

/// What makes a view a materialized one. It is kept in the view's properties, so other engines see an ordinary view.
///
/// @param storageTable the table of the catalog that holds the rows; absent when that is hidden in the view's own entry
public record Materialization(Optional<SchemaTableName> storageTable, Optional<Duration> gracePeriod, WhenStaleBehavior whenStale)
{
    private static final String HIDDEN_SUFFIX = "$materialized_view_storage";
    private static final Pattern STORAGE_NAME = Pattern.compile("st_\\p{XDigit}{32}");

    private static final String WHEN_STALE = "serac.materialized-view.when-stale";
    private static final String GRACE_PERIOD = "serac.materialized-view.grace-period";
    private static final String STORAGE_SCHEMA = "serac.materialized-view.storage-schema";
    private static final String STORAGE_TABLE = "serac.materialized-view.storage-table";

    /// Empty for an ordinary view.
    public static Optional<Materialization> of(ViewMetadata view)
    {
        Map<String, String> properties = view.properties();
        try {
            return Optional.ofNullable(properties.get(WHEN_STALE)).map(whenStale -> new Materialization(
                    Optional.ofNullable(properties.get(STORAGE_TABLE)).map(table -> new SchemaTableName(properties.getOrDefault(STORAGE_SCHEMA, ""), table)),
                    Optional.ofNullable(properties.get(GRACE_PERIOD)).map(Duration::parse),
                    WhenStaleBehavior.valueOf(whenStale)));
        }
        catch (IllegalArgumentException | DateTimeException e) {
            throw new TrinoException(ICEBERG_INVALID_METADATA, "The view in %s has damaged properties serac.materialized-view.*: %s".formatted(view.metadataFileLocation(), e.getMessage()), e);
        }
    }

    public ViewDefinition addTo(ViewDefinition view)
    {
        Map<String, String> properties = new HashMap<>(view.properties());
        properties.put(WHEN_STALE, whenStale.name());
        gracePeriod.ifPresent(period -> properties.put(GRACE_PERIOD, period.toString()));
        storageTable.ifPresent(table -> properties.putAll(Map.of(STORAGE_SCHEMA, table.getSchemaName(), STORAGE_TABLE, table.getTableName())));
        return new ViewDefinition(view.schema(), view.sql(), view.defaultCatalog(), view.defaultSchema(), view.location(), properties);
    }

    /// The name under which the catalog loads the rows of `view`.
    public SchemaTableName storageOf(SchemaTableName view)
    {
        return storageTable.orElseGet(() -> hiddenStorage(view));
    }

    public static String newStorageName()
    {
        return "st_" + UUID.randomUUID().toString().replace("-", "");
    }

    static boolean isStorageName(String table)
    {
        return STORAGE_NAME.matcher(table).matches();
    }

    static SchemaTableName hiddenStorage(SchemaTableName view)
    {
        return new SchemaTableName(view.getSchemaName(), view.getTableName() + HIDDEN_SUFFIX);
    }

    /// The view, if the name has the form of [#hiddenStorage].
    public static Optional<ObjectName> viewHiding(ObjectName table)
    {
        int length = table.name().length() - HIDDEN_SUFFIX.length();
        return length > 0 && table.name().endsWith(HIDDEN_SUFFIX) ? Optional.of(new ObjectName(table.namespace(), table.name().substring(0, length))) : Optional.empty();
    }
}
