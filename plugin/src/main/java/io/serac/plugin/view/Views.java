package io.serac.plugin.view;

import com.google.inject.Inject;
import io.serac.catalog.Materialization;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.ViewDefinition;
import io.serac.plugin.connector.TransactionState;
import io.serac.plugin.ddl.property.SqlProperties;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorMaterializedViewDefinition;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.RelationColumnsMetadata;
import io.trino.spi.connector.RelationCommentMetadata;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.ViewNotFoundException;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.view.ImmutableViewVersion;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewVersion;

import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static org.apache.iceberg.view.ViewProperties.COMMENT;

/// Reads and changes views. Comments and refreshes keep the queries that other engines stored in their dialects.
public record Views(SeracCatalog catalog, ViewFormat format)
{
    @Inject
    public Views {}

    /// Empty for a materialized view.
    public Optional<ConnectorViewDefinition> find(ConnectorSession session, SchemaTableName name)
    {
        return catalog.loadView(session, name).flatMap(view -> ordinary(name, view));
    }

    public Optional<ConnectorMaterializedViewDefinition> findMaterialized(ConnectorSession session, SchemaTableName name)
    {
        return catalog.loadView(session, name).flatMap(view -> format.toMaterialized(name, view));
    }

    public Optional<RelationColumnsMetadata> columns(ConnectorSession session, SchemaTableName name)
    {
        return catalog.loadView(session, name).map(view -> format.toMaterialized(name, view)
                .map(materialized -> RelationColumnsMetadata.forMaterializedView(name, materialized.getColumns()))
                .orElseGet(() -> RelationColumnsMetadata.forView(name, format.toTrino(name, view).getColumns())));
    }

    boolean exists(ConnectorSession session, TransactionState transaction, SchemaTableName name)
    {
        try {
            return LoadedViews.of(catalog, transaction).resolve(session, name).filter(view -> Materialization.of(view).isEmpty()).isPresent();
        }
        catch (TrinoException _) {
            return catalog.listViews(session, Optional.of(name.getSchemaName())).contains(name);
        }
    }

    Optional<ConnectorViewDefinition> ordinary(SchemaTableName name, ViewMetadata view)
    {
        return Materialization.of(view).isPresent() ? Optional.empty() : Optional.of(format.toTrino(name, view));
    }

    /// Also for a view in another dialect.
    public Optional<RelationCommentMetadata> comment(ConnectorSession session, SchemaTableName name)
    {
        return catalog.loadView(session, name).map(view -> RelationCommentMetadata.forRelation(name, ViewFormat.comment(view)));
    }

    void create(ConnectorSession session, SchemaTableName name, ConnectorViewDefinition view, Map<String, Object> properties, boolean replace)
    {
        catalog.createView(session, name, format.toIceberg(view, Optional.ofNullable((String) properties.get(SqlProperties.LOCATION))), replace);
    }

    /// A location that the catalog chose is not part of the definition.
    Map<String, Object> properties(ConnectorSession session, SchemaTableName name)
    {
        ViewMetadata view = catalog.loadView(session, name).orElseThrow(() -> new ViewNotFoundException(name));
        return view.properties().containsKey(SqlProperties.LOCATION) ? Map.of(SqlProperties.LOCATION, view.location()) : Map.of();
    }

    void refresh(ConnectorSession session, SchemaTableName name, ConnectorViewDefinition view)
    {
        ViewDefinition refreshed = format.toIceberg(view, Optional.empty());
        catalog.updateView(session, name, current -> withSchema(current, refreshed.schema()).setProperties(refreshed.properties()).build());
    }

    void setComment(ConnectorSession session, SchemaTableName name, Optional<String> comment)
    {
        catalog.updateView(session, name, current -> comment
                .map(text -> ViewMetadata.buildFrom(current).setProperties(Map.of(COMMENT, text)))
                .orElseGet(() -> ViewMetadata.buildFrom(current).removeProperties(Set.of(COMMENT)))
                .build());
    }

    void setColumnComment(ConnectorSession session, SchemaTableName name, String column, Optional<String> comment)
    {
        catalog.updateView(session, name, current -> withSchema(current, new Schema(current.schema().columns().stream()
                .map(field -> field.name().equalsIgnoreCase(column) ? NestedField.from(field).withDoc(comment.orElse(null)).build() : field)
                .toList())).build());
    }

    private static ViewMetadata.Builder withSchema(ViewMetadata view, Schema schema)
    {
        ViewVersion version = ImmutableViewVersion.builder().from(view.currentVersion()).timestampMillis(System.currentTimeMillis()).build();
        return ViewMetadata.buildFrom(view).setCurrentVersion(version, schema);
    }
}
