package io.serac.plugin.changes;

import com.google.common.collect.Streams;
import com.google.inject.Inject;
import io.serac.catalog.CatalogTable;
import io.serac.planner.schema.Column;
import io.serac.plugin.connector.Transactions;
import io.serac.plugin.inspect.FunctionScan;
import io.serac.plugin.table.TableVersion;
import io.serac.plugin.table.Versions;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.function.table.Argument;
import io.trino.spi.type.DateTimeEncoding;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MILLIS;

/// `ancestors_of`: a snapshot, its parent, and so on as far back as the table remembers.
final class AncestorsFunction
        extends HistoryFunction
        implements ConnectorSplitManager
{
    private static final List<Column> COLUMNS = List.of(resultColumn(0, "snapshot_id", BIGINT), resultColumn(1, "committed_at", TIMESTAMP_TZ_MILLIS));

    /// @param rows the native values of each row
    public record Call(TableVersion version, List<List<Long>> rows)
            implements FunctionScan
    {
        @Override
        public List<Column> columns()
        {
            return COLUMNS;
        }

        @Override
        public String toString()
        {
            return "ancestors of " + version;
        }
    }

    @Inject
    AncestorsFunction(Transactions transactions)
    {
        super(transactions, "ancestors_of", "Lists a snapshot and its ancestors", List.of(argument("SNAPSHOT_ID", BIGINT).defaultValue(null).build()));
    }

    @Override
    protected FunctionScan call(ConnectorSession session, CatalogTable table, Map<String, Argument> arguments, ConnectorAccessControl accessControl)
    {
        TableMetadata metadata = table.metadata();
        Snapshot newest = value(arguments, "SNAPSHOT_ID").map(id -> Versions.snapshot(table, (long) id)).orElse(metadata.currentSnapshot());
        List<List<Long>> rows = newest == null ? List.of() : Streams.stream(SnapshotUtil.ancestorsOf(newest.snapshotId(), metadata::snapshot))
                .map(snapshot -> List.of(snapshot.snapshotId(), DateTimeEncoding.packDateTimeWithZone(snapshot.timestampMillis(), session.getTimeZoneKey())))
                .toList();
        return new Call(TableVersion.of(table, newest, metadata.schema(), Optional.empty()), rows);
    }

    @Override
    public ConnectorSplitSource getSplits(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableHandle call, Set<ColumnHandle> dynamicFilterColumns, Constraint constraint)
    {
        return FixedRows.splits((Call) call, ((Call) call).rows());
    }
}
