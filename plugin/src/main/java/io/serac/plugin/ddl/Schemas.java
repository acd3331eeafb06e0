package io.serac.plugin.ddl;

import com.google.inject.Inject;
import io.serac.catalog.SeracCatalog;
import io.serac.plugin.execute.TableProcedures;
import io.trino.spi.connector.ConnectorSession;

import java.util.Map;
import java.util.Optional;

/// Lists and creates schemas.
public record Schemas(SeracCatalog catalog, TableLifecycle lifecycle, TableProcedures procedures)
{
    @Inject
    public Schemas {}

    void create(ConnectorSession session, String name, Map<String, Object> properties)
    {
        catalog.createNamespace(session, name, Optional.ofNullable((String) properties.get(SeracCatalog.LOCATION)));
    }
}
