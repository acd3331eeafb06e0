package io.serac.plugin.read;

import io.serac.planner.manifest.Longs;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.HiddenColumn;
import io.serac.planner.split.ScanFile;
import io.trino.spi.block.Block;
import io.trino.spi.block.LongArrayBlock;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.ToIntFunction;

import static io.trino.spi.type.BigintType.BIGINT;

/// The lineage columns of format version 3. A file stores them only for rows that were carried over from another; the rest inherit them.
final class RowLineage
{
    private RowLineage() {}

    static boolean covers(Column column)
    {
        return column.id() == HiddenColumn.ROW_ID.column().id() || column.id() == HiddenColumn.LAST_UPDATED_SEQUENCE_NUMBER.column().id();
    }

    /// @param channels where the file's own columns are in its pages
    static DerivedRows.Output output(Column column, ScanFile.Lineage lineage, ToIntFunction<Column> channels)
    {
        int storedChannel = channels.applyAsInt(column);
        if (lineage.firstRowId() == Longs.ABSENT) {
            return page -> page.getBlock(storedChannel);
        }
        boolean rowId = column.id() == HiddenColumn.ROW_ID.column().id();
        int positionChannel = channels.applyAsInt(HiddenColumn.POSITION.column());
        return page -> {
            Block stored = page.getBlock(storedChannel);
            Block positions = page.getBlock(positionChannel);
            long[] values = new long[page.getPositionCount()];
            Arrays.setAll(values, row -> {
                if (!stored.isNull(row)) {
                    return BIGINT.getLong(stored, row);
                }
                return rowId ? lineage.firstRowId() + BIGINT.getLong(positions, row) : lineage.dataSequenceNumber();
            });
            return new LongArrayBlock(values.length, Optional.empty(), values);
        };
    }
}
