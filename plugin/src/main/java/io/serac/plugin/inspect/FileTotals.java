package io.serac.plugin.inspect;

import io.airlift.slice.Slice;
import io.serac.planner.manifest.ColumnMetrics;
import io.serac.planner.manifest.ColumnMetrics.Count;
import io.serac.planner.manifest.EntryField;
import io.serac.planner.manifest.Longs;
import io.serac.planner.manifest.Manifest;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.Values;
import io.trino.spi.type.Type;
import org.jspecify.annotations.Nullable;

import java.util.Comparator;
import java.util.List;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TypeUtils.readNativeValue;

/// Sums over a group of data files.
final class FileTotals
{
    private final List<ColumnTotals> columns;
    private long files;
    private long records;
    private long bytes;

    /// What the files that have metrics for a column say about it.
    static final class ColumnTotals
    {
        private final Type type;
        private final Comparator<Object> order;
        private @Nullable Object min;
        private @Nullable Object max;
        private long nulls = Longs.ABSENT;
        private long nans = Longs.ABSENT;

        private ColumnTotals(Column column)
        {
            type = column.type();
            order = Values.order(type);
        }

        static Listing.Field<ColumnTotals> field(Column column)
        {
            return Listing.Field.row(column.name(), List.of(
                    Listing.Field.ofMetrics("min", column.type(), totals -> totals.min),
                    Listing.Field.ofMetrics("max", column.type(), totals -> totals.max),
                    Listing.Field.number("null_count", BIGINT, totals -> totals.nulls),
                    Listing.Field.number("nan_count", BIGINT, totals -> totals.nans)));
        }

        private void add(ColumnMetrics metrics, int entry)
        {
            if (readNativeValue(type, metrics.lowerBounds(), entry) instanceof Object low && (min == null || order.compare(low, min) < 0)) {
                min = detach(low);
            }
            if (readNativeValue(type, metrics.upperBounds(), entry) instanceof Object high && (max == null || order.compare(high, max) > 0)) {
                max = detach(high);
            }
            nulls = plus(nulls, metrics.count(Count.NULLS, entry));
            nans = plus(nans, metrics.count(Count.NANS, entry));
        }

        /// A slice would keep its whole block in memory.
        private static Object detach(Object value)
        {
            return value instanceof Slice slice ? slice.copy() : value;
        }

        private static long plus(long total, long count)
        {
            return total == Longs.ABSENT || count == Longs.ABSENT ? Math.max(total, count) : total + count;
        }
    }

    FileTotals(List<Column> columns)
    {
        this.columns = columns.stream().map(ColumnTotals::new).toList();
    }

    /// @param metrics the manifest's, in the order of the columns
    void add(Manifest manifest, int entry, List<ColumnMetrics> metrics)
    {
        files++;
        records += manifest.number(EntryField.RECORD_COUNT, entry);
        bytes += manifest.number(EntryField.FILE_SIZE, entry);
        for (int column = 0; column < metrics.size(); column++) {
            columns.get(column).add(metrics.get(column), entry);
        }
    }

    long files()
    {
        return files;
    }

    long records()
    {
        return records;
    }

    long bytes()
    {
        return bytes;
    }

    /// Null if no file has metrics for the column.
    @Nullable
    ColumnTotals column(int index)
    {
        ColumnTotals totals = columns.get(index);
        return totals.min == null && totals.max == null && totals.nulls == Longs.ABSENT ? null : totals;
    }
}
