package io.serac.reader.page;

import io.serac.reader.FileField;
import io.serac.reader.decode.ByteCursor;
import io.serac.reader.decode.Mask;
import io.serac.reader.decode.PageValues;
import io.serac.reader.io.ByteRange;
import io.serac.reader.io.PlannedInput;
import io.serac.reader.metadata.ChunkMetadata;
import io.serac.reader.metadata.OffsetIndex;
import io.serac.reader.metadata.PageHeader;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;

import static io.serac.reader.io.DataException.checkData;
import static java.util.Objects.requireNonNull;

/// Moves forward through the pages of one column chunk, and loads only those that hold a selected row.
///
/// Pages are found through the offset index, or else by walking their headers. The rows of a repeated column's page are known
/// only from its levels, so without an index every page of such a column is loaded on the way.
public final class ChunkCursor
{
    private final ReadContext context;
    private final FileField.Primitive field;
    private final ChunkMetadata chunk;
    private final int rowCount;
    private final ChunkBytes bytes;
    // The pages found so far that the scan has not moved past
    private final Deque<FoundPage> window = new ArrayDeque<>();

    private @Nullable OffsetIndex index;
    private int pagesFound;
    private int rowsFound;
    private long entriesFound;
    private int headersWalked;
    private long nextHeader;
    private @Nullable PageHeader firstHeader;

    private static final class FoundPage
    {
        // Among all the chunk's pages
        final int number;
        final ByteRange location;
        final int firstRow;
        int endRow;
        @Nullable PageHeader header;
        @Nullable DataPage data;

        FoundPage(int number, ByteRange location, int firstRow)
        {
            this.number = number;
            this.location = location;
            this.firstRow = firstRow;
        }
    }

    public ChunkCursor(ReadContext context, FileField.Primitive field, ChunkMetadata chunk, int rowCount)
    {
        this.context = context;
        this.field = field;
        this.chunk = chunk;
        this.rowCount = rowCount;
        this.bytes = new ChunkBytes(context, chunk);
        this.nextHeader = chunk.pages().start();
    }

    /// Takes effect only before the first page is found.
    public void useIndex(OffsetIndex offsetIndex)
    {
        if (pagesFound == 0) {
            index = offsetIndex;
        }
    }

    public PlannedInput input()
    {
        return bytes.input();
    }

    /// The bytes that reading the wanted rows may touch.
    public List<ByteRange> ranges(RowTest rows)
    {
        if (index == null) {
            return List.of(chunk.pages());
        }
        List<ByteRange> ranges = new ArrayList<>();
        ranges.add(new ByteRange(chunk.pages().start(), index.location(0).start()));
        for (int page = 0; page < index.pageCount(); page++) {
            if (rows.anyWanted(index.firstRow(page), index.endRow(page))) {
                ranges.add(index.location(page));
            }
        }
        return ranges;
    }

    /// The header of the chunk's first page, which is its dictionary if it has one.
    public PageHeader firstHeader()
    {
        if (firstHeader == null) {
            firstHeader = bytes.readHeader(0, chunk.pages().start(), firstPageLimit());
        }
        return firstHeader;
    }

    /// With an index, the pages after the dictionary may not be wanted, and are not read ahead.
    private long firstPageLimit()
    {
        return index == null || index.location(0).start() == chunk.pages().start() ? chunk.pages().end() : index.location(0).start();
    }

    /// The entries last only for the call of the consumer, which also gets their number.
    public <T> T readDictionary(BiFunction<PageValues, Integer, T> consumer)
    {
        PageHeader header = firstHeader();
        checkData(header.isDictionary(), "a page refers to a dictionary, and there is none");
        checkData(header.encoding() == Encoding.PLAIN || header.encoding() == Encoding.PLAIN_DICTIONARY, "its dictionary has an invalid encoding");
        byte[] body = bytes.readBody(chunk.pages().start(), header, firstPageLimit());
        T dictionary = consumer.apply(PageValues.decode(field, Encoding.PLAIN, new ByteCursor(body, 0, header.uncompressedSize()), header.valueCount()), header.valueCount());
        context.options().buffers().release(body);
        return dictionary;
    }

    /// The stretches of pages that hold the selected rows. They last until a call with a later start.
    ///
    /// @param start the row of the mask's first bit; it never decreases
    public List<Segment> segments(int start, Mask rows)
    {
        int end = start + rows.length();
        moveTo(start);
        while (rowsFound < end || (rowsFound == end && mayContinueRow())) {
            findPage(start);
        }
        List<Segment> segments = new ArrayList<>(2);
        for (FoundPage page : window) {
            if (page.firstRow > end) {
                break;
            }
            int from = Math.max(start, page.firstRow);
            Mask pageRows = rows.slice(from - start, Math.min(end, page.endRow) - start);
            boolean leading = page.data != null && page.data.continuesRow() && from > start && rows.get(from - 1 - start);
            if (leading || !pageRows.isEmpty()) {
                DataPage data = load(page);
                int entry = leading ? 0 : data.entryOfRow(from - page.firstRow);
                segments.add(new Segment(data, entry, from - start, selectEntries(data, entry, pageRows, leading)));
            }
        }
        return segments;
    }

