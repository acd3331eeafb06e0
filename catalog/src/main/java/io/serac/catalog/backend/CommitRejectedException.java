package io.serac.catalog.backend;

import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.TrinoException;
import org.apache.iceberg.exceptions.CleanableFailure;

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
}
