package io.serac.plugin.maintenance.rewrite;

import com.google.common.collect.Lists;
import com.google.inject.Inject;
import io.airlift.slice.Slice;
import io.serac.catalog.CatalogTable;
import io.serac.common.filter.Filter;
import io.serac.planner.DeleteIndex;
import io.serac.plugin.connector.TableAccess;
import io.serac.plugin.connector.TransactionState;
import io.serac.plugin.execute.ExecuteHandle;
import io.serac.plugin.execute.Invocation;
import io.serac.plugin.execute.ReportSink;
import io.serac.plugin.execute.TableProcedure;
import io.serac.plugin.read.TableReaders;
import io.serac.plugin.scan.FileChoice;
import io.serac.plugin.write.PendingWrite;
import io.serac.plugin.write.WriteConfig;
import io.serac.plugin.write.change.TableRows;
import io.serac.plugin.write.change.TableRows.Found;
import io.serac.plugin.write.file.DataWriters;
import io.serac.plugin.write.file.NewFile;
import io.serac.plugin.write.file.WriteTarget;
import io.trino.spi.connector.BeginTableExecuteResult;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorExpressionEvaluator;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableExecuteHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableLayout;
import io.trino.spi.connector.RetryMode;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.session.PropertyMetadata;
import org.apache.iceberg.TableProperties;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import static java.util.Objects.requireNonNull;

/// `optimize(...) [WHERE ...]`, with the arguments of [RewriteOptions].
public record Optimize(RewriteCommits commits, TableReaders readers, DataWriters writers, WriteConfig config, ConnectorExpressionEvaluator evaluator)
        implements TableProcedure.Distributed
{
    public record Handle(String procedure, SchemaTableName tableName, String writeId)
            implements ExecuteHandle
    {
        @Override
        public String toString()
        {
            return procedure + " on " + tableName;
        }
    }

    private record Request(RewriteOptions options, WriteTarget target, RetryMode retryMode) {}

    private record Requests(Map<String, Request> byWriteId) {}

    @Inject
    public Optimize {}

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return RewriteOptions.ARGUMENTS;
    }

    /// The figures for a `WHERE` tell of the rows that match it.
    @Override
    public void checkAccess(ConnectorAccessControl accessControl, Invocation invocation)
    {
        TableAccess.checkCanReadAll(accessControl, invocation.table().name(), invocation.table().metadata().schema());
        accessControl.checkCanInsertIntoTable(null, invocation.table().name(), Optional.empty());
    }

    @Override
    public ExecuteHandle plan(Invocation invocation)
    {
        WriteTarget plain = WriteTarget.of(invocation.session(), invocation.table());
        RewriteOptions options = RewriteOptions.of(invocation, plain.settings().positive(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES).orElse(config.getTargetFileSize().toBytes()));
        WriteTarget target = options.applyTo(plain, invocation.table().metadata());
        writers.check(target);
        requests(invocation.transaction()).put(target.writeId(), new Request(options, target, invocation.retryMode()));
        FileChoice.expect(invocation.session(), invocation.transaction());
        return new Handle(invocation.procedure(), target.name(), target.writeId());
    }

    @Override
    public Set<ColumnHandle> columns(ExecuteHandle handle, Collection<ColumnHandle> available)
    {
        return Set.of(ReportSink.COLUMN);
    }

    @Override
    public Optional<ConnectorTableLayout> layout(ConnectorSession session, TransactionState transaction, ExecuteHandle handle)
    {
        return Optional.empty();
    }

    @Override
    public BeginTableExecuteResult<ConnectorTableExecuteHandle, ConnectorTableHandle> begin(ConnectorSession session, TransactionState transaction, ExecuteHandle handle, ConnectorTableHandle source)
    {
        Request request = requireNonNull(requests(transaction).get(((Handle) handle).writeId()));
        CatalogTable table = transaction.table(session, handle.tableName());
        FileChoice choice = FileChoice.of(source);
        TableRows rows = new TableRows(session, choice.version(), table.credentials(), readers);

        // A filtered scan would leave out the deletes of rows that do not match
        DeleteIndex deletes = rows.scan(Filter.all()).deletes();
        List<Found> files = Lists.transform(rows.files(choice.filter(), choice.mayMatch(session, evaluator, table.storage())), file -> new Found(file.entry(), deletes, true));
        List<List<Found>> groups = new FileGroups(choice.version().files(), request.target().layout().specId(), request.options()).of(files);

        new Rewrite(table, request.options(), request.target(), rows, groups).begin(transaction);
        PendingWrite.begin(transaction, table, request.target(), request.retryMode(), readers.executor());
        return new BeginTableExecuteResult<>(handle, new RewriteScan(choice.version(), request.target(), request.options().zOrderIds()));
    }

    @Override
    public Map<String, Long> finish(ConnectorSession session, TransactionState transaction, ExecuteHandle handle, Collection<Slice> fragments, List<Object> splitsInfo)
    {
        Rewrite rewrite = Rewrite.of(transaction, ((Handle) handle).writeId());
        Map<Integer, List<NewFile>> written = RewriteReport.byGroup(fragments);
        List<String> paths = written.values().stream().flatMap(List::stream).map(file -> file.file().path()).toList();
        Map<String, Long> figures = new LinkedHashMap<>();
        PendingWrite.of(transaction, rewrite.target()).finish(paths, () -> figures.putAll(commits.commit(session, rewrite, written)));
        transaction.forget(handle.tableName());
        return figures;
    }

    private static Map<String, Request> requests(TransactionState transaction)
    {
        return transaction.attachment(Requests.class, () -> new Requests(new ConcurrentHashMap<>())).byWriteId();
    }
}
