package io.serac.plugin.archive;

import com.google.inject.Inject;
import io.serac.catalog.CatalogTable;
import io.serac.common.filter.Filter;
import io.serac.planner.schema.Column;
import io.serac.plugin.changes.FixedRows;
import io.serac.plugin.changes.HistoryFunction;
import io.serac.plugin.connector.Transactions;
import io.serac.plugin.inspect.FunctionScan;
import io.serac.plugin.read.TableReaders;
import io.serac.plugin.table.TableVersion;
import io.serac.plugin.write.change.Parallel;
import io.serac.plugin.write.change.TableRows;
import io.serac.plugin.write.change.TableRows.Found;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.function.table.Argument;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;

/// `check_archive_status`: the current data files and their bytes, by storage class.
final class ArchiveStatusFunction
        extends HistoryFunction
        implements ConnectorSplitManager
{
    private static final String BY_PARTITION = "GROUP_BY_PARTITION";
    private static final List<Column> COLUMNS = List.of(
            resultColumn(0, "partition", VARCHAR),
            resultColumn(1, "storage_class", VARCHAR),
            resultColumn(2, "status", VARCHAR),
            resultColumn(3, "file_count", BIGINT),
            resultColumn(4, "total_size", BIGINT));

    public record Call(TableVersion version, boolean byPartition)
            implements FunctionScan
    {
        @Override
        public List<Column> columns()
        {
            return byPartition ? COLUMNS : COLUMNS.subList(1, COLUMNS.size());
        }

        @Override
        public String toString()
        {
            return "archive status of " + version;
        }
    }

    private record Group(String partition, String storageClass, String status) {}

    private record Row(Group group, long files, long bytes)
    {
        Row plus(Row other)
        {
            return new Row(group, files + other.files, bytes + other.bytes);
        }

        List<Object> values()
        {
            return List.of(utf8Slice(group.partition()), utf8Slice(group.storageClass()), utf8Slice(group.status()), files, bytes);
        }
    }

    private final Transactions transactions;
    private final S3Clients clients;
    private final TableReaders readers;

    @Inject
    ArchiveStatusFunction(Transactions transactions, S3Clients clients, TableReaders readers)
    {
        super(transactions, "check_archive_status", "Counts data files by storage class", List.of(argument(BY_PARTITION, BOOLEAN).defaultValue(false).build()));
        this.transactions = transactions;
        this.clients = clients;
        this.readers = readers;
    }

    @Override
    protected FunctionScan call(ConnectorSession session, CatalogTable table, Map<String, Argument> arguments, ConnectorAccessControl accessControl)
    {
        clients.checkSupported(table);
        return new Call(TableVersion.current(table), (boolean) required(arguments, BY_PARTITION));
    }

    @Override
    public ConnectorSplitSource getSplits(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableHandle handle, Set<ColumnHandle> dynamicFilterColumns, Constraint constraint)
    {
        Call call = (Call) handle;
        CatalogTable table = transactions.state(transaction).table(session, call.version().name());
        List<Found> files = new TableRows(session, call.version(), table.credentials(), readers).files(Filter.all(), _ -> true);
        Map<Group, Row> rows = new LinkedHashMap<>();
        clients.use(table, objects -> Parallel.map(files, file -> row(call, file, objects.describe(file.entry())), readers.executor()))
                .forEach(row -> rows.merge(row.group(), row, Row::plus));
        return FixedRows.splits(call, rows.values().stream().map(row -> row.values().subList(call.byPartition() ? 0 : 1, COLUMNS.size())).toList());
    }

    private static Row row(Call call, Found file, StoredObject object)
    {
        String partition = call.byPartition() ? call.version().files().layout(file.entry().partition().specId()).display(file.entry().partition()) : "";
        return new Row(new Group(partition, object.storageClass(), object.availability().name().toLowerCase(ENGLISH)), 1, object.size());
    }
}
