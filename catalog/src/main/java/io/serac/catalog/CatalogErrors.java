package io.serac.catalog;

import com.google.common.base.Throwables;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchViewException;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.function.Supplier;

import static io.serac.common.SeracErrorCode.ICEBERG_CATALOG_ERROR;
import static io.serac.common.SeracErrorCode.ICEBERG_COMMIT_ERROR;
import static io.serac.common.SeracErrorCode.ICEBERG_COMMIT_STATE_UNKNOWN;
import static io.serac.common.SeracErrorCode.ICEBERG_FILESYSTEM_ERROR;
import static io.serac.common.SeracErrorCode.ICEBERG_MISSING_METADATA;
import static java.util.Objects.requireNonNullElse;

/// The one place where failures of catalogs, of Iceberg and of file systems get their error codes.
public final class CatalogErrors
{
    private CatalogErrors() {}

    public interface FileAction<T>
    {
        T run()
                throws IOException;
    }

    /// @param action what was tried, as in "Cannot *drop table* sales.orders"
    public static TrinoException translate(String action, Object subject, Throwable failure)
    {
        if (failure instanceof TrinoException coded) {
            return coded;
        }
        if (failure instanceof CommitStateUnknownException) {
            String message = "Cannot tell whether the change to %s was committed. No file was deleted; check before you retry: %s";
            return new TrinoException(ICEBERG_COMMIT_STATE_UNKNOWN, message.formatted(subject, describe(requireNonNullElse(failure.getCause(), failure))), failure);
        }
        ErrorCodeSupplier code = switch (failure) {
            case CommitFailedException _ -> ICEBERG_COMMIT_ERROR;
            case AlreadyExistsException _ -> StandardErrorCode.ALREADY_EXISTS;
            case NoSuchNamespaceException _ -> StandardErrorCode.SCHEMA_NOT_FOUND;
            case NoSuchTableException _, NoSuchViewException _ -> StandardErrorCode.TABLE_NOT_FOUND;
            case NamespaceNotEmptyException _ -> StandardErrorCode.SCHEMA_NOT_EMPTY;
            case ForbiddenException _ -> StandardErrorCode.PERMISSION_DENIED;
            case UnsupportedOperationException _ -> StandardErrorCode.NOT_SUPPORTED;
            default -> ICEBERG_CATALOG_ERROR;
        };
        return new TrinoException(code, "Cannot %s %s: %s".formatted(action, subject, describe(failure)), failure);
    }

    static <T> T call(String action, Object subject, Supplier<T> call)
    {
        try {
            return call.get();
        }
        catch (RuntimeException e) {
            throw translate(action, subject, e);
        }
    }

    static void run(String action, Object subject, Runnable call)
    {
        call(action, subject, () -> {
            call.run();
            return true;
        });
    }

    public static <T> T onFile(String action, Object location, FileAction<T> call)
    {
        try {
            return call.run();
        }
        catch (FileNotFoundException | NoSuchFileException e) {
            throw new TrinoException(ICEBERG_MISSING_METADATA, "Cannot %s %s: the file does not exist".formatted(action, location), e);
        }
        // Trino's file systems refuse a location with an unchecked exception
        catch (IOException | UncheckedIOException | IllegalArgumentException | IllegalStateException e) {
            String reason = describe(e);
            if (reason.startsWith("No factory for location")) {
                reason = "no file system is enabled for it (see fs.local.enabled, fs.s3.enabled, fs.gcs.enabled, fs.azure.enabled, fs.hadoop.enabled)";
            }
            throw new TrinoException(ICEBERG_FILESYSTEM_ERROR, "Cannot %s %s: %s".formatted(action, location, reason), e);
        }
    }

    /// The failure's message, followed by its root cause's where that adds something.
    public static String describe(Throwable failure)
    {
        String message = requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
        String root = Throwables.getRootCause(failure).getMessage();
        return root == null || message.contains(root) ? message : message + ": " + root;
    }
}
