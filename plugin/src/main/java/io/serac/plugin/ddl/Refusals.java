package io.serac.plugin.ddl;

import io.serac.plugin.ddl.column.SchemaLimits;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.TrinoException;
import org.apache.iceberg.Schema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.TypeUtil;

import java.util.function.Supplier;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/// Iceberg refuses a definition with unchecked exceptions. These are the user's mistakes, not conflicts.
public final class Refusals
{
    private Refusals() {}

    /// @param action what was tried, as in "Cannot *drop column 'c' of table t*"
    public static <T> T coded(ErrorCodeSupplier code, String action, Supplier<T> work)
    {
        try {
            return work.get();
        }
        catch (IllegalArgumentException | IllegalStateException | ValidationException e) {
            throw new TrinoException(code, "Cannot %s: %s".formatted(action, e.getMessage()), e);
        }
    }

    public static void run(ErrorCodeSupplier code, String action, Runnable work)
    {
        coded(code, action, () -> {
            work.run();
            return true;
        });
    }

    /// Refuses a schema past the limits, types that the format version lacks, and fields whose dotted names are the same.
    public static void checkSchema(Schema schema, int formatVersion)
    {
        SchemaLimits.check(schema.columns());
        TypeUtil.indexByName(schema.asStruct());
        Schema.checkCompatibility(schema, formatVersion);
    }

    public static void checkDefault(String column, boolean hasDefault, int formatVersion)
    {
        if (hasDefault && formatVersion < 3) {
            throw new TrinoException(NOT_SUPPORTED, "Default column values are not supported for Iceberg table format version < 3, in column '%s'".formatted(column));
        }
    }
}
