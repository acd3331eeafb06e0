package io.serac.plugin.commit;

import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/// A transaction that commits on the version it began with, or not at all.
///
/// Iceberg's own would replay its updates on a newer version, without the checks and decisions that led to them.
final class Attempt
{
    /// Another writer committed first. Iceberg does not retry this, and deletes the manifests written for the attempt.
    static final class LostRaceException
            extends RuntimeException
            implements CleanableFailure
    {
        LostRaceException(CommitFailedException cause)
        {
            super(cause.getMessage(), cause);
        }
    }

    private Attempt() {}

    static <T> T run(SchemaTableName name, TableOperations table, KeptFiles kept, Function<Transaction, T> change)
    {
        TableMetadata base = table.refresh();
        Pinned pinned = Pinned.of(table, base, base, kept);
        return finish(pinned, org.apache.iceberg.Transactions.newTransaction(name.toString(), pinned, _ -> {}), change);
    }

    /// Creates or replaces a table.
    ///
    /// @param replaced the version that `staged` was built on, or null for a new table
    static <T> T runStaged(SchemaTableName name, TableOperations table, @Nullable TableMetadata replaced, TableMetadata staged, KeptFiles kept, Function<Transaction, T> change)
    {
        if (replaced == null) {
            Pinned pinned = Pinned.of(table, null, staged, kept);
            return finish(pinned, org.apache.iceberg.Transactions.createTableTransaction(name.toString(), pinned, staged, _ -> {}), change);
        }
        TableMetadata base = table.refresh();
        TableMetadata start = base == replaced ? staged : rebase(staged, base);
        Pinned pinned = Pinned.of(table, base, start, kept);
        return finish(pinned, org.apache.iceberg.Transactions.replaceTableTransaction(name.toString(), pinned, start, _ -> {}), change);
    }

    /// Iceberg would store a replacement with the history that it began with, losing newer snapshots and tags and reviving expired ones.
    private static TableMetadata rebase(TableMetadata staged, TableMetadata base)
    {
        TableMetadata rebased = base.upgradeToFormatVersion(Math.max(base.formatVersion(), staged.formatVersion()))
                .buildReplacement(staged.schema(), staged.spec(), staged.sortOrder(), staged.location(), Map.of())
                .replaceProperties(staged.properties());
        // The new files have these ids already
        ValidationException.check(
                rebased.schema().sameSchema(staged.schema()) && rebased.spec().equals(staged.spec()) && rebased.sortOrder().equals(staged.sortOrder()),
                "its columns, partitioning or sort order were changed");
        return rebased;
    }

    private static <T> T finish(Pinned pinned, Transaction transaction, Function<Transaction, T> change)
    {
        T result;
        try {
            result = change.apply(transaction);
        }
        catch (RuntimeException e) {
            // Iceberg cleans up only after a transaction that it was asked to commit
            CatalogUtil.deleteFiles(pinned.table().io(), pinned.io().written(), "uncommitted");
            throw e;
        }
        transaction.commitTransaction();
        return result;
    }

    /// @param current null for a table that does not exist yet
    private record Pinned(TableOperations table, @Nullable TableMetadata current, AttemptIo io)
            implements TableOperations
    {
        static Pinned of(TableOperations table, @Nullable TableMetadata current, TableMetadata start, KeptFiles kept)
        {
            return new Pinned(table, current, new AttemptIo(table.io(), start, ConcurrentHashMap.newKeySet(), kept));
        }

        @Override
        public @Nullable TableMetadata refresh()
        {
            return current;
        }

        @Override
        public void commit(TableMetadata base, TableMetadata updated)
        {
            try {
                table.commit(base, updated);
            }
            catch (CommitFailedException e) {
                throw new LostRaceException(e);
            }
        }

        @Override
        public String metadataFileLocation(String fileName)
        {
            String location = table.metadataFileLocation(fileName);
            io.written().add(location);
            return location;
        }

        @Override
        public LocationProvider locationProvider()
        {
            return table.locationProvider();
        }

        @Override
        public TableOperations temp(TableMetadata uncommitted)
        {
            return new Pinned(table.temp(uncommitted), uncommitted, io);
        }
    }
}
