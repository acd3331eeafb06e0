package io.serac.plugin.inspect;

import io.serac.plugin.connector.Facet;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;

import java.util.Optional;

public interface InspectFacet
        extends Facet
{
    MetadataTables metadataTables();

    @Override
    default Optional<SystemTable> getSystemTable(ConnectorSession session, SchemaTableName name)
    {
        return metadataTables().find(session, transaction(), name);
    }
}
