package io.serac.plugin.read;

import io.serac.common.filter.Filter;
import io.serac.planner.schema.Column;
import io.serac.planner.split.ScanFile;
import io.serac.reader.RowSelection;
import io.trino.spi.predicate.NullableValue;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Optional;

/// What to read from one file.
///
/// @param filter exact; its columns need not be among `columns`
/// @param constants the values that columns have in every row, whatever the file holds
public record FileRequest(List<Column> columns, Filter<Column> filter, ScanFile.Part part, RowSelection rows, Constants constants)
{
    public interface Constants
    {
        /// Empty for a column that must be looked for in the file.
        Optional<NullableValue> find(int fieldId, Type type);
    }

    /// For a delete file, which has no use for defaults and must have every column asked for.
    public static FileRequest whole(List<Column> columns)
    {
        return new FileRequest(columns, Filter.all(), ScanFile.Part.WHOLE, RowSelection.all(), (_, _) -> Optional.empty());
    }
}
