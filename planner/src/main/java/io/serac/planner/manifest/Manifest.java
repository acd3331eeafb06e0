package io.serac.planner.manifest;

import io.serac.planner.schema.Column;
import io.serac.planner.schema.Partition;
import io.trino.spi.block.Block;
import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import static io.airlift.slice.SizeOf.sizeOf;
import static java.util.Objects.requireNonNull;

/// A decoded manifest, a column a field, with inherited values filled in. It has metrics only for the table columns that were asked for.
///
/// @param numbers by the ordinal of an [EntryField]
/// @param liveEntries the entries that are not marked deleted; not to be changed
/// @param partitions the distinct tuples, which `partitionIndexes` points into
public record Manifest(
        ManifestRef ref,
        int size,
        int[] liveEntries,
        List<Longs> numbers,
        Block paths,
        Longs formats,
        List<Partition> partitions,
        Longs partitionIndexes,
        Extras extras,
        Map<Column, ColumnMetrics> metrics)
{
    /// Fields that planning seldom needs. Each block has a position an entry, and null where the writer left the field out.
    ///
    /// @param metricsMaps a bit for each [MetricsMap] that the entry has, by ordinal
    public record Extras(Block splitOffsets, Block equalityIds, Block referencedPaths, Block keyMetadata, Longs metricsMaps) {}

    /// The fields of an entry that map column ids to metrics.
    public enum MetricsMap
    {
        COLUMN_SIZES, VALUE_COUNTS, NULL_VALUE_COUNTS, NAN_VALUE_COUNTS, LOWER_BOUNDS, UPPER_BOUNDS
    }

    /// Tells a map that the writer left out from an empty one.
    public boolean has(MetricsMap map, int entry)
    {
        return (extras.metricsMaps().get(entry) & (1 << map.ordinal())) != 0;
    }

    public long number(EntryField field, int entry)
    {
        return numbers.get(field.ordinal()).get(entry);
    }

    public ColumnMetrics metrics(Column column)
    {
        return requireNonNull(metrics.get(column), "metrics of the column were not asked for");
    }

    public ManifestEntry entry(int index)
    {
        return new ManifestEntry(this, index);
    }

    long retainedBytes()
    {
        return 500
                + sizeOf(liveEntries)
                + Stream.concat(numbers.stream(), Stream.of(formats, partitionIndexes, extras.metricsMaps())).mapToLong(Longs::retainedBytes).sum()
                + Stream.of(paths, extras.splitOffsets(), extras.equalityIds(), extras.referencedPaths(), extras.keyMetadata()).mapToLong(Block::getRetainedSizeInBytes).sum()
                + partitions.stream().mapToLong(partition -> 80 + 64L * partition.values().size()).sum()
                + metrics.values().stream().mapToLong(ColumnMetrics::retainedBytes).sum();
    }

    @Override
    public boolean equals(@Nullable Object other)
    {
        return this == other;
    }

    @Override
    public int hashCode()
    {
        return System.identityHashCode(this);
    }

    @Override
    public String toString()
    {
        return ref.path();
    }
}
