package io.serac.plugin.ddl;

import com.google.common.collect.Maps;
import com.google.inject.Inject;
import io.serac.catalog.RelationKind;
import io.serac.catalog.SeracCatalog;
import io.serac.plugin.ddl.property.SqlProperties;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.security.TrinoPrincipal;

import java.util.Map;
import java.util.Optional;

import static io.trino.spi.security.PrincipalType.USER;

/// Creates, describes and drops schemas.
public record Schemas(SeracCatalog catalog, TableLifecycle tables, MaterializedViewDropper materializedViews)
{
    @Inject
    public Schemas {}

    void create(ConnectorSession session, String name, Map<String, Object> properties, TrinoPrincipal owner)
    {
        catalog.createNamespace(session, name, Optional.ofNullable((String) properties.get(SqlProperties.LOCATION)));
        // A catalog that keeps owners has recorded the session's user
        if (!owner.equals(new TrinoPrincipal(USER, session.getUser())) && catalog.namespaceOwner(session, name).isPresent()) {
            catalog.setNamespaceOwner(session, name, owner);
        }
    }

    Map<String, Object> properties(ConnectorSession session, String name)
    {
        String location = catalog.namespaceProperties(session, name).get(SeracCatalog.LOCATION);
        return location == null ? Map.of() : Map.of(SqlProperties.LOCATION, location);
    }

    void drop(ConnectorSession session, String name, boolean cascade)
    {
        if (cascade) {
            // Their storage tables may be hidden, or in other schemas
            Maps.filterValues(catalog.listAll(session, Optional.of(name)), listed -> listed.kind() == RelationKind.MATERIALIZED_VIEW).keySet()
                    .forEach(view -> materializedViews.drop(session, view));
            catalog.listViews(session, Optional.of(name)).forEach(view -> catalog.dropView(session, view));
            catalog.listTables(session, Optional.of(name)).forEach(table -> tables.drop(session, table));
        }
        catalog.dropNamespace(session, name);
    }
}
