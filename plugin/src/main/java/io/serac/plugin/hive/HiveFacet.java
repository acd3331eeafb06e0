package io.serac.plugin.hive;

import io.serac.plugin.connector.Facet;
import io.trino.spi.connector.CatalogSchemaTableName;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;

import java.util.Optional;

public interface HiveFacet
        extends Facet
{
    @Override
    default Optional<CatalogSchemaTableName> redirectTable(ConnectorSession session, SchemaTableName name)
    {
        return Redirection.target(session, transaction(), name);
    }
}
