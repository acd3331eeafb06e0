package io.serac.reader.metadata;

import io.serac.reader.FileField;

import static io.serac.reader.io.DataException.checkData;

/// A row group, with the metadata of its column chunks still in Thrift.
public final class RowGroupMetadata
{
    private final int firstRow;
    private final int rowCount;
    private final int[] chunkOffsets;
    private final ChunkMetadata.Source source;

    RowGroupMetadata(int firstRow, int rowCount, int[] chunkOffsets, ChunkMetadata.Source source)
    {
        this.firstRow = firstRow;
        this.rowCount = rowCount;
        this.chunkOffsets = chunkOffsets;
        this.source = source;
    }

    public int firstRow()
    {
        return firstRow;
    }

    public int rowCount()
    {
        return rowCount;
    }

    public ChunkMetadata parseChunk(FileField.Primitive field)
    {
        checkData(field.column() < chunkOffsets.length, "a row group lacks the column");
        ChunkMetadata chunk = new ChunkMetadata(source, chunkOffsets[field.column()], field);
        checkData(field.levels().repetition() == 0 ? chunk.valueCount() == rowCount : chunk.valueCount() >= rowCount, "its number of values does not fit the row group's number of rows");
        return chunk;
    }
}
