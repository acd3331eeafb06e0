package io.serac.plugin.maintenance.rewrite;

import io.serac.catalog.CatalogTable;
import io.serac.plugin.connector.TransactionState;
import io.serac.plugin.write.change.TableRows;
import io.serac.plugin.write.change.TableRows.Found;
import io.serac.plugin.write.file.WriteTarget;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

import static java.util.Objects.requireNonNull;

/// What the coordinator knows of one run of `optimize`.
///
/// @param rows the version that is read
/// @param groups a group's number is its index
record Rewrite(CatalogTable table, RewriteOptions options, WriteTarget target, TableRows rows, List<List<Found>> groups)
{
    private record Begun(Map<String, Rewrite> byWriteId) {}

    static Rewrite of(TransactionState transaction, String writeId)
    {
        return requireNonNull(begun(transaction).get(writeId), "the rewrite has not begun");
    }

    void begin(TransactionState transaction)
    {
        begun(transaction).put(target.writeId(), this);
    }

    private static Map<String, Rewrite> begun(TransactionState transaction)
    {
        return transaction.attachment(Begun.class, () -> new Begun(new ConcurrentHashMap<>())).byWriteId();
    }
}
