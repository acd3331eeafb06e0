package io.serac.plugin.changes;

import com.google.common.collect.Streams;
import com.google.inject.Inject;
import io.serac.catalog.CatalogTable;
import io.serac.planner.schema.Column;
import io.serac.plugin.connector.Transactions;
import io.serac.plugin.inspect.FunctionScan;
import io.serac.plugin.table.TableVersion;
import io.serac.plugin.table.Versions;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorPageSourceProviderFactory;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.connector.FixedPageSource;
import io.trino.spi.connector.FixedSplitSource;
import io.trino.spi.connector.MemoryContext;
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
        implements ConnectorSplitManager, ConnectorPageSourceProviderFactory, ConnectorPageSourceProvider
{
    private static final List<Column> COLUMNS = List.of(resultColumn(0, "snapshot_id", BIGINT), resultColumn(1, "committed_at", TIMESTAMP_TZ_MILLIS));

    public record Call(TableVersion version, Split split)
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

    /// @param rows the native values of each row
    public record Split(List<List<Long>> rows)
            implements ConnectorSplit
    {
        @Override
        public long getRetainedSizeInBytes()
        {
            return 80L * rows.size();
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
        return new Call(TableVersion.of(table, newest, metadata.schema(), Optional.empty()), new Split(rows));
    }

    @Override
    public ConnectorSplitSource getSplits(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableHandle call, Set<ColumnHandle> dynamicFilterColumns, Constraint constraint)
    {
        return new FixedSplitSource(((Call) call).split());
    }

    @Override
    public ConnectorPageSourceProvider createPageSourceProvider()
    {
        return this;
    }

    @Override
    public ConnectorPageSource createPageSource(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorSplit split,
            ConnectorTableHandle call,
            Optional<ConnectorTableCredentials> credentials,
            List<ColumnHandle> columns,
            DynamicFilter dynamicFilter,
            MemoryContext memory)
    {
        List<List<Long>> rows = ((Split) split).rows();
        Block[] blocks = columns.stream()
                .map(COLUMNS::indexOf)
                .map(index -> new LongArrayBlock(rows.size(), Optional.empty(), rows.stream().mapToLong(row -> row.get(index)).toArray()))
                .toArray(Block[]::new);
        return new FixedPageSource(List.of(new Page(rows.size(), blocks)));
    }
}
