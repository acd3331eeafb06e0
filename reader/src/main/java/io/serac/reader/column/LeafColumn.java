package io.serac.reader.column;

import io.serac.reader.FileField;
import io.serac.reader.PhysicalType;
import io.serac.reader.decode.IdValues;
import io.serac.reader.decode.Mask;
import io.serac.reader.io.DataException;
import io.serac.reader.metadata.ChunkMetadata;
import io.serac.reader.metadata.ColumnIndex;
import io.serac.reader.metadata.OffsetIndex;
import io.serac.reader.metadata.PageHeader;
import io.serac.reader.page.ChunkCursor;
import io.serac.reader.page.Segment;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.type.Type;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

import static io.serac.format.ParquetLimits.MAX_LIST_ENTRIES;
import static java.util.Objects.requireNonNull;

/// One column chunk in use. The filter and the output share it, with its pages and dictionary.
public final class LeafColumn
{
    private final RowGroupColumns group;
    private final FileField.Primitive field;
    private final ChunkMetadata metadata;
    private final ChunkCursor cursor;

    private @Nullable OffsetIndex offsetIndex;
    private @Nullable Dictionary dictionary;
    // A list and its elements ask for the same batch in turn
    private @Nullable Batch lastBatch;
    private List<Segment> lastSegments = List.of();

    LeafColumn(RowGroupColumns group, FileField.Primitive field, ChunkMetadata metadata)
    {
        this.group = group;
        this.field = field;
        this.metadata = metadata;
        this.cursor = new ChunkCursor(group.context(), field, metadata, group.rowGroup().rowCount());
    }

    public FileField.Primitive field()
    {
        return field;
    }

    public ChunkMetadata metadata()
    {
        return metadata;
    }

    /// Runs work on this column's bytes, and names the file and the column in its failure.
    public <T extends @Nullable Object> T guard(Supplier<T> work)
    {
        try {
            return work.get();
        }
        catch (RuntimeException e) {
            throw group.context().input().failure(field, e);
        }
    }

    /// Null if the chunk has none, or it is not worth reading.
    public @Nullable OffsetIndex offsetIndex()
    {
        if (offsetIndex == null && group.usesIndexes() && !metadata.offsetIndex().isEmpty()) {
            offsetIndex = new OffsetIndex(group.readIndex(metadata.offsetIndex()), metadata.pages(), group.rowGroup().rowCount());
            cursor.useIndex(offsetIndex);
        }
        return offsetIndex;
    }

