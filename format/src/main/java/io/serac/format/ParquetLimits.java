package io.serac.format;

/// The largest Parquet files that are read, and so the largest that are written and the largest tables that are created.
public final class ParquetLimits
{
    public static final int MAX_FOOTER_BYTES = 128 << 20;
    /// Every node of a file's schema counts, its root and the repeated group of a list or map too.
    public static final int MAX_FIELDS = 200_000;
    /// A list or map takes two levels. Any definition level then fits a byte.
    public static final int MAX_DEPTH = 100;
    public static final int MAX_ROWS = Integer.MAX_VALUE;

    public static final int MAX_PAGE_BYTES = 512 << 20;
    /// A page with no more bytes of values than this is within [#MAX_PAGE_BYTES], whatever its levels and its codec add.
    public static final int MAX_WRITTEN_PAGE_BYTES = 250 << 20;
    public static final int MAX_PAGE_VALUES = 1 << 28;
    /// Of one leaf, in one row and in the rows that are decoded together.
    public static final int MAX_LIST_ENTRIES = 1 << 26;

    private ParquetLimits() {}
}
