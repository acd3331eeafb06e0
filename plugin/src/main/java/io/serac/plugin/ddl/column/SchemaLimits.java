package io.serac.plugin.ddl.column;

import io.trino.spi.TrinoException;
import org.apache.iceberg.types.Types.NestedField;

import java.util.List;

import static io.serac.common.SeracErrorCode.ICEBERG_LIMIT_EXCEEDED;
import static io.serac.format.ParquetLimits.MAX_DEPTH;
import static io.serac.format.ParquetLimits.MAX_FIELDS;

/// Refuses columns that no data file could hold. They are measured as Parquet lays them out, whatever the table's format is for now.
public final class SchemaLimits
{
    private SchemaLimits() {}

    public static void check(List<NestedField> columns)
    {
        long fields = 1 + columns.stream().mapToLong(column -> countFields(column.name(), column.type(), 1)).sum();
        if (fields > MAX_FIELDS) {
            throw new TrinoException(ICEBERG_LIMIT_EXCEEDED, "The columns have %s fields in all, and the limit is %s".formatted(fields, MAX_FIELDS));
        }
    }

    private static long countFields(String column, org.apache.iceberg.types.Type type, int depth)
    {
        // A variant is stored as a struct of two fields
        if (depth + (type.isVariantType() ? 1 : 0) > MAX_DEPTH) {
            throw new TrinoException(ICEBERG_LIMIT_EXCEEDED, "Column '%s' is nested more than %s levels deep, counting two for an array or map".formatted(column, MAX_DEPTH));
        }
        if (!type.isNestedType()) {
            return type.isVariantType() ? 3 : 1;
        }
        int levels = type.isStructType() ? 1 : 2;
        return levels + type.asNestedType().fields().stream().mapToLong(field -> countFields(column, field.type(), depth + levels)).sum();
    }
}
