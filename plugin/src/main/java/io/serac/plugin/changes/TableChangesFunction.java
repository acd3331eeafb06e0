package io.serac.plugin.changes;

import com.google.inject.Inject;
import io.serac.catalog.CatalogTable;
import io.serac.plugin.connector.TableAccess;
import io.serac.plugin.connector.Transactions;
import io.serac.plugin.inspect.FunctionScan;
import io.serac.plugin.table.TableVersion;
import io.serac.plugin.table.Tables;
import io.serac.plugin.table.Versions;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableVersion;
import io.trino.spi.connector.PointerType;
import io.trino.spi.function.table.Argument;
import org.apache.iceberg.util.SnapshotUtil;

import java.util.List;
import java.util.Map;

import static io.trino.spi.StandardErrorCode.INVALID_FUNCTION_ARGUMENT;
import static io.trino.spi.type.BigintType.BIGINT;
import static org.apache.iceberg.types.Types.NestedField.required;

/// `table_changes`: the rows that each commit after one snapshot, up to another, inserted and deleted.
final class TableChangesFunction
        extends HistoryFunction
{
    private static final String START = "START_SNAPSHOT_ID";
    private static final String END = "END_SNAPSHOT_ID";

    private final Tables tables;

    @Inject
    TableChangesFunction(Transactions transactions, Tables tables)
    {
        super(transactions, "table_changes", "Lists the rows that were inserted and deleted between two snapshots", List.of(argument(START, BIGINT).build(), argument(END, BIGINT).build()));
        this.tables = tables;
    }

    @Override
    protected FunctionScan call(ConnectorSession session, CatalogTable table, Map<String, Argument> arguments, ConnectorAccessControl accessControl)
    {
        long start = Versions.snapshot(table, (long) required(arguments, START)).snapshotId();
        long end = (long) required(arguments, END);
        TableVersion version = Versions.resolve(session, table, new ConnectorTableVersion(PointerType.TARGET_ID, BIGINT, end));
        TableAccess.checkCanReadAll(accessControl, table.name(), version.schema());
        if (!SnapshotUtil.isAncestorOf(end, start, table.metadata()::snapshot)) {
            throw new TrinoException(INVALID_FUNCTION_ARGUMENT, "Starting snapshot (exclusive) %s is not a parent ancestor of end snapshot %s of table %s, or snapshots between them have expired"
                    .formatted(start, end, table.name()));
        }
        return new ChangesHandle(version, start, tables.columns(version.schema()));
    }
}
