package io.serac.reader.io;

import io.trino.spi.ErrorCodeSupplier;

import static io.serac.common.SeracErrorCode.ICEBERG_BAD_DATA;
import static io.serac.common.SeracErrorCode.ICEBERG_LIMIT_EXCEEDED;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/// A fault in a file, found by code that does not know the file's name. [FileInput#failure] adds it.
public final class DataException
        extends RuntimeException
{
    private final transient ErrorCodeSupplier code;

    private DataException(ErrorCodeSupplier code, String message)
    {
        super(message);
        this.code = code;
    }

    public static DataException damaged(String message)
    {
        return new DataException(ICEBERG_BAD_DATA, message);
    }

    public static DataException unsupported(String feature)
    {
        return new DataException(NOT_SUPPORTED, feature + " is not supported");
    }

    public static void checkData(boolean condition, String message)
    {
        if (!condition) {
            throw damaged(message);
        }
    }

    public static void checkLimit(long value, long limit, String subject)
    {
        if (value > limit) {
            throw new DataException(ICEBERG_LIMIT_EXCEEDED, "%s is %s, and the limit is %s".formatted(subject, value, limit));
        }
    }

    ErrorCodeSupplier code()
    {
        return code;
    }
}
