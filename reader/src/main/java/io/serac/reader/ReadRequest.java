package io.serac.reader;

import io.serac.common.filter.Filter;

import java.util.List;

import static com.google.common.base.Preconditions.checkArgument;

/// The rows from `firstRow` up to `endRow`, by position in the file, that `rows` selects and that match the filter.
///
/// The filter is exact, and its columns need not be among `columns`. A struct, list or map can only be tested for null.
public record ReadRequest(List<Projection> columns, Filter<Projection> filter, long firstRow, long endRow, RowSelection rows)
{
    public ReadRequest
    {
        checkArgument(firstRow >= 0 && firstRow <= endRow, "invalid rows: %s to %s", firstRow, endRow);
    }
}
