package io.serac.plugin.maintenance;

import com.google.inject.Inject;
import io.serac.catalog.CatalogTable;
import io.serac.catalog.SeracCatalog;
import io.serac.plugin.commit.Commits;
import io.serac.plugin.connector.Procedures;
import io.serac.plugin.execute.Invocation;
import io.serac.plugin.execute.TableProcedure;
import io.serac.plugin.table.Versions;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.procedure.Procedure.Argument;
import io.trino.spi.session.PropertyMetadata;
import org.apache.iceberg.Snapshot;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;
import static io.trino.spi.session.PropertyMetadata.longProperty;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.VarcharType.VARCHAR;

/// Points the main branch at another snapshot. Later snapshots stay until they expire, so it can be undone.
public record Rollback(SeracCatalog catalog, Commits commits)
{
    @Inject
    public Rollback {}

    /// `rollback_to_snapshot(snapshot_id)`. As in the bundled connector, the snapshot need not be an ancestor.
    public record ToSnapshot(Rollback rollback)
            implements TableProcedure.Local
    {
        @Inject
        public ToSnapshot {}

        @Override
        public List<PropertyMetadata<?>> arguments()
        {
            return List.of(longProperty("snapshot_id", "Snapshot to make the current one", null, false));
        }

        @Override
        public void checkAccess(ConnectorAccessControl accessControl, Invocation invocation)
        {
            checkCanRollBack(accessControl, invocation.table().name());
        }

        @Override
        public Map<String, Long> run(Invocation invocation)
        {
            return rollback.setCurrent(invocation.table(), invocation.required("snapshot_id", Long.class));
        }
    }

    /// `rollback_to_timestamp(timestamp)`: to what `FOR TIMESTAMP AS OF` shows.
    public record ToTimestamp(Rollback rollback)
            implements TableProcedure.Local
    {
        @Inject
        public ToTimestamp {}

        @Override
        public List<PropertyMetadata<?>> arguments()
        {
            return List.of(Arguments.instant("timestamp", "Return to the snapshot that was current at this time"));
        }

        @Override
        public void checkAccess(ConnectorAccessControl accessControl, Invocation invocation)
        {
            checkCanRollBack(accessControl, invocation.table().name());
        }

        @Override
        public Map<String, Long> run(Invocation invocation)
        {
            return rollback.setCurrent(invocation.table(), Versions.snapshotIdAsOf(invocation.table(), invocation.required("timestamp", Instant.class)));
        }
    }

    Procedure procedure()
    {
        List<Argument> arguments = List.of(new Argument("SCHEMA", VARCHAR), new Argument("TABLE", VARCHAR), new Argument("SNAPSHOT_ID", BIGINT));
        return Procedures.of("rollback_to_snapshot", arguments, call -> {
            SchemaTableName name = call.tableName();
            checkCanRollBack(call.accessControl(), name);
            long snapshotId = call.optional(2, Long.class).orElseThrow(() -> new TrinoException(INVALID_PROCEDURE_ARGUMENT, "snapshot_id cannot be null"));
            setCurrent(catalog.loadTable(call.session(), name).orElseThrow(() -> new TableNotFoundException(name)), snapshotId);
        });
    }

    private Map<String, Long> setCurrent(CatalogTable table, long snapshotId)
    {
        Versions.snapshot(table, snapshotId);
        return commits.commitAndGet(table, transaction -> {
            Map<String, Long> figures = new LinkedHashMap<>();
            if (transaction.table().currentSnapshot() instanceof Snapshot previous) {
                figures.put("previous_snapshot_id", previous.snapshotId());
            }
            transaction.manageSnapshots().setCurrentSnapshot(snapshotId).commit();
            figures.put("current_snapshot_id", snapshotId);
            return figures;
        });
    }

    /// Rows both appear and disappear.
    private static void checkCanRollBack(ConnectorAccessControl accessControl, SchemaTableName table)
    {
        accessControl.checkCanInsertIntoTable(null, table, Optional.empty());
        accessControl.checkCanDeleteFromTable(null, table, Optional.empty());
    }
}
