package io.serac.writer;

import io.trino.spi.type.Type;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/// @param rowGroupOffsets where each row group starts, ascending
/// @param columns by leaf field id
public record WrittenFile(long rowCount, long fileBytes, List<Long> rowGroupOffsets, Map<Integer, ColumnMetrics> columns)
{
    /// Bounds are exact, untruncated Trino native values. They leave NaN out and order -0.0 before 0.0,
    /// and are empty when the leaf holds only nulls and NaN.
    ///
    /// @param bytes compressed size of the leaf's pages
    /// @param valueCount all entries, nulls included
    /// @param nullCount entries without a value, which include null parents and empty arrays and maps
    public record ColumnMetrics(Type type, long bytes, long valueCount, long nullCount, long nanCount, Optional<Object> min, Optional<Object> max) {}
}
