package io.serac.catalog.hive;

import io.serac.catalog.Materialization;
import io.trino.spi.connector.CatalogSchemaName;
import io.trino.spi.connector.ConnectorMaterializedViewDefinition.WhenStaleBehavior;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.ConnectorViewDefinition.ViewColumn;
import io.trino.spi.connector.SchemaTableName;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/// The JSON in which the bundled connector keeps a materialized view. That connector refuses any other field.
///
/// @param path missing from its older versions' text
public record MaterializedViewText(
        String originalSql,
        Optional<String> catalog,
        Optional<String> schema,
        List<ViewColumn> columns,
        Optional<Duration> gracePeriod,
        Optional<WhenStaleBehavior> whenStaleBehavior,
        Optional<String> comment,
        Optional<List<CatalogSchemaName>> path)
{
    static MaterializedViewText of(ConnectorViewDefinition view, Materialization materialization)
    {
        return new MaterializedViewText(
                view.getOriginalSql(),
                view.getCatalog(),
                view.getSchema(),
                view.getColumns(),
                materialization.gracePeriod(),
                Optional.of(materialization.whenStale()),
                view.getComment(),
                Optional.of(view.getPath()));
    }

    ConnectorViewDefinition view(Optional<String> owner)
    {
        return new ConnectorViewDefinition(originalSql, catalog, schema, columns, comment, owner, false, path.orElse(List.of()));
    }

    Materialization materialization(Optional<SchemaTableName> storageTable)
    {
        return new Materialization(storageTable, gracePeriod, whenStaleBehavior.orElse(WhenStaleBehavior.INLINE));
    }
}