    private Mask selectEntries(DataPage data, int entry, Mask rows, boolean leading)
    {
        if (field.levels().repetition() == 0) {
            return rows;
        }
        int end = data.rowStarts().find(entry, rows.length());
        if (rows.isAll()) {
            return Mask.all(end - entry);
        }
        Mask starts = data.rowStarts().slice(entry, end);
        return rows.expand(starts).fillTo(starts, leading);
    }

    /// How many of some rows lie in pages of about the given size in all. This catches a stretch of values far above the average.
    public int rowsWithin(int start, int length, long maxBytes)
    {
        moveTo(start);
        double size = 0;
        Iterator<FoundPage> known = List.copyOf(window).iterator();
        for (int row = start; row < start + length; ) {
            if (size > maxBytes) {
                return row - start;
            }
            FoundPage page = known.hasNext() ? known.next() : findPage(start);
            if (page.endRow > row) {
                size += (double) estimateSize(page) * (page.endRow - row) / (page.endRow - page.firstRow);
                row = page.endRow;
            }
        }
        return length;
    }

    private long estimateSize(FoundPage page)
    {
        if (page.header != null) {
            return ChunkMetadata.decodedSize(page.header.uncompressedSize(), page.header.valueCount());
        }
        // Writers cut pages by size, so those of long values are at least as large as the average, however well they compress
        return Math.max(page.location.length(), chunk.decodedSize() / requireNonNull(index).pageCount());
    }

    public long retainedBytes()
    {
        long retained = bytes.retainedBytes();
        for (FoundPage page : window) {
            retained += page.data == null ? 0 : page.data.retainedBytes();
        }
        return retained;
    }

    /// @param endRow where the scan was to end, up to which the pages never reached count as skipped
    public void close(int endRow)
    {
        window.forEach(this::drop);
        window.clear();
        for (; index != null && pagesFound < index.pageCount() && index.firstRow(pagesFound) < endRow; pagesFound++) {
            context.countPageSkipped();
        }
        bytes.close();
    }

    private void moveTo(int start)
    {
        while (!window.isEmpty() && window.getFirst().endRow <= start) {
            FoundPage page = window.removeFirst();
            drop(page);
            bytes.input().advanceTo(page.location.end());
        }
    }

    private void drop(FoundPage page)
    {
        if (page.data == null) {
            context.countPageSkipped();
        }
        else {
            context.options().buffers().release(page.data.body());
            page.data = null;
        }
    }

    /// Only an offset index promises that rows do not span pages.
    private boolean mayContinueRow()
    {
        return index == null && field.levels().repetition() > 0 && entriesFound < chunk.valueCount();
    }

    private FoundPage findPage(int start)
    {
        FoundPage page = index == null ? walkToPage() : lookUpPage(index);
        pagesFound++;
        rowsFound = page.endRow;
        window.addLast(page);
        moveTo(start);
        return page;
    }

    private FoundPage lookUpPage(OffsetIndex offsets)
    {
        int dictionaryPages = offsets.location(0).start() == chunk.pages().start() ? 0 : 1;
        FoundPage page = new FoundPage(dictionaryPages + pagesFound, offsets.location(pagesFound), rowsFound);
        page.endRow = offsets.endRow(pagesFound);
        return page;
    }

    private FoundPage walkToPage()
    {
        ByteRange range = chunk.pages();
        while (true) {
            checkData(nextHeader < range.end(), "its pages hold fewer rows than the row group");
            long position = nextHeader;
            int number = headersWalked++;
            PageHeader header = number == 0 ? firstHeader() : bytes.readHeader(number, position, range.end());
            nextHeader += (long) header.size() + header.compressedSize();
            if (header.isData()) {
                entriesFound += header.valueCount();
                checkData(entriesFound <= chunk.valueCount(), "its pages hold more values than the footer says");
                FoundPage page = new FoundPage(number, new ByteRange(position, nextHeader), rowsFound);
                page.header = header;
                int rows = field.levels().repetition() == 0 ? header.valueCount() : load(page).rowStarts().count();
                checkData(rows <= rowCount - rowsFound, "its pages hold more rows than the row group");
                page.endRow = rowsFound + rows;
                return page;
            }
        }
    }

    private DataPage load(FoundPage page)
    {
        if (page.data != null) {
            return page.data;
        }
        if (page.header == null) {
            page.header = bytes.readHeader(page.number, page.location);
            checkData(page.header.isData() && page.header.valueCount() <= chunk.valueCount(), "its offset index does not point to its pages");
        }
        DataPage data = new DataPage(field, page.header, bytes.readBody(page.location.start(), page.header, chunk.pages().end()));
        checkData(!data.continuesRow() || (index == null && page.firstRow > 0), "a page starts in the middle of a row");
        checkData(index == null || data.rowStarts().count() == page.endRow - page.firstRow, "a page does not hold the rows that its offset index says");
        context.countPageRead();
        page.data = data;
        return data;
    }
}
