package io.serac.plugin.listing;

import io.serac.catalog.RelationKind;
import io.serac.plugin.connector.Facet;
import io.trino.spi.connector.ConnectorMaterializedViewDefinition;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.RelationColumnsMetadata;
import io.trino.spi.connector.RelationCommentMetadata;
import io.trino.spi.connector.RelationType;
import io.trino.spi.connector.SchemaTableName;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

public interface ListingFacet
        extends Facet
{
    Relations relations();

    @Override
    default List<SchemaTableName> listTables(ConnectorSession session, Optional<String> schema)
    {
        return List.copyOf(getRelationTypes(session, schema).keySet());
    }

    @Override
    default Map<SchemaTableName, RelationType> getRelationTypes(ConnectorSession session, Optional<String> schema)
    {
        return relations().types(session, schema);
    }

    @Override
    default Iterator<RelationColumnsMetadata> streamRelationColumns(ConnectorSession session, Optional<String> schema, UnaryOperator<Set<SchemaTableName>> filter)
    {
        return relations().columns(session, schema, filter);
    }

    @Override
    default Iterator<RelationCommentMetadata> streamRelationComments(ConnectorSession session, Optional<String> schema, UnaryOperator<Set<SchemaTableName>> filter)
    {
        return relations().comments(session, schema, filter);
    }

    @Override
    default Map<SchemaTableName, ConnectorViewDefinition> getViews(ConnectorSession session, Optional<String> schema)
    {
        return relations().viewDefinitions(session, schema);
    }

    @Override
    default List<SchemaTableName> listViews(ConnectorSession session, Optional<String> schema)
    {
        return relations().names(session, schema, RelationKind.VIEW);
    }

    @Override
    default List<SchemaTableName> listMaterializedViews(ConnectorSession session, Optional<String> schema)
    {
        return relations().names(session, schema, RelationKind.MATERIALIZED_VIEW);
    }

    @Override
    default Map<SchemaTableName, ConnectorMaterializedViewDefinition> getMaterializedViews(ConnectorSession session, Optional<String> schema)
    {
        return relations().materializedViewDefinitions(session, schema);
    }
}
