package io.serac.plugin.write;

import com.google.common.primitives.Longs;
import io.airlift.log.Logger;
import io.serac.catalog.CatalogTable;
import io.serac.plugin.commit.Commits;
import io.serac.plugin.connector.TransactionState;
import io.serac.plugin.write.file.OutputFiles;
import io.serac.plugin.write.file.WriteTarget;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.RetryMode;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableProperties;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.serac.common.SeracErrorCode.ICEBERG_COMMIT_ERROR;
import static io.serac.common.SeracErrorCode.ICEBERG_COMMIT_STATE_UNKNOWN;
import static java.util.Objects.requireNonNull;

/// One statement's files between its start and its commit, as the coordinator sees them. It commits at most once,
/// and deletes files only when it is sure that no snapshot has them.
///
/// A writer that fails deletes its own files. One that had finished cannot, and the engine drops what it reported,
/// so its files are found by their names.
public final class PendingWrite
{
    private static final Logger log = Logger.get(PendingWrite.class);
    /// Long enough for the engine to have stopped the statement's tasks.
    private static final long SECOND_SWEEP_SECONDS = 3;
    /// About ten requests to an object store. What lies beyond is left to `remove_orphan_files`.
    private static final long MAX_LISTED_FILES = 10_000;

    private enum State
    {
        WRITING, COMMITTING, COMMITTED, ABANDONED
    }

    private record Started(Map<String, PendingWrite> writes) {}

    private final CatalogTable table;
    private final WriteTarget target;
    private final RetryMode retryMode;
    private final Executor executor;
    private final AtomicReference<State> state = new AtomicReference<>(State.WRITING);

    private PendingWrite(CatalogTable table, WriteTarget target, RetryMode retryMode, Executor executor)
    {
        this.table = table;
        this.target = target;
        this.retryMode = retryMode;
        this.executor = executor;
    }

    public static void begin(TransactionState transaction, CatalogTable table, WriteTarget target, RetryMode retryMode, Executor executor)
    {
        PendingWrite write = new PendingWrite(table, target, retryMode, executor);
        started(transaction).put(target.writeId(), write);
        transaction.onRollback(write::rollBack);
    }

    public static PendingWrite of(TransactionState transaction, WriteTarget target)
    {
        return requireNonNull(started(transaction).get(target.writeId()), "the write has not begun");
    }

    public CatalogTable table()
    {
        return table;
    }

    /// Runs the commit, unless an earlier attempt of the engine's has.
    ///
    /// @param paths the files that the writers reported, which are deleted if the commit is known to have failed
    public void finish(List<String> paths, Runnable commit)
    {
        State before = state.compareAndExchange(State.WRITING, State.COMMITTING);
        if (before == State.COMMITTED) {
            return;
        }
        if (before != State.WRITING) {
            throw before == State.ABANDONED
                    ? new TrinoException(ICEBERG_COMMIT_ERROR, "The write to table %s has failed or was cancelled; retry the statement".formatted(table.name()))
                    : new TrinoException(ICEBERG_COMMIT_STATE_UNKNOWN, "An earlier attempt may have committed to table %s; check it before you retry".formatted(table.name()));
        }
        try {
            commit.run();
        }
        catch (RuntimeException e) {
            if (!Commits.outcomeUnknown(e)) {
                state.set(State.ABANDONED);
                OutputFiles.delete(table.storage(), paths);
                sweepLostAttempts(paths);
            }
            throw e;
        }
        state.set(State.COMMITTED);
        sweepLostAttempts(paths);
    }

    private void rollBack()
    {
        if (state.compareAndSet(State.WRITING, State.ABANDONED) && (hasFlatFolder() || knownFiles() <= MAX_LISTED_FILES)) {
            Runnable sweep = () -> sweep(target.dataFolder(), hasFlatFolder(), Set.of());
            executor.execute(sweep);
            CompletableFuture.delayedExecutor(SECOND_SWEEP_SECONDS, TimeUnit.SECONDS, executor).execute(sweep);
        }
    }

    private boolean hasFlatFolder()
    {
        return target.layout().unpartitioned() && !target.settings().flag(TableProperties.OBJECT_STORE_ENABLED, false);
    }

    private long knownFiles()
    {
        return Optional.ofNullable(table.metadata().currentSnapshot())
                .map(Snapshot::summary)
                .map(summary -> summary.get(SnapshotSummary.TOTAL_DATA_FILES_PROP))
                .map(Longs::tryParse)
                .orElse(0L);
    }

    /// A task that ran twice wrote to the same folders both times.
    private void sweepLostAttempts(List<String> paths)
    {
        if (retryMode != RetryMode.NO_RETRIES) {
            Set<String> reported = paths.stream().map(path -> table.storage().resolve(path).fileName()).collect(toImmutableSet());
            executor.execute(() -> paths.stream().map(path -> path.substring(0, path.lastIndexOf('/'))).distinct().forEach(folder -> sweep(folder, true, reported)));
        }
    }

    /// Deletes the writers' files in a folder, but for some names.
    ///
    /// @param flat whether they lie directly in it, so that the listing can begin at their names
    private void sweep(String folder, boolean flat, Set<String> keptNames)
    {
        List<String> strays = new ArrayList<>();
        try {
            FileIterator files = table.storage().fileSystem().listFilesStartingFrom(table.storage().resolve(folder), flat ? target.writeId() : "");
            for (long listed = 0; listed - strays.size() - keptNames.size() < MAX_LISTED_FILES && files.hasNext(); listed++) {
                Location file = files.next().location();
                if (file.fileName().startsWith(target.writeId()) && !keptNames.contains(file.fileName())) {
                    strays.add(file.toString());
                }
            }
        }
        catch (IOException | RuntimeException e) {
            log.warn(e, "Could not look for the files of a failed write in %s", folder);
        }
        OutputFiles.delete(table.storage(), strays);
    }

    private static Map<String, PendingWrite> started(TransactionState transaction)
    {
        return transaction.attachment(Started.class, () -> new Started(new ConcurrentHashMap<>())).writes();
    }
}
