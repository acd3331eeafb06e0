package io.serac.reader;

import java.util.UUID;

import static io.trino.spi.type.DateType.DATE;

/// What a stored value means, from a field's logical type or else its legacy converted type.
public sealed interface LogicalType
{
    enum Simple
            implements LogicalType
    {
        /// No annotation.
        NONE,
        /// A string, an enum or JSON.
        TEXT,
        DATE,
        UUID,
        FLOAT16,
        /// The column holds only nulls.
        NULL,
        /// An annotation that the reader does not know. Values read as their physical type, and their statistics are ignored.
        OTHER,
    }

    record Decimal(int precision, int scale)
            implements LogicalType {}

    record Int(int bits, boolean signed)
            implements LogicalType {}

    record Time(Unit unit)
            implements LogicalType {}

    record Timestamp(Unit unit, boolean adjustedToUtc)
            implements LogicalType {}

    enum Unit
    {
        MILLIS, MICROS, NANOS
    }
}
