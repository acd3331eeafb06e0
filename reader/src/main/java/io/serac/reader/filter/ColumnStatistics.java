package io.serac.reader.filter;

import io.airlift.slice.Slice;
import io.serac.reader.column.Conversion;
import io.serac.reader.column.LeafColumn;
import io.serac.reader.match.ValueMatcher;
import io.serac.reader.match.Verdict;
import io.serac.reader.metadata.ColumnIndex;
import io.serac.reader.metadata.OffsetIndex;
import io.trino.spi.block.ValueBlock;
import org.jspecify.annotations.Nullable;

import java.util.List;

/// The statistics of a chunk and of its pages, with bounds in the Trino type that the column is read as.
final class ColumnStatistics
{
    private final LeafColumn column;
    private final Conversion conversion;
    private @Nullable Zones chunk;
    private @Nullable Zones pages;

    /// Stretches of rows, each with two bounds.
    ///
    /// @param bounds null, in whole or at a position, where unknown
    /// @param nullCounts negative where unknown
    record Zones(@Nullable ValueBlock bounds, long[] nullCounts)
    {
        Verdict judge(int zone, long rowCount, ValueMatcher matcher, boolean nullMatches)
        {
            if (nullCounts[zone] == rowCount) {
                return Verdict.of(nullMatches);
            }
            Verdict values = Verdict.SOME;
            if (matcher instanceof ValueMatcher.Constant constant) {
                values = Verdict.of(constant.matches());
            }
            else if (bounds != null && !bounds.isNull(2 * zone) && !bounds.isNull(2 * zone + 1)) {
                values = matcher.judge(bounds, 2 * zone);
            }
            return nullCounts[zone] == 0 || values == Verdict.of(nullMatches) ? values : Verdict.SOME;
        }
    }

    ColumnStatistics(LeafColumn column, Conversion conversion)
    {
        this.column = column;
        this.conversion = conversion;
    }

    LeafColumn column()
    {
        return column;
    }

    Conversion conversion()
    {
        return conversion;
    }

    Zones chunk()
    {
        if (chunk == null) {
            chunk = new Zones(convert(column.metadata().bounds()), new long[] {column.metadata().nullCount()});
        }
        return chunk;
    }

    /// Null without a page index that can be trusted.
    @Nullable
    Zones pages(OffsetIndex offsets)
    {
        if (pages == null) {
            pages = column.readColumnIndex()
                    .filter(index -> isConsistent(index, offsets))
                    .map(index -> new Zones(convert(index.bounds()), index.nullCounts()))
                    .orElse(null);
        }
        return pages;
    }

    /// Some writers mark a page as holding only nulls when they merely kept no statistics of it.
    private static boolean isConsistent(ColumnIndex index, OffsetIndex offsets)
    {
        for (int page = 0; page < offsets.pageCount(); page++) {
            if (index.onlyNulls()[page] != (index.nullCounts()[page] == offsets.endRow(page) - offsets.firstRow(page))) {
                return false;
            }
        }
        return true;
    }

    private @Nullable ValueBlock convert(List<Slice> bounds)
    {
        return conversion.bounds(column.field(), bounds);
    }
}
