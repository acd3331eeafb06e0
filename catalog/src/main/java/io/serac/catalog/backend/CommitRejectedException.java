package io.serac.catalog.backend;

import io.serac.catalog.CatalogErrors;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.TrinoException;
import org.apache.iceberg.exceptions.CleanableFailure;

import java.util.function.Supplier;

/// A commit that certainly did not happen and is not worth retrying. Iceberg deletes the manifests written for it.
public final class CommitRejectedException
        extends TrinoException
        implements CleanableFailure
{
    public CommitRejectedException(ErrorCodeSupplier code, String message)
    {
        super(code, message);
    }

    public CommitRejectedException(TrinoException reason)
    {
        super(reason::getErrorCode, reason.getRawMessage(), reason);
    }

    /// Runs a step that changes no table, so that its failure leaves no doubt about the commit.
    public static <T> T beforeCommit(Object table, Supplier<T> step)
    {
        try {
            return step.get();
        }
        catch (RuntimeException e) {
            throw new CommitRejectedException(CatalogErrors.translate("commit to table", table, e));
        }
    }
}
