package io.serac.plugin.write.file;

import io.serac.planner.schema.Layout;
import io.serac.planner.split.StoredFile;
import io.serac.plugin.write.partition.Partitions;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

import java.nio.ByteBuffer;
import java.util.List;

/// A finished file that no snapshot has yet.
///
/// @param partition as [Partitions#encode] gives it
public record NewFile(StoredFile file, List<@Nullable ByteBuffer> partition, FileMetrics metrics, List<Long> splitOffsets, int sortOrderId)
{
    /// @param specId the spec that the file was written for
    public DataFile toDataFile(TableMetadata table, int specId)
    {
        PartitionSpec spec = table.spec(specId);
        return DataFiles.builder(spec)
                .withPath(file.path())
                .withFormat(file.format())
                .withFileSizeInBytes(file.size())
                .withPartition(Partitions.toIceberg(Partitions.decode(partition, Layout.of(spec, table.schema(), table)), table))
                .withMetrics(metrics.toIceberg(file.recordCount()))
                .withSplitOffsets(splitOffsets.isEmpty() ? null : splitOffsets)
                .withSortOrderId(sortOrderId)
                .build();
    }

    /// Completes the description of a delete file, which has its spec and partition already.
    public DeleteFile toDeleteFile(FileMetadata.Builder builder)
    {
        return builder.withPath(file.path())
                .withFormat(file.format())
                .withFileSizeInBytes(file.size())
                .withMetrics(metrics.toIceberg(file.recordCount()))
                .build();
    }
}
