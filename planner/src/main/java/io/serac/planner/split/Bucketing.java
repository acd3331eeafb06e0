package io.serac.planner.split;

import com.google.common.math.IntMath;
import io.serac.planner.Scan;
import io.serac.planner.manifest.ManifestRef;
import io.serac.planner.prune.FileFilter;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.Layout;
import io.serac.planner.schema.Partition;

import java.util.Optional;

import static java.lang.Math.floorMod;

/// A division of a snapshot's files by Iceberg's bucket transform of a column. Nulls count as bucket zero.
///
/// A bucket is a hash modulo the count, so the files of any multiple of `count` buckets fit, whatever their spec.
public record Bucketing(Column column, int count)
{
    /// The finest division that all data files allow, if there is one.
    public static Optional<Bucketing> find(Scan scan, Column column)
    {
        if (!FileFilter.hasMetrics(column)) {
            return Optional.empty();
        }
        int count = scan.manifests().stream()
                .filter(manifest -> !manifest.deletes() && manifest.files().live() != 0)
                .map(ManifestRef::specId)
                .distinct()
                .mapToInt(specId -> scan.snapshot().layout(specId).fields().stream().mapToInt(field -> bucketCount(field, column)).max().orElse(1))
                .reduce(0, IntMath::gcd);
        return count > 1 ? Optional.of(new Bucketing(column, count)) : Optional.empty();
    }

    public Optional<Bucketing> reduceTo(int fewer)
    {
        return count % fewer == 0 ? Optional.of(new Bucketing(column, fewer)) : Optional.empty();
    }

    public int bucketOf(Partition partition, Layout layout)
    {
        int position = 0;
        while (bucketCount(layout.fields().get(position), column) % count != 0) {
            position++;
        }
        return partition.values().get(position) instanceof Long bucket ? floorMod(bucket, count) : 0;
    }

    private static int bucketCount(Layout.Field field, Column column)
    {
        return field.sourceId() == column.id() && field.function().equals("bucket") && field.resultType().isPresent() ? field.parameter() : 1;
    }
}
