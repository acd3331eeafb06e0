package io.serac.reader;

import io.serac.reader.column.BlockReader;
import io.serac.reader.column.Conversion;
import io.serac.reader.io.FileInput;
import io.serac.reader.metadata.FooterReader;
import io.serac.reader.page.ReadContext;
import io.trino.filesystem.TrinoInputFile;

import java.io.Closeable;
import java.util.ArrayList;
import java.util.List;

/// One use of a Parquet file, by one thread at a time. Nothing is opened until something is read.
///
/// Close it after its readers.
public final class ParquetFile
        implements Closeable
{
    private final FileInput input;
    private final ReadOptions options;

    /// @param size the length of the file, as recorded by whoever lists it
    public ParquetFile(TrinoInputFile file, long size, ReadOptions options)
    {
        this.input = new FileInput("Parquet", file, size, options);
        this.options = options;
    }

    /// Starts to fetch a small file in the background, if there is an executor.
    public void prefetch()
    {
        input.prefetch();
    }

    public ParquetFooter readFooter()
    {
        return new ParquetFooter(FooterReader.read(input));
    }

    /// @throws TrinoException if a field cannot be read as the type asked for
    public RowReader read(ParquetFooter footer, ReadRequest request)
    {
        return new RowReader(new ReadContext(input, options), footer.metadata(), request);
    }

    /// Whether reading the column from the middle of a row group costs all its pages before that. Without an offset index,
    /// an object store must send them, and a list's must be decompressed to count their rows.
    public boolean mustReadFromStart(ParquetFooter footer, Projection column)
    {
        List<FileField.Primitive> leaves = new ArrayList<>();
        BlockReader.of(column, input).collectColumns(leaves);
        for (FileField.Primitive leaf : leaves) {
            try {
                if ((input.isRemote() || leaf.levels().repetition() > 0) && footer.metadata().rowGroups().stream().limit(1).anyMatch(rowGroup -> rowGroup.parseChunk(leaf).offsetIndex().isEmpty())) {
                    return true;
                }
            }
            catch (RuntimeException e) {
                throw input.failure(leaf, e);
            }
        }
        return false;
    }

    /// One for each row group.
    public List<ChunkStatistics> statistics(ParquetFooter footer, Projection.Primitive column)
    {
        Conversion conversion = Conversion.of(column, input);
        try {
            return footer.metadata().rowGroups().stream()
                    .map(rowGroup -> rowGroup.parseChunk(column.field()))
                    .map(chunk -> new ChunkStatistics(chunk.pages().length(), chunk.valueCount(), chunk.nullCount(), conversion.bounds(column.field(), chunk.bounds())))
                    .toList();
        }
        catch (RuntimeException e) {
            throw input.failure(column.field(), e);
        }
    }

    @Override
    public void close()
    {
        input.close();
    }
}
