package io.serac.reader.scan;

import io.serac.reader.column.LeafColumn;

import java.util.List;

/// Bounds the rows of a batch by the bytes of some columns' pages and blocks.
final class BatchLimit
{
    private static final int MAX_BYTES = 8 * 1024 * 1024;

    private final List<LeafColumn> columns;
    private final int maxRows;

    BatchLimit(List<LeafColumn> columns)
    {
        this.columns = columns;
        double bytesPerRow = 0;
        for (LeafColumn column : columns) {
            bytesPerRow += column.guard(column::bytesPerRow);
        }
        this.maxRows = Math.max((int) (MAX_BYTES / bytesPerRow), 1);
    }

    /// How many of some rows to take, at least one.
    int apply(int start, int length)
    {
        int limit = Math.min(length, maxRows);
        for (LeafColumn column : columns) {
            int rows = limit;
            limit = column.guard(() -> column.rowsWithin(start, rows, MAX_BYTES));
        }
        return limit;
    }
}
