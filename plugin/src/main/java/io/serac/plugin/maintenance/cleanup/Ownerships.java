package io.serac.plugin.maintenance.cleanup;

import com.google.inject.Inject;
import io.serac.catalog.CatalogTable;
import io.serac.planner.ScanPlanner;
import io.serac.plugin.folder.Neighbours;
import io.trino.spi.connector.ConnectorSession;

/// Makes the [Ownership] of a table.
public record Ownerships(Neighbours neighbours, ScanPlanner planner)
{
    @Inject
    public Ownerships {}

    /// Refuses a table whose files may not be deleted at all.
    Ownership of(ConnectorSession session, CatalogTable table)
    {
        Ownership.checkCanDelete(table, table.metadata());
        return new Ownership(table, neighbours.of(session, table), planner);
    }
}
