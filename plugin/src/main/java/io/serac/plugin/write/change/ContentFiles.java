package io.serac.plugin.write.change;

import com.google.common.primitives.Ints;
import io.serac.planner.manifest.EntryField;
import io.serac.planner.manifest.ManifestEntry;
import io.serac.plugin.write.partition.Partitions;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableMetadata;

/// Describes the planner's manifest entries to Iceberg's updates, well enough to remove them. The results have no metrics.
public final class ContentFiles
{
    private ContentFiles() {}

    public static DataFile dataFile(TableMetadata table, ManifestEntry entry)
    {
        PartitionSpec spec = table.spec(entry.partition().specId());
        return DataFiles.builder(spec)
                .withPath(entry.path().toStringUtf8())
                .withFormat(entry.format())
                .withPartition(Partitions.toIceberg(entry.partition(), table))
                .withFileSizeInBytes(entry.fileSize())
                .withRecordCount(entry.recordCount())
                .build();
    }

    public static DeleteFile deleteFile(TableMetadata table, ManifestEntry entry)
    {
        FileMetadata.Builder file = positionDeletes(table, entry)
                .withPath(entry.path().toStringUtf8())
                .withFormat(entry.format())
                .withFileSizeInBytes(entry.fileSize())
                .withRecordCount(entry.recordCount());
        if (entry.content() == FileContent.EQUALITY_DELETES) {
            file.ofEqualityDeletes(Ints.toArray(entry.equalityIds()));
        }
        entry.referencedPath().ifPresent(path -> file.withReferencedDataFile(path.toStringUtf8()));
        if (entry.format() == FileFormat.PUFFIN) {
            file.withContentOffset(entry.number(EntryField.CONTENT_OFFSET)).withContentSizeInBytes(entry.number(EntryField.CONTENT_SIZE));
        }
        return file.build();
    }

    /// Begins a delete file in the spec and partition of an entry, which need not be the table's current spec.
    static FileMetadata.Builder positionDeletes(TableMetadata table, ManifestEntry entry)
    {
        return FileMetadata.deleteFileBuilder(table.spec(entry.partition().specId())).ofPositionDeletes().withPartition(Partitions.toIceberg(entry.partition(), table));
    }
}
