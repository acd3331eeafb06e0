package io.serac.plugin.commit;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.inject.Inject;
import io.serac.catalog.CatalogConfig;
import io.serac.catalog.CatalogErrors;
import io.serac.catalog.CatalogTable;
import io.serac.common.BoundedCache;
import io.serac.plugin.commit.Attempt.LostRaceException;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.security.ConnectorIdentity;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.exceptions.ValidationException;
import org.weakref.jmx.Managed;
import org.weakref.jmx.Nested;

import java.lang.ref.Reference;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

import static io.serac.common.SeracErrorCode.ICEBERG_COMMIT_ERROR;
import static io.serac.common.SeracErrorCode.ICEBERG_COMMIT_STATE_UNKNOWN;

/// The one way to change a table. Each failure is a coded `TrinoException`, and unless [#outcomeUnknown] says so, nothing was committed.
///
/// This server's commits to one table take turns, so they race only with other servers and engines.
public final class Commits
{
    private final LoadingCache<String, TableQueue> queues = Caffeine.newBuilder().weakValues().build(_ -> new TableQueue());
    private final Crowds crowds = new Crowds();
    private final BoundedCache<KeptFiles.Key, byte[]> keptFiles;
    private final ExecutorService executor;

    @Inject
    public Commits(CatalogConfig config, ExecutorService executor)
    {
        this.keptFiles = KeptFiles.newCache(config.getMetadataCacheSize().toBytes() / 2);
        this.executor = executor;
    }

    @Managed
    @Nested
    public BoundedCache<?, ?> getKeptFiles()
    {
        return keptFiles;
    }

    private interface Queued<T>
    {
        T run(TableQueue queue)
                throws InterruptedException;
    }

    /// Calls `change` with a transaction on the table's newest version and commits it. After a lost race, it starts over.
    ///
    /// @param change commits its updates to the transaction, and reads the table from `transaction.table()`
    public void commit(CatalogTable table, Consumer<Transaction> change)
    {
        commitAndGet(table, withResult(change));
    }

    /// As [#commit], returning what the successful call of `change` returned.
    public <T> T commitAndGet(CatalogTable table, Function<Transaction, T> change)
    {
        table.checkWritable();
        return queued(table, queue -> queue.inTurn(() -> commitNow(table, change)));
    }

    /// As [#commit], but the same user's other such changes that are waiting for the table may share the transaction.
    /// Each version of a table repeats all its snapshots, so fewer versions save much time and storage.
    public void commitShared(ConnectorSession session, CatalogTable table, Consumer<Transaction> change)
    {
        table.checkWritable();
        ConnectorIdentity user = session.getIdentity();
        // The catalog sees one statement's name for the table, and its credentials
        Object group = List.of(table.name(), user.getUser(), user.getGroups(), user.getExtraCredentials());
        Duration patience = crowds.arrive(List.of(table.identity(), user.getUser()), session.getStart(), Instant.now());
        queued(table, queue -> {
            queue.together(group, patience, change, changes -> commitNow(table, withResult(changes)), executor);
            return true;
        });
    }

    /// As [#commit], for the table that `staged` is about to create or replace.
    ///
    /// @param staged has no snapshot of its own: `change` makes the first
    public void commitStaged(Transaction staged, Consumer<Transaction> change)
    {
        CatalogTable table = CatalogTable.stagedBy(staged);
        TableOperations operations = operations(table.table());
        TableMetadata replaced = operations.current();
        queued(table, queue -> queue.inTurn(() -> retried(table, () -> Attempt.runStaged(table.name(), operations, replaced, table.metadata(), new KeptFiles(keptFiles, table.identity()), withResult(change)))));
    }

    /// Whether the commit may have happened, in which case its files must stay.
    public static boolean outcomeUnknown(Throwable failure)
    {
        return failure instanceof TrinoException coded && coded.getErrorCode().equals(ICEBERG_COMMIT_STATE_UNKNOWN.toErrorCode());
    }

    /// The table with the transaction's updates so far.
    public static TableMetadata metadata(Transaction transaction)
    {
        return operations(transaction.table()).current();
    }

    /// Adds a change for which Iceberg has no update class.
    public static void edit(Transaction transaction, UnaryOperator<TableMetadata> change)
    {
        TableMetadata current = metadata(transaction);
        operations(transaction.table()).commit(current, change.apply(current));
    }

    private <T> T queued(CatalogTable table, Queued<T> commit)
    {
        TableQueue queue = queues.get(table.identity());
        try {
            return commit.run(queue);
        }
        catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TrinoException(ICEBERG_COMMIT_ERROR, "Interrupted while waiting to commit to table " + table.name(), e);
        }
        finally {
            Reference.reachabilityFence(queue);
        }
    }

    private <T> T commitNow(CatalogTable table, Function<Transaction, T> change)
    {
        return retried(table, () -> Attempt.run(table.name(), operations(table.table()), new KeptFiles(keptFiles, table.identity()), change));
    }

    private static Function<Transaction, Boolean> withResult(Consumer<Transaction> change)
    {
        return transaction -> {
            change.accept(transaction);
            return true;
        };
    }

    private static <T> T retried(CatalogTable table, Supplier<T> attempt)
    {
        try {
            return Retries.run(table.metadata(), attempt);
        }
        catch (LostRaceException | ValidationException e) {
            throw new TrinoException(ICEBERG_COMMIT_ERROR, "Failed to commit to table %s because of a concurrent change; retry the statement: %s".formatted(table.name(), e.getMessage()), e);
        }
        catch (RuntimeException e) {
            throw CatalogErrors.translate("commit to table", table.name(), e);
        }
    }

    private static TableOperations operations(Table table)
    {
        return ((HasTableOperations) table).operations();
    }
}
