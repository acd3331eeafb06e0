package io.serac.writer;

import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.OffsetIndex;
import org.jspecify.annotations.Nullable;

/// What remains to be written of a column chunk once its pages are in the file.
///
/// @param bloomFilter the bit set, without a header
record WrittenChunk(ColumnMetaData metadata, @Nullable ColumnIndex columnIndex, OffsetIndex offsetIndex, byte @Nullable [] bloomFilter) {}
