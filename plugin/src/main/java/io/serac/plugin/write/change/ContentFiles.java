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
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types;

/// Describes the planner's manifest entries to Iceberg's updates, well enough to remove them. The results have no metrics.
public final class ContentFiles
{
    private ContentFiles() {}

    public static DataFile dataFile(TableMetadata table, ManifestEntry entry)
    {
        return DataFiles.builder(spec(table, entry))
                .withPath(entry.path().toStringUtf8())
                .withFormat(entry.format())
                .withPartition(tuple(table, entry))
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
        return FileMetadata.deleteFileBuilder(spec(table, entry)).ofPositionDeletes().withPartition(tuple(table, entry));
    }

    /// A field whose source column is gone has no type, and is stored as null whatever its manifest's summary says.
    /// Iceberg looks in every manifest for any other value of such a field, so it gets one.
    private static StructLike tuple(TableMetadata table, ManifestEntry entry)
    {
        StructLike tuple = Partitions.toIceberg(entry.partition(), table);
        PartitionSpec spec = table.spec(entry.partition().specId());
        for (int index = 0; spec.isPartitioned() && index < tuple.size(); index++) {
            if (spec.partitionType().fields().get(index).type() instanceof Types.UnknownType) {
                tuple.set(index, "");
            }
        }
        return tuple;
    }

    /// Iceberg's builders drop the tuple of a spec whose fields are all void, and its updates then look in no manifest for the file.
    /// A stand-in with as many other fields keeps the nulls.
    private static PartitionSpec spec(TableMetadata table, ManifestEntry entry)
    {
        PartitionSpec spec = table.spec(entry.partition().specId());
        if (spec.isPartitioned() || spec.fields().isEmpty()) {
            return spec;
        }
        Schema sources = new Schema(spec.fields().stream().map(field -> Types.NestedField.optional(field.fieldId(), field.name(), Types.IntegerType.get())).toList());
        PartitionSpec.Builder standIn = PartitionSpec.builderFor(sources).withSpecId(spec.specId());
        spec.fields().forEach(field -> standIn.identity(field.name()));
        return standIn.build();
    }
}
