package io.serac.plugin.ddl;

import com.google.inject.Inject;
import io.serac.catalog.SeracCatalog;
import io.serac.plugin.commit.Commits;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.SaveMode;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import org.apache.iceberg.Transaction;

import java.util.Optional;

/// Creates and drops tables.
public record TableLifecycle(SeracCatalog catalog, TableDefinitions definitions, Commits commits, Optional<TablePurger> purger)
{
    @Inject
    public TableLifecycle {}

    public void create(ConnectorSession session, ConnectorTableMetadata table, SaveMode saveMode)
    {
        try {
            Transaction staged = definitions.stage(session, table, saveMode == SaveMode.REPLACE);
            // An empty first snapshot gives branches, tags and rollbacks something to point to
            commits.commitStaged(staged, transaction -> transaction.newFastAppend().commit());
        }
        catch (TrinoException e) {
            if (saveMode != SaveMode.IGNORE || !e.getErrorCode().equals(StandardErrorCode.TABLE_ALREADY_EXISTS.toErrorCode())) {
                throw e;
            }
        }
    }

    public void drop(ConnectorSession session, SchemaTableName name)
    {
        drop(session, name, () -> catalog.dropTable(session, name));
    }

    /// Deletes the table's files too, if the catalog is set to.
    public void drop(ConnectorSession session, SchemaTableName name, Runnable removeName)
    {
        if (purger.isPresent()) {
            purger.orElseThrow().purge(session, catalog.loadTable(session, name).orElseThrow(() -> new TableNotFoundException(name)), removeName);
        }
        else {
            removeName.run();
        }
    }
}
