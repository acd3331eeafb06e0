package io.serac.plugin.listing;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.inject.Inject;
import io.airlift.log.Logger;
import io.serac.catalog.CatalogErrors;
import io.serac.catalog.RelationKind;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.backend.Listed;
import io.serac.plugin.hive.Redirection;
import io.serac.plugin.view.Views;
import io.trino.spi.connector.ConnectorMaterializedViewDefinition;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.RelationColumnsMetadata;
import io.trino.spi.connector.RelationCommentMetadata;
import io.trino.spi.connector.RelationType;
import io.trino.spi.connector.SchemaTableName;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Gatherers;

import static java.util.Objects.requireNonNull;

/// Describes a schema's tables and views, loading several at a time. One that cannot be read is logged and left out.
public record Relations(SeracCatalog catalog, TableDescriptions tables, Views views, ListingConfig config)
{
    private static final Logger log = Logger.get(Relations.class);

    @Inject
    public Relations {}

    Map<SchemaTableName, RelationType> types(ConnectorSession session, Optional<String> schema)
    {
        return ImmutableMap.copyOf(Maps.transformValues(listAll(session, schema), listed -> switch (listed.kind()) {
            case TABLE, FOREIGN_TABLE -> RelationType.TABLE;
            case MATERIALIZED_VIEW -> RelationType.MATERIALIZED_VIEW;
            case VIEW -> RelationType.VIEW;
        }));
    }

    Iterator<RelationColumnsMetadata> columns(ConnectorSession session, Optional<String> schema, UnaryOperator<Set<SchemaTableName>> filter)
    {
        return describe(listAll(session, schema), filter, (name, listed) -> switch (listed.kind()) {
            case TABLE -> tables.describe(session, listed).flatMap(TableDescriptions.Description::columns).map(columns -> RelationColumnsMetadata.forTable(name, columns));
            case VIEW, MATERIALIZED_VIEW -> views.columns(session, name);
            case FOREIGN_TABLE -> Optional.of(RelationColumnsMetadata.forRedirectedTable(name));
        });
    }

    Iterator<RelationCommentMetadata> comments(ConnectorSession session, Optional<String> schema, UnaryOperator<Set<SchemaTableName>> filter)
    {
        return describe(listAll(session, schema), filter, (name, listed) -> switch (listed.kind()) {
            case TABLE -> tables.describe(session, listed).map(table -> RelationCommentMetadata.forRelation(name, table.comment()));
            case VIEW, MATERIALIZED_VIEW -> views.comment(session, name);
            case FOREIGN_TABLE -> Optional.of(RelationCommentMetadata.forRedirectedTable(name));
        });
    }

    Map<SchemaTableName, ConnectorViewDefinition> viewDefinitions(ConnectorSession session, Optional<String> schema)
    {
        return ImmutableMap.copyOf(load(catalog.listViews(session, schema), name -> views.find(session, name).map(view -> Map.entry(name, view))));
    }

    Map<SchemaTableName, ConnectorMaterializedViewDefinition> materializedViewDefinitions(ConnectorSession session, Optional<String> schema)
    {
        return ImmutableMap.copyOf(load(names(session, schema, RelationKind.MATERIALIZED_VIEW), name -> views.findMaterialized(session, name).map(view -> Map.entry(name, view))));
    }

    List<SchemaTableName> names(ConnectorSession session, Optional<String> schema, RelationKind kind)
    {
        return List.copyOf(Maps.filterValues(catalog.listAll(session, schema), listed -> listed.kind() == kind).keySet());
    }

    /// Without a catalog to redirect them to, foreign tables could not be opened.
    private Map<SchemaTableName, Listed> listAll(ConnectorSession session, Optional<String> schema)
    {
        boolean redirects = Redirection.hiveCatalog(session).isPresent();
        return Maps.filterValues(catalog.listAll(session, schema), listed -> redirects || listed.kind() != RelationKind.FOREIGN_TABLE);
    }

    private <T> Iterator<T> describe(Map<SchemaTableName, Listed> listing, UnaryOperator<Set<SchemaTableName>> filter, BiFunction<SchemaTableName, Listed, Optional<T>> describer)
    {
        Function<SchemaTableName, Optional<T>> loader = name -> describer.apply(name, requireNonNull(listing.get(name)));
        List<T> described = new ArrayList<>();
        List<SchemaTableName> unknown = new ArrayList<>();
        for (SchemaTableName name : filter.apply(listing.keySet())) {
            // Handing a cached table to another thread costs more than describing it
            if (tables.isCached(requireNonNull(listing.get(name)))) {
                orLeaveOut(name, () -> loader.apply(name)).ifPresent(described::add);
            }
            else {
                unknown.add(name);
            }
        }
        described.addAll(load(unknown, loader));
        return described.iterator();
    }

    private <T> List<T> load(List<SchemaTableName> names, Function<SchemaTableName, Optional<T>> loader)
    {
        return Lists.partition(names, Math.max(1, Math.ceilDiv(names.size(), config.getParallelism()))).stream()
                .gather(Gatherers.mapConcurrent(config.getParallelism(), share -> share.stream().flatMap(name -> orLeaveOut(name, () -> loader.apply(name)).stream()).toList()))
                .flatMap(List::stream)
                .toList();
    }

    static <T> Optional<T> orLeaveOut(Object name, Supplier<Optional<T>> loader)
    {
        try {
            return loader.get();
        }
        catch (RuntimeException e) {
            log.warn("Leaving %s out of a listing: %s", name, CatalogErrors.describe(e));
            return Optional.empty();
        }
    }
}
