package io.serac.plugin.inspect;

import io.airlift.slice.Slice;
import io.serac.planner.manifest.ColumnMetrics;
import io.serac.planner.manifest.Manifest;
import io.serac.planner.manifest.ManifestEntry;
import io.serac.planner.schema.Partition;
import io.trino.spi.block.Block;
import io.trino.spi.block.SqlRow;
import org.jspecify.annotations.Nullable;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

import static io.airlift.slice.Slices.utf8Slice;

/// A manifest entry as a row of a metadata table.
record ListedFile(Shared shared, int index)
{
    /// What the entries of one manifest share, looked up once. One thread uses it.
    static final class Shared
    {
        private final Manifest manifest;
        private final Slice location;
        private final List<ColumnMetrics> metrics;
        private final Block[] lowerBounds;
        private final Block[] upperBounds;
        private final Map<Partition, @Nullable Object> partitions = new IdentityHashMap<>();

        /// @param columns null if the query reads no metrics
        Shared(Manifest manifest, @Nullable MetricColumns columns)
        {
            this.manifest = manifest;
            location = utf8Slice(manifest.ref().path());
            metrics = columns == null ? List.of() : columns.all().stream().map(manifest::metrics).toList();
            List<ColumnMetrics> inSchema = metrics.subList(0, columns == null ? 0 : columns.current());
            lowerBounds = inSchema.stream().map(ColumnMetrics::lowerBounds).toArray(Block[]::new);
            upperBounds = inSchema.stream().map(ColumnMetrics::upperBounds).toArray(Block[]::new);
        }
    }

    Manifest manifest()
    {
        return shared.manifest;
    }

    ManifestEntry entry()
    {
        return shared.manifest.entry(index);
    }

    Slice manifestLocation()
    {
        return shared.location;
    }

    /// In the order of [MetricColumns#all].
    List<ColumnMetrics> metrics()
    {
        return shared.metrics;
    }

    /// The bounds of the current schema's fields, as a view of the manifest's own blocks.
    SqlRow bounds(boolean upper)
    {
        return new SqlRow(index, upper ? shared.upperBounds : shared.lowerBounds);
    }

    @Nullable
    Object partition(Function<Partition, @Nullable Object> toValue)
    {
        return shared.partitions.computeIfAbsent(entry().partition(), toValue);
    }
}
