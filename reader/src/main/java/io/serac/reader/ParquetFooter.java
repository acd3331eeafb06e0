package io.serac.reader;

import io.serac.reader.metadata.FileMetadata;
import io.serac.reader.metadata.RowGroupMetadata;

/// A file's parsed footer. It is immutable, and may be cached and shared between threads.
public final class ParquetFooter
{
    private final FileMetadata metadata;

    ParquetFooter(FileMetadata metadata)
    {
        this.metadata = metadata;
    }

    /// Files that spell their schemas alike share one instance.
    public FileField.Struct schema()
    {
        return metadata.schema();
    }

    public long rowCount()
    {
        return metadata.rowCount();
    }

    /// The position of the first row of each row group that has rows.
    public long[] rowGroupStarts()
    {
        return metadata.rowGroups().stream().mapToLong(RowGroupMetadata::firstRow).toArray();
    }

    /// Leaves out the shared schema.
    public long retainedBytes()
    {
        return metadata.retainedBytes();
    }

    FileMetadata metadata()
    {
        return metadata;
    }
}
