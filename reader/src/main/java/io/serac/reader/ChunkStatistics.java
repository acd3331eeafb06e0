package io.serac.reader;

import io.trino.spi.block.ValueBlock;
import org.jspecify.annotations.Nullable;

/// What a footer says of one column in one row group.
///
/// @param nullCount negative if unknown
/// @param bounds the lower and the upper one, in the type that the column is read as. Null, in whole or at a position, where unknown
public record ChunkStatistics(long bytes, long valueCount, long nullCount, @Nullable ValueBlock bounds) {}
