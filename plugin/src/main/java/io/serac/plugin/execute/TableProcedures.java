package io.serac.plugin.execute;

import com.google.inject.Binder;
import com.google.inject.Inject;
import com.google.inject.Provider;
import io.serac.plugin.connector.TransactionState;
import io.serac.plugin.execute.TableProcedure.Distributed;
import io.serac.plugin.execute.TableProcedure.Local;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorTableExecuteHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableProcedureMetadata;

import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.MapBinder.newMapBinder;
import static com.google.inject.multibindings.Multibinder.newSetBinder;
import static io.serac.common.SeracErrorCode.ICEBERG_COMMIT_ERROR;
import static io.trino.spi.connector.TableProcedureExecutionMode.coordinatorOnly;
import static io.trino.spi.connector.TableProcedureExecutionMode.distributedWithFilteringAndRepartitioning;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

/// The table procedures, by name.
public record TableProcedures(Map<String, TableProcedure> byName)
{
    public record LocalHandle(String procedure, SchemaTableName tableName, String invocationId)
            implements ExecuteHandle
    {
        @Override
        public String toString()
        {
            return procedure + " on " + tableName;
        }
    }

    /// A local procedure runs in the transaction that planned it, so its arguments wait there and need no JSON form.
    private record Planned(Map<String, Invocation> invocations) {}

    @Inject
    public TableProcedures {}

    /// @param names the procedure's name and its aliases
    public static void bind(Binder binder, Class<? extends TableProcedure> type, String... names)
    {
        binder.bind(type).in(SINGLETON);
        Provider<? extends TableProcedure> procedure = binder.getProvider(type);
        for (String name : names) {
            newMapBinder(binder, String.class, TableProcedure.class).addBinding(name).to(type);
            Provider<TableProcedureMetadata> metadata = () -> new TableProcedureMetadata(
                    name.toUpperCase(ENGLISH),
                    Local.class.isAssignableFrom(type) ? coordinatorOnly() : distributedWithFilteringAndRepartitioning(),
                    procedure.get().arguments());
            newSetBinder(binder, TableProcedureMetadata.class).addBinding().toProvider(metadata);
        }
    }

    ExecuteHandle plan(ConnectorAccessControl accessControl, Invocation invocation)
    {
        TableProcedure procedure = named(invocation.procedure());
        procedure.checkAccess(accessControl, invocation);
        if (procedure instanceof Distributed distributed) {
            return distributed.plan(invocation);
        }
        String id = UUID.randomUUID().toString();
        planned(invocation.transaction()).put(id, invocation);
        return new LocalHandle(invocation.procedure(), invocation.table().name(), id);
    }

    Map<String, Long> run(TransactionState transaction, LocalHandle handle)
    {
        // Removing it keeps a retried task from running it twice
        Invocation invocation = planned(transaction).remove(handle.invocationId());
        if (invocation == null) {
            throw new TrinoException(ICEBERG_COMMIT_ERROR, "Procedure %s has already been started; check the table before you retry".formatted(handle));
        }
        return ((Local) named(handle.procedure())).run(invocation);
    }

    Distributed distributed(ConnectorTableExecuteHandle handle)
    {
        return (Distributed) named(((ExecuteHandle) handle).procedure());
    }

    private TableProcedure named(String name)
    {
        return requireNonNull(byName.get(name), name);
    }

    private static Map<String, Invocation> planned(TransactionState transaction)
    {
        return transaction.attachment(Planned.class, () -> new Planned(new ConcurrentHashMap<>())).invocations();
    }
}
