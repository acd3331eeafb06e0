package io.serac.planner.manifest;

import io.airlift.slice.Slice;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.Partition;
import io.trino.spi.block.Block;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static io.trino.spi.type.VarcharType.VARCHAR;

/// A view of one data or delete file in a [Manifest]. Holding it keeps the whole manifest in memory.
public record ManifestEntry(Manifest manifest, int index)
{
    private static final List<FileFormat> FORMATS = List.of(FileFormat.values());
    private static final List<FileContent> CONTENTS = List.of(FileContent.DATA, FileContent.POSITION_DELETES, FileContent.EQUALITY_DELETES);

    /// [Longs#ABSENT] where the entry has no value.
    public long number(EntryField field)
    {
        return manifest.number(field, index);
    }

    public Slice path()
    {
        return VARCHAR.getSlice(manifest.paths(), index);
    }

    public FileFormat format()
    {
        return FORMATS.get((int) manifest.formats().get(index));
    }

    public FileContent content()
    {
        return CONTENTS.get((int) number(EntryField.CONTENT));
    }

    public Partition partition()
    {
        return manifest.partitions().get((int) manifest.partitionIndexes().get(index));
    }

    public long recordCount()
    {
        return number(EntryField.RECORD_COUNT);
    }

    public long fileSize()
    {
        return number(EntryField.FILE_SIZE);
    }

    public long dataSequenceNumber()
    {
        return number(EntryField.DATA_SEQUENCE_NUMBER);
    }

    /// Whether that snapshot added or removed the file, or nothing says which did.
    public boolean mayBeFrom(long snapshotId)
    {
        return number(EntryField.SNAPSHOT_ID) == snapshotId || number(EntryField.SNAPSHOT_ID) == Longs.ABSENT;
    }

    public List<Long> splitOffsets()
    {
        return list(manifest.extras().splitOffsets());
    }

    public List<Integer> equalityIds()
    {
        return list(manifest.extras().equalityIds()).stream().map(Math::toIntExact).toList();
    }

    public Optional<Slice> referencedPath()
    {
        return Optional.ofNullable((Slice) readNativeValue(VARCHAR, manifest.extras().referencedPaths(), index));
    }

    public boolean encrypted()
    {
        Block keyMetadata = manifest.extras().keyMetadata();
        return !keyMetadata.isNull(index) && VARBINARY.getSlice(keyMetadata, index).length() > 0;
    }

    public Bounds bounds(Column column)
    {
        return manifest.metrics(column).bounds(index);
    }

    private List<Long> list(Block lists)
    {
        if (lists.isNull(index)) {
            return List.of();
        }
        Block elements = ManifestDecoder.NUMBER_LIST.getObject(lists, index);
        return IntStream.range(0, elements.getPositionCount()).mapToObj(position -> BIGINT.getLong(elements, position)).toList();
    }
}