    public Optional<ColumnIndex> readColumnIndex()
    {
        OffsetIndex offsets = offsetIndex();
        if (offsets == null || metadata.columnIndex().isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(ColumnIndex.read(group.readIndex(metadata.columnIndex()), offsets.pageCount()));
    }

    public Dictionary dictionary()
    {
        if (dictionary == null) {
            // The null count of a repeated column includes its empty lists
            boolean hasNulls = metadata.nullCount() > 0 && field.levels().repetition() == 0;
            dictionary = field.physicalType() == PhysicalType.BOOLEAN
                    ? Dictionary.ofBooleans()
                    : cursor.readDictionary((values, count) -> new Dictionary(PlainBlocks.read(field, List.of(new ValueRun(values, 0, Mask.all(count))), Mask.all(count)), hasNulls));
        }
        return dictionary;
    }

    public List<Segment> segments(Batch batch)
    {
        if (batch != lastBatch) {
            if (group.context().input().isRemote() && metadata.hasDictionary() && hasDictionaryPage()) {
                // Its bytes are let go when the cursor moves on
                dictionary();
            }
            lastSegments = cursor().segments(batch.start(), batch.rows());
            long entries = 0;
            for (Segment segment : lastSegments) {
                entries += segment.selected().count();
            }
            DataException.checkLimit(entries, MAX_LIST_ENTRIES, "the number of list entries in neighbouring rows");
            lastBatch = batch;
        }
        return lastSegments;
    }

    public boolean hasDictionaryPage()
    {
        return cursor.firstHeader().isDictionary();
    }

    /// The decompressed bytes of a row.
    public double pageBytesPerRow()
    {
        return (double) metadata.uncompressedSize() / group.rowGroup().rowCount();
    }

    /// A guess at the memory that a row takes, in its page or in its block.
    public double bytesPerRow()
    {
        int rows = group.rowGroup().rowCount();
        double entryBytes = Math.max(field.width(), Integer.BYTES);
        if (field.physicalType() == PhysicalType.BYTE_ARRAY && metadata.hasDictionary() && metadata.uncompressedSize() > 1024) {
            PageHeader header = cursor.firstHeader();
            if (header.isDictionary()) {
                entryBytes = (double) header.uncompressedSize() / Math.max(header.valueCount(), 1);
            }
        }
        return Math.max(metadata.uncompressedSize(), entryBytes * metadata.valueCount()) / rows;
    }

    /// How many of some rows fit a number of bytes, by the sizes of their pages.
    public int rowsWithin(int start, int length, long maxBytes)
    {
        boolean uneven = field.physicalType() == PhysicalType.BYTE_ARRAY || field.levels().repetition() > 0;
        if (!uneven || metadata.decodedSize() <= maxBytes) {
            return length;
        }
        lastBatch = null;
        return cursor().rowsWithin(start, length, maxBytes);
    }

    /// Which positions of a field at or above this column are not null.
    public Mask validity(Batch batch, FileField ancestor)
    {
        List<Mask> parts = new ArrayList<>();
        for (Segment segment : segments(batch)) {
            parts.add(segment.defined(ancestor).compress(segment.slots(ancestor, field.levels())));
        }
        return Mask.concat(parts);
    }

    /// Where the entries of each position of a list or map above this column start, and where the last end.
    int[] offsets(Batch batch, FileField container, FileField entry, int positionCount)
    {
        int[] offsets = new int[positionCount + 1];
        int position = 0;
        int entries = 0;
        for (Segment segment : segments(batch)) {
            long[] containerWords = segment.slots(container, field.levels()).words();
            long[] entryWords = segment.slots(entry, field.levels()).words();
            for (int index = 0; index < Mask.wordCount(segment.selected().length()); index++) {
                long entryWord = entryWords[index];
                for (long word = containerWords[index]; word != 0; word &= word - 1) {
                    offsets[position++] = entries + Long.bitCount(entryWord & ~word & (word - 1));
                }
                entries += Long.bitCount(entryWord);
            }
        }
        offsets[positionCount] = entries;
        return offsets;
    }

    Block read(Batch batch, Conversion conversion, Type type)
    {
        List<Segment> segments = segments(batch);
        Block block = read(segments, conversion, type);
        if (block != null) {
            return block;
        }
        // Here the writer gave up on its dictionary, which happens once in a chunk
        BlockBuilder builder = type.createBlockBuilder(null, batch.rows().count());
        for (Segment segment : segments) {
            Block part = requireNonNull(read(List.of(segment), conversion, type));
            builder.appendBlockRange(part, 0, part.getPositionCount());
        }
        return builder.build();
    }

    /// Null if some of the segments hold dictionary ids and others values.
    private @Nullable Block read(List<Segment> segments, Conversion conversion, Type type)
    {
        List<Mask> validities = new ArrayList<>(segments.size());
        List<ValueRun> runs = new ArrayList<>(segments.size());
        int idRuns = 0;
        for (Segment segment : segments) {
            Mask defined = segment.defined(field);
            validities.add(defined.compress(segment.slots(field, field.levels())));
            Mask wanted = segment.selected().compress(defined);
            if (!wanted.isEmpty()) {
                runs.add(new ValueRun(segment.values(), segment.firstValue(), wanted));
                idRuns += segment.values() instanceof IdValues ? 1 : 0;
            }
        }
        Mask valid = Mask.concat(validities);
        if (runs.isEmpty()) {
            return RunLengthEncodedBlock.create(type.createNullBlock(), valid.length());
        }
        if (idRuns == 0) {
            return conversion.apply(PlainBlocks.read(field, runs, valid));
        }
        return idRuns < runs.size() ? null : dictionary().read(runs, valid, conversion, type, group.context().scratch());
    }

    ChunkCursor cursor()
    {
        offsetIndex();
        return cursor;
    }

    long retainedBytes()
    {
        return cursor.retainedBytes() + (dictionary == null ? 0 : dictionary.retainedBytes());
    }

    void close(int endRow)
    {
        cursor.close(endRow);
    }
}
