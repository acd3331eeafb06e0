package io.serac.plugin.ddl.column;

import com.google.common.collect.Iterables;
import io.serac.catalog.CatalogErrors;
import io.trino.spi.TrinoException;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;

import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/// Once a former partition column is dropped, Iceberg writes null for its values into each manifest that it rewrites.
/// A delete file that finds its data by partition would then reach too few rows, or too many.
final class FormerPartitions
{
    private FormerPartitions() {}

    static void checkCanDrop(TableMetadata table, FileIO io, Types.NestedField column)
    {
        Set<Integer> droppedIds = TypeUtil.indexById(Types.StructType.of(column)).keySet();
        Set<Integer> specIds = table.specs().stream()
                .filter(spec -> spec.fields().stream().anyMatch(field -> droppedIds.contains(field.sourceId())))
                .map(PartitionSpec::specId)
                .collect(toImmutableSet());
        if (specIds.isEmpty()) {
            return;
        }
        boolean scoped = table.refs().values().stream()
                .filter(SnapshotRef::isBranch)
                .flatMap(branch -> table.snapshot(branch.snapshotId()).deleteManifests(io).stream())
                .filter(manifest -> specIds.contains(manifest.partitionSpecId()))
                .anyMatch(manifest -> CatalogErrors.onFile("read", manifest.path(), () -> {
                    try (ManifestReader<DeleteFile> deletes = ManifestFiles.readDeleteManifest(manifest, io, table.specsById())) {
                        return !Iterables.all(deletes, ContentFileUtil::isFileScoped);
                    }
                }));
        if (scoped) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot drop column '%s' while delete files depend on partitions by it; run optimize first".formatted(column.name()));
        }
    }
}
