package io.serac.common;

import io.trino.spi.ErrorCode;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.ErrorType;

import static io.trino.spi.ErrorType.EXTERNAL;
import static io.trino.spi.ErrorType.USER_ERROR;

/// Names and numbers match the bundled Iceberg connector's, so that alerts and retry rules survive a switch.
public enum SeracErrorCode
        implements ErrorCodeSupplier
{
    ICEBERG_INVALID_METADATA(1, EXTERNAL),
    ICEBERG_INVALID_PARTITION_VALUE(3, EXTERNAL),
    ICEBERG_BAD_DATA(4, EXTERNAL),
    ICEBERG_MISSING_DATA(5, EXTERNAL),
    ICEBERG_CANNOT_OPEN_SPLIT(6, EXTERNAL),
    ICEBERG_WRITER_OPEN_ERROR(7, EXTERNAL),
    ICEBERG_FILESYSTEM_ERROR(8, EXTERNAL),
    ICEBERG_INVALID_SNAPSHOT_ID(11, USER_ERROR),
    ICEBERG_COMMIT_ERROR(12, EXTERNAL, true),
    ICEBERG_CATALOG_ERROR(13, EXTERNAL),
    ICEBERG_WRITER_CLOSE_ERROR(14, EXTERNAL),
    ICEBERG_MISSING_METADATA(15, EXTERNAL),
    ICEBERG_WRITER_DATA_ERROR(16, EXTERNAL),
    ICEBERG_UNSUPPORTED_VIEW_DIALECT(17, EXTERNAL),
    // The bundled connector has no counterpart for codes from 100 on
    ICEBERG_COMMIT_STATE_UNKNOWN(100, EXTERNAL, true),
    ICEBERG_LIMIT_EXCEEDED(101, EXTERNAL, true),
    ICEBERG_UNSAFE_OPERATION(102, USER_ERROR),
    ICEBERG_FILE_ARCHIVED(103, EXTERNAL, true);

    private final ErrorCode errorCode;

    SeracErrorCode(int code, ErrorType type)
    {
        this(code, type, type == USER_ERROR);
    }

    /// @param fatal whether Trino's fault-tolerant execution must not retry
    SeracErrorCode(int code, ErrorType type, boolean fatal)
    {
        errorCode = new ErrorCode(code + 0x0504_0000, name(), type, fatal);
    }

    @Override
    public ErrorCode toErrorCode()
    {
        return errorCode;
    }
}
