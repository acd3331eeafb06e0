package io.serac.plugin.listing;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.inject.Inject;
import io.airlift.log.Logger;
import io.serac.catalog.CatalogErrors;
import io.serac.catalog.SeracCatalog;
import io.serac.plugin.ddl.property.StoredProperties;
import io.serac.plugin.table.Tables;
import io.serac.plugin.view.Views;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.RelationColumnsMetadata;
import io.trino.spi.connector.RelationCommentMetadata;
import io.trino.spi.connector.RelationType;
import io.trino.spi.connector.SchemaTableName;

import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Gatherers;

/// Describes a schema's tables and views, loading several at a time. One that cannot be read is logged and left out.
public record Relations(SeracCatalog catalog, Tables tables, Views views, ListingConfig config)
{
    private static final Logger log = Logger.get(Relations.class);

    @Inject
    public Relations {}

    Map<SchemaTableName, RelationType> types(ConnectorSession session, Optional<String> schema)
    {
        Map<SchemaTableName, RelationType> types = new LinkedHashMap<>();
        catalog.listTables(session, schema).forEach(name -> types.put(name, RelationType.TABLE));
        catalog.listViews(session, schema).forEach(name -> types.put(name, RelationType.VIEW));
        return types;
    }

    Iterator<RelationColumnsMetadata> columns(ConnectorSession session, Optional<String> schema, UnaryOperator<Set<SchemaTableName>> filter)
    {
        Map<SchemaTableName, RelationType> types = types(session, schema);
        return describe(filter.apply(types.keySet()), name -> types.get(name) == RelationType.VIEW
                ? views.find(session, name).map(view -> RelationColumnsMetadata.forView(name, view.getColumns()))
                : catalog.loadTable(session, name).map(table -> RelationColumnsMetadata.forTable(name, tables.columnMetadata(table.metadata().schema())))).iterator();
    }

    Iterator<RelationCommentMetadata> comments(ConnectorSession session, Optional<String> schema, UnaryOperator<Set<SchemaTableName>> filter)
    {
        Map<SchemaTableName, RelationType> types = types(session, schema);
        return describe(filter.apply(types.keySet()), name -> types.get(name) == RelationType.VIEW
                ? views.comment(session, name)
                : catalog.loadTable(session, name).map(table -> RelationCommentMetadata.forRelation(name, StoredProperties.comment(table.metadata())))).iterator();
    }

    Map<SchemaTableName, ConnectorViewDefinition> viewDefinitions(ConnectorSession session, Optional<String> schema)
    {
        return ImmutableMap.copyOf(describe(catalog.listViews(session, schema), name -> views.find(session, name).map(view -> Map.entry(name, view))));
    }

    private <T> List<T> describe(Collection<SchemaTableName> names, Function<SchemaTableName, Optional<T>> loader)
    {
        // A task for each table would spend more on handing over than on a cached table
        return Lists.partition(List.copyOf(names), Math.max(1, Math.ceilDiv(names.size(), config.getParallelism()))).stream()
                .gather(Gatherers.mapConcurrent(config.getParallelism(), share -> share.stream().flatMap(name -> load(name, loader).stream()).toList()))
                .flatMap(List::stream)
                .toList();
    }

    private static <T> Optional<T> load(SchemaTableName name, Function<SchemaTableName, Optional<T>> loader)
    {
        try {
            return loader.apply(name);
        }
        catch (RuntimeException e) {
            log.warn("Leaving %s out of a listing: %s", name, CatalogErrors.describe(e));
            return Optional.empty();
        }
    }
}
