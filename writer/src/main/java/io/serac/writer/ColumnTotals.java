package io.serac.writer;

import org.jspecify.annotations.Nullable;

/// What a run of pages of one leaf adds up to.
///
/// @param plainBytes the size of the values before encoding and compression
record ColumnTotals(long bytes, long plainBytes, long entryCount, long nullCount, long nanCount, @Nullable Bounds bounds)
{
    static final ColumnTotals EMPTY = new ColumnTotals(0, 0, 0, 0, 0, null);

    ColumnTotals plus(LeafLayout layout, ColumnTotals other)
    {
        return new ColumnTotals(
                bytes + other.bytes,
                plainBytes + other.plainBytes,
                entryCount + other.entryCount,
                nullCount + other.nullCount,
                nanCount + other.nanCount,
                Bounds.union(layout, bounds, other.bounds));
    }

    long retainedBytes()
    {
        return bounds == null ? 0 : bounds.retainedBytes();
    }
}
