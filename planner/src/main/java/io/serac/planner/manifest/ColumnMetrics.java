package io.serac.planner.manifest;

import io.airlift.slice.Slice;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.IcebergTypes;
import io.serac.planner.schema.Values;
import io.trino.spi.block.Block;
import io.trino.spi.type.Type;
import org.apache.iceberg.FileFormat;

import java.util.Comparator;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;

import static io.airlift.slice.SizeOf.sizeOf;
import static io.serac.planner.manifest.Longs.ABSENT;
import static io.trino.spi.type.TypeUtils.readNativeValue;

/// One table column's metrics for every entry of a manifest: as stored, and as [Bounds] that are safe to prune by.
public final class ColumnMetrics
{
    public enum Count
    {
        BYTES, VALUES, NULLS, NANS
    }

    /// Sums over live entries, leaving out those that lack the number.
    ///
    /// @param rowsWithNullCount the rows that `nulls` speaks for
    public record Totals(Bounds bounds, long bytes, long nulls, long rowsWithNullCount)
    {
        public Totals plus(Totals other, Comparator<Object> order)
        {
            return new Totals(bounds.union(other.bounds, order), bytes + other.bytes, nulls + other.nulls, rowsWithNullCount + other.rowsWithNullCount);
        }
    }

    private static final int ORDINARY = 1;
    private static final int NULL = 2;
    private static final int NAN = 4;
    private static final int RANGE = 8;
    private static final int ORC = 16;

    private final Type type;
    private final List<Longs> counts;
    private final Block lowerBounds;
    private final Block upperBounds;
    private final byte[] flags;
    private final Totals totals;

    private ColumnMetrics(Builder builder, int size, int[] liveEntries, Longs recordCounts, Longs formats)
    {
        type = builder.column.type();
        counts = builder.counts.stream().map(count -> count.build(size)).toList();
        lowerBounds = builder.lowerBounds.build(size);
        upperBounds = builder.upperBounds.build(size);
        flags = new byte[size];
        for (int entry = 0; entry < size; entry++) {
            flags[entry] = (byte) (flags(entry, recordCounts.get(entry)) | (formats.get(entry) == FileFormat.ORC.ordinal() ? ORC : 0));
        }
        totals = totals(liveEntries, recordCounts::get);
    }

    /// As stored, or [Longs#ABSENT].
    public long count(Count count, int entry)
    {
        return counts.get(count.ordinal()).get(entry);
    }

    /// As stored, in the column's type; null where absent.
    public Block lowerBounds()
    {
        return lowerBounds;
    }

    public Block upperBounds()
    {
        return upperBounds;
    }

    public Bounds bounds(int entry)
    {
        int set = flags[entry];
        boolean range = (set & RANGE) != 0;
        Bounds stored = new Bounds(
                range ? readNativeValue(type, lowerBounds, entry) : null,
                range ? readNativeValue(type, upperBounds, entry) : null,
                (set & ORDINARY) != 0,
                (set & NULL) != 0,
                (set & NAN) != 0);
        return (set & ORC) == 0 ? stored : OrcTimestamps.widen(type, stored);
    }

    /// The rows in which the column is null, or [Longs#ABSENT]. For a field of a struct, some writers count
    /// only the rows in which the struct is present; the value count gives that away.
    public long nullRows(int entry, long recordCount)
    {
        long nulls = count(Count.NULLS, entry);
        return nulls >= 0 && count(Count.VALUES, entry) == recordCount ? nulls : ABSENT;
    }

    /// Over all live entries.
    public Totals totals()
    {
        return totals;
    }

    public Totals totals(int[] entries, IntToLongFunction recordCounts)
    {
        Comparator<Object> order = Values.order(type);
        Bounds bounds = new Bounds(null, null, false, false, false);
        long bytes = 0;
        long nulls = 0;
        long rowsWithNullCount = 0;
        for (int entry : entries) {
            bounds = bounds.union(bounds(entry), order);
            bytes += Math.max(0, count(Count.BYTES, entry));
            long rows = recordCounts.applyAsLong(entry);
            long nullRows = nullRows(entry, rows);
            if (nullRows != ABSENT) {
                nulls += nullRows;
                rowsWithNullCount += rows;
            }
        }
        return new Totals(bounds, bytes, nulls, rowsWithNullCount);
    }

    long retainedBytes()
    {
        return 300 + sizeOf(flags) + lowerBounds.getRetainedSizeInBytes() + upperBounds.getRetainedSizeInBytes() + counts.stream().mapToLong(Longs::retainedBytes).sum();
    }

    private byte flags(int entry, long recordCount)
    {
        long nulls = nullRows(entry, recordCount);
        long nans = IcebergTypes.isFloatingPoint(type) ? count(Count.NANS, entry) : 0;
        // Files imported by early versions of Iceberg have no true record count
        boolean ordinary = recordCount <= 0 || Math.max(0, nulls) + Math.max(0, nans) < recordCount;
        boolean range = Bounds.usable(type, readNativeValue(type, lowerBounds, entry), readNativeValue(type, upperBounds, entry));
        return (byte) ((ordinary ? ORDINARY : 0) | (nulls != 0 ? NULL : 0) | (nans != 0 && nulls != recordCount ? NAN : 0) | (range ? RANGE : 0));
    }

    static final class Builder
    {
        private final Column column;
        private final List<Longs.Builder> counts = Stream.generate(Longs.Builder::new).limit(Count.values().length).toList();
        private final SparseBlockBuilder lowerBounds;
        private final SparseBlockBuilder upperBounds;

        Builder(Column column)
        {
            this.column = column;
            lowerBounds = new SparseBlockBuilder(column.type());
            upperBounds = new SparseBlockBuilder(column.type());
        }

        void setCount(Count count, int entry, long value)
        {
            counts.get(count.ordinal()).set(entry, value);
        }

        void setBound(boolean upper, int entry, Slice bound)
        {
            (upper ? upperBounds : lowerBounds).set(entry, Values.fromBound(column.type(), bound));
        }

        ColumnMetrics build(int size, int[] liveEntries, Longs recordCounts, Longs formats)
        {
            return new ColumnMetrics(this, size, liveEntries, recordCounts, formats);
        }
    }
}
