package io.serac.plugin.archive;

import io.airlift.slice.Slice;
import io.serac.plugin.connector.TransactionState;
import io.serac.plugin.execute.ExecuteHandle;
import io.serac.plugin.execute.Invocation;
import io.serac.plugin.execute.ReportSink;
import io.serac.plugin.execute.TableProcedure;
import io.serac.plugin.read.TableReaders;
import io.serac.plugin.table.TableVersion;
import io.serac.plugin.table.VersionedHandle;
import io.serac.plugin.write.change.Parallel;
import io.serac.plugin.write.change.TableRows;
import io.serac.plugin.write.change.TableRows.Found;
import io.trino.spi.connector.BeginTableExecuteResult;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableExecuteHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableLayout;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.FixedSplitSource;
import io.trino.spi.connector.SchemaTableName;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

/// A procedure that handles files one by one on the coordinator. It is [Distributed] only because no other kind takes a `WHERE`.
abstract class FileProcedure<O extends Enum<O>>
        implements TableProcedure.Distributed
{
    public record Handle(String procedure, SchemaTableName tableName, String id)
            implements ExecuteHandle
    {
        @Override
        public String toString()
        {
            return procedure + " on " + tableName;
        }
    }

    /// Stands in the plan for the table, of which no row is read.
    public record NoRows(TableVersion version)
            implements VersionedHandle {}

    static final class NoSplits
            implements ConnectorSplitManager
    {
        @Override
        public ConnectorSplitSource getSplits(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableHandle table, Set<ColumnHandle> dynamicFilterColumns, Constraint constraint)
        {
            return new FixedSplitSource(List.of(), List.of());
        }
    }

    private record Pending(Map<String, Invocation> invocations, Map<String, List<Found>> files) {}

    private record Result<O>(O outcome, long bytes) {}

    private final S3Clients clients;
    private final TableReaders readers;
    private final Class<O> outcomes;

    /// @param outcomes what can become of a file; each names a figure, and the first also has its bytes counted
    FileProcedure(S3Clients clients, TableReaders readers, Class<O> outcomes)
    {
        this.clients = clients;
        this.readers = readers;
        this.outcomes = outcomes;
    }

    /// Refuses wrong arguments.
    abstract void prepare(Invocation invocation);

    /// @param source the table with the `WHERE` pushed into it
    abstract List<Found> choose(Invocation invocation, TableRows table, ConnectorTableHandle source);

    abstract O handle(Invocation invocation, S3Objects objects, Found file, StoredObject object);

    @Override
    public final ExecuteHandle plan(Invocation invocation)
    {
        prepare(invocation);
        clients.checkSupported(invocation.table());
        invocation.table().checkWritable();
        String id = UUID.randomUUID().toString();
        pending(invocation.transaction()).invocations().put(id, invocation);
        return new Handle(invocation.procedure(), invocation.table().name(), id);
    }

    @Override
    public final Set<ColumnHandle> columns(ExecuteHandle handle, Collection<ColumnHandle> available)
    {
        return Set.of(ReportSink.COLUMN);
    }

    @Override
    public final Optional<ConnectorTableLayout> layout(ConnectorSession session, TransactionState transaction, ExecuteHandle handle)
    {
        return Optional.empty();
    }

    @Override
    public final BeginTableExecuteResult<ConnectorTableExecuteHandle, ConnectorTableHandle> begin(ConnectorSession session, TransactionState transaction, ExecuteHandle handle, ConnectorTableHandle source)
    {
        String id = ((Handle) handle).id();
        Invocation invocation = requireNonNull(pending(transaction).invocations().get(id));
        TableVersion version = VersionedHandle.version(source);
        pending(transaction).files().put(id, choose(invocation, new TableRows(session, version, invocation.table().credentials(), readers), source));
        return new BeginTableExecuteResult<>(handle, new NoRows(version));
    }

    @Override
    public final Map<String, Long> finish(ConnectorSession session, TransactionState transaction, ExecuteHandle handle, Collection<Slice> fragments, List<Object> splitsInfo)
    {
        String id = ((Handle) handle).id();
        Invocation invocation = requireNonNull(pending(transaction).invocations().get(id));
        List<Found> files = requireNonNull(pending(transaction).files().get(id));
        List<Result<O>> results = clients.use(invocation.table(), objects -> {
            Function<Found, Result<O>> work = file -> {
                StoredObject object = objects.describe(file.entry());
                return new Result<>(handle(invocation, objects, file, object), object.size());
            };
            return Parallel.map(files, work, readers.executor());
        });

        Map<String, Long> figures = new LinkedHashMap<>();
        for (O outcome : outcomes.getEnumConstants()) {
            LongSummaryStatistics sizes = results.stream().filter(result -> result.outcome() == outcome).mapToLong(Result::bytes).summaryStatistics();
            String name = outcome.name().toLowerCase(ENGLISH);
            figures.put(name + "_files_count", sizes.getCount());
            if (outcome.ordinal() == 0) {
                figures.put(name + "_bytes", sizes.getSum());
            }
        }
        return figures;
    }

    private static Pending pending(TransactionState transaction)
    {
        return transaction.attachment(Pending.class, () -> new Pending(new ConcurrentHashMap<>(), new ConcurrentHashMap<>()));
    }
}
