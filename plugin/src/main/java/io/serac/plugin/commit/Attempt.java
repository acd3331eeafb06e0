package io.serac.plugin.commit;

import io.serac.common.BoundedCache;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.LocationProvider;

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

    static <T> T run(SchemaTableName name, TableOperations table, BoundedCache<String, byte[]> recentLists, Function<Transaction, T> change)
    {
        TableMetadata base = table.refresh();
        Pinned pinned = new Pinned(table, base, new AttemptIo(table.io(), base, ConcurrentHashMap.newKeySet(), recentLists));
        Transaction transaction = org.apache.iceberg.Transactions.newTransaction(name.toString(), pinned, _ -> {});
        T result;
        try {
            result = change.apply(transaction);
        }
        catch (RuntimeException e) {
            // Iceberg cleans up only after a transaction that it was asked to commit
            CatalogUtil.deleteFiles(table.io(), pinned.io().written(), "uncommitted");
            throw e;
        }
        transaction.commitTransaction();
        return result;
    }

    private record Pinned(TableOperations table, TableMetadata current, AttemptIo io)
            implements TableOperations
    {
        @Override
        public TableMetadata refresh()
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
