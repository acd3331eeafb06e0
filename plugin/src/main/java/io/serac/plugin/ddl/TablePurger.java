package io.serac.plugin.ddl;

import io.serac.catalog.CatalogTable;
import io.trino.spi.connector.ConnectorSession;

/// Takes over `DROP TABLE` in a catalog that is set to delete a dropped table's files. Bound optionally.
public interface TablePurger
{
    /// Removes the name, then the files that the table owns.
    void purge(ConnectorSession session, CatalogTable table, Runnable removeName);
}
