package io.serac.reader;

import static io.trino.spi.type.DoubleType.DOUBLE;

/// How Parquet stores a value, in the order of the format's own numbering.
public enum PhysicalType
{
    BOOLEAN, INT32, INT64, INT96, FLOAT, DOUBLE, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY;

    /// Whether values are numbers of 32 or 64 bits.
    public boolean isNumber()
    {
        return this == INT32 || this == INT64 || this == FLOAT || this == DOUBLE;
    }
}
