package io.serac.plugin.commit;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.serac.catalog.CatalogErrors;
import io.serac.catalog.CatalogTable;
import io.serac.plugin.commit.Attempt.LostRaceException;
import io.trino.spi.TrinoException;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.Tasks;

import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

import static io.serac.common.SeracErrorCode.ICEBERG_COMMIT_ERROR;
import static io.serac.common.SeracErrorCode.ICEBERG_COMMIT_STATE_UNKNOWN;
import static java.util.Objects.requireNonNull;
import static org.apache.iceberg.TableProperties.COMMIT_MAX_RETRY_WAIT_MS;
import static org.apache.iceberg.TableProperties.COMMIT_MIN_RETRY_WAIT_MS;
import static org.apache.iceberg.TableProperties.COMMIT_NUM_RETRIES;
import static org.apache.iceberg.TableProperties.COMMIT_TOTAL_RETRY_TIME_MS;
import static org.apache.iceberg.TableProperties.COMMIT_TOTAL_RETRY_TIME_MS_DEFAULT;

/// The one way to change a table. Each failure is a coded `TrinoException`, and unless [#outcomeUnknown] says so, nothing was committed.
///
/// This server's commits to one table take turns, so they race only with other servers and engines.
public final class Commits
{
    // For tables that set none. Iceberg's four retries are too few for a busy table, and its waits too long for so many
    private static final int RETRIES = 100;
    private static final int MIN_WAIT_MILLIS = 20;
    private static final int MAX_WAIT_MILLIS = 1000;

    private final LoadingCache<String, Lock> turns = Caffeine.newBuilder().weakValues().build(_ -> new ReentrantLock(true));

    /// Calls `change` with a transaction on the table's newest version and commits it. After a lost race, it starts over.
    ///
    /// @param change commits its updates to the transaction, and reads the table from `transaction.table()`
    public void commit(CatalogTable table, Consumer<Transaction> change)
    {
        commitAndGet(table, transaction -> {
            change.accept(transaction);
            return true;
        });
    }

    /// As [#commit], returning what the successful call of `change` returned.
    public <T> T commitAndGet(CatalogTable table, Function<Transaction, T> change)
    {
        table.checkWritable();
        TableMetadata settings = table.metadata();
        AtomicReference<T> result = new AtomicReference<>();
        inTurn(table, () -> Tasks.foreach(table)
                .retry(Math.clamp(settings.propertyTryAsInt(COMMIT_NUM_RETRIES, RETRIES), 0, Integer.MAX_VALUE - 1))
                .exponentialBackoff(
                        settings.propertyTryAsInt(COMMIT_MIN_RETRY_WAIT_MS, MIN_WAIT_MILLIS),
                        settings.propertyTryAsInt(COMMIT_MAX_RETRY_WAIT_MS, MAX_WAIT_MILLIS),
                        settings.propertyTryAsInt(COMMIT_TOTAL_RETRY_TIME_MS, COMMIT_TOTAL_RETRY_TIME_MS_DEFAULT),
                        1.5)
                .onlyRetryOn(LostRaceException.class)
                .run(_ -> result.set(Attempt.run(table.name(), operations(table.table()), change))));
        return requireNonNull(result.get());
    }

    /// Commits a transaction that creates or replaces a table.
    public void commitStaged(Transaction transaction)
    {
        inTurn(CatalogTable.stagedBy(transaction), transaction::commitTransaction);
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

    private void inTurn(CatalogTable table, Runnable commit)
    {
        Lock turn = turns.get(table.identity());
        try {
            turn.lockInterruptibly();
        }
        catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TrinoException(ICEBERG_COMMIT_ERROR, "Interrupted while waiting to commit to table " + table.name(), e);
        }
        try {
            commit.run();
        }
        catch (LostRaceException | ValidationException e) {
            throw new TrinoException(ICEBERG_COMMIT_ERROR, "Failed to commit to table %s because of a concurrent change; retry the statement: %s".formatted(table.name(), e.getMessage()), e);
        }
        catch (RuntimeException e) {
            throw CatalogErrors.translate("commit to table", table.name(), e);
        }
        finally {
            turn.unlock();
        }
    }

    private static TableOperations operations(Table table)
    {
        return ((HasTableOperations) table).operations();
    }
}
