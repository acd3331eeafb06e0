package io.serac.writer;

import com.google.common.collect.Lists;
import com.google.common.io.CountingOutputStream;
import io.serac.format.PageHeaderChecks;
import io.serac.writer.ValueEncoder.EncodedValues;
import io.serac.writer.WriteOptions.BloomFilterOptions;
import io.trino.spi.TrinoException;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.BooleanType;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

import static io.serac.common.SeracErrorCode.ICEBERG_LIMIT_EXCEEDED;
import static io.serac.format.ParquetLimits.MAX_LIST_ENTRIES;
import static io.serac.format.ParquetLimits.MAX_WRITTEN_PAGE_BYTES;

/// The pages of one leaf in one row group, held compressed until the row group is written.
final class ChunkWriter
{
    private static final int MAX_BOUND_LENGTH = 1024;
    /// An estimate of this object and its parts while their buffers are empty.
    private static final int EMPTY_BYTES = 800;

    private final LeafLayout layout;
    private final WriteOptions options;
    private final WriterWorkspace workspace;
    private final @Nullable BloomFilterBuilder bloomFilter;
    private final ValueEncoder encoder;
    private final LevelBuffer repetitions;
    private final LevelBuffer definitions;
    private final PageIndexBuilder index;
    private final List<byte[]> pages = new ArrayList<>();
    private final StringBuilder headerChecks = new StringBuilder();
    private ColumnTotals totals = ColumnTotals.EMPTY;
    private long uncompressedBytes;
    private int dictionaryEncodedPages;

    private int pageRows;
    private int pageEntries;
    private int pageValues;
    private long pageBytes;

    ChunkWriter(LeafLayout layout, WriteOptions options, WriterWorkspace workspace)
    {
        this.layout = layout;
        this.options = options;
        this.workspace = workspace;
        BloomFilterOptions bloomOptions = options.bloomFilters().get(layout.node().field().id());
        // Parquet defines no hash of a boolean
        this.bloomFilter = bloomOptions == null || layout.type() instanceof BooleanType ? null : new BloomFilterBuilder(bloomOptions);
        DictionaryPolicy policy = new DictionaryPolicy(options.dictionaryBytes());
        this.encoder = switch (layout.physicalType()) {
            case BOOLEAN -> new BooleanEncoder();
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> new BinaryEncoder(layout, policy, bloomFilter, workspace);
            default -> new NumberEncoder(layout, policy, bloomFilter, workspace);
        };
        this.repetitions = new LevelBuffer(layout.node().repetitionLevel());
        this.definitions = new LevelBuffer(layout.node().definitionLevel());
        this.index = new PageIndexBuilder(layout);
    }

    void write(ValueBlock block, Entries entries, int rowCount)
    {
        long bytes = encoder.plainBytes(block, entries.values()) + levelBytes(entries.count());
        if (pageBytes + bytes <= options.pageBytes()) {
            addLevels(entries, 0, entries.count(), rowCount);
            addValues(block, entries.values(), bytes);
        }
        else {
            writeAcrossPages(block, entries);
        }
    }

    /// Ends the current page, if it has rows.
    void flushPage(boolean last)
    {
        if (pageRows == 0) {
            return;
        }
        ByteSink body = workspace.emptyPage();
        repetitions.flush(body, workspace);
        definitions.flush(body, workspace);
        EncodedValues values = encoder.flush(body, last);
        Encoding encoding = values.usesDictionary() ? Encoding.RLE_DICTIONARY : Encoding.PLAIN;
        byte[] page = seal(new PageHeader().setType(PageType.DATA_PAGE).setData_page_header(new DataPageHeader(pageEntries, encoding, Encoding.RLE, Encoding.RLE)), body);

        pages.add(page);
        dictionaryEncodedPages += values.usesDictionary() ? 1 : 0;
        index.addPage(page.length, pageRows, pageEntries - pageValues, values.bounds());
        totals = totals.plus(layout, new ColumnTotals(page.length, pageBytes, pageEntries, pageEntries - pageValues, values.nanCount(), values.bounds()));
        pageRows = 0;
        pageEntries = 0;
        pageValues = 0;
        pageBytes = 0;
    }

    WrittenChunk writeTo(CountingOutputStream output)
            throws IOException
    {
        flushPage(true);
        ColumnMetaData metadata = new ColumnMetaData()
                .setType(layout.physicalType())
                .setPath_in_schema(layout.node().path())
                .setCodec(options.codec())
                .setNum_values(totals.entryCount())
                .setStatistics(statistics());
        describeEncodings(metadata);
        if (dictionaryEncodedPages > 0) {
            metadata.setDictionary_page_offset(output.getCount());
            byte[] page = dictionaryPage();
            output.write(page);
            totals = totals.plus(layout, new ColumnTotals(page.length, 0, 0, 0, 0, null));
        }
        metadata.setData_page_offset(output.getCount()).setTotal_compressed_size(totals.bytes()).setTotal_uncompressed_size(uncompressedBytes);
        metadata.addToKey_value_metadata(new KeyValue(PageHeaderChecks.KEY).setValue(headerChecks.toString()));
        for (byte[] page : pages) {
            output.write(page);
        }
        return new WrittenChunk(
                metadata,
                totals.nanCount() > 0 || !layout.isOrdered() ? null : index.columnIndex(),
                index.offsetIndex(metadata.getData_page_offset()),
                bloomFilter == null ? null : bloomFilter.build());
    }

    ColumnTotals totals()
    {
        return totals;
    }

    /// @param earlier the leaf's earlier chunks, which show how well the open page will compress
    long estimatedBytes(ColumnTotals earlier)
    {
        long plainBytes = totals.plainBytes() + earlier.plainBytes();
        if (plainBytes == 0) {
            return totals.bytes() + pageBytes;
        }
        return totals.bytes() + encoder.dictionaryBytes() / 2 + (long) ((double) pageBytes * (totals.bytes() + earlier.bytes()) / plainBytes);
    }

    long retainedBytes()
    {
        return EMPTY_BYTES + totals.bytes() + totals.retainedBytes() + encoder.retainedBytes() + repetitions.retainedBytes() + definitions.retainedBytes()
                + index.retainedBytes() + (bloomFilter == null ? 0 : bloomFilter.retainedBytes());
    }

    /// Levels count towards a page's size only where the row limit does not bound them.
    private int levelBytes(int entryCount)
    {
        return layout.node().repetitionLevel() == 0 ? 0 : entryCount;
    }

    /// Walks the batch entry by entry, to end each page with the row that fills it.
    private void writeAcrossPages(ValueBlock block, Entries entries)
    {
        int entry = 0;
        int value = 0;
        while (entry < entries.count()) {
            if (pageBytes >= options.pageBytes()) {
                flushPage(false);
            }
            int firstEntry = entry;
            int firstValue = value;
            int rowCount = 0;
            int rowStart = entry;
            long bytes = 0;
            for (; entry < entries.count(); entry++) {
                if (entries.startsRow(entry)) {
                    if (pageBytes + bytes >= options.pageBytes()) {
                        break;
                    }
                    rowCount++;
                    rowStart = entry;
                }
                bytes += levelBytes(1);
                if (entries.isDefined(entry)) {
                    bytes += encoder.plainBytes(block, entries.values().slice(value++, 1));
                }
            }
            // A row of so many entries fills any page, and so is its last
            if (entry - rowStart > MAX_LIST_ENTRIES) {
                throw new TrinoException(ICEBERG_LIMIT_EXCEEDED, "A row of column %s has %s entries, and the limit is %s".formatted(layout.node().name(), entry - rowStart, MAX_LIST_ENTRIES));
            }
            if (pageBytes + bytes > MAX_WRITTEN_PAGE_BYTES) {
                throw new TrinoException(ICEBERG_LIMIT_EXCEEDED, "A row of column %s is too large for a Parquet page, which is limited to %s MB".formatted(layout.node().name(), MAX_WRITTEN_PAGE_BYTES >> 20));
            }
            addLevels(entries, firstEntry, entry - firstEntry, rowCount);
            addValues(block, entries.values().slice(firstValue, value - firstValue), bytes);
        }
    }

    private void addLevels(Entries entries, int offset, int count, int rowCount)
    {
        repetitions.add(entries.repetitions(), offset, count);
        definitions.add(entries.definitions(), offset, count);
        pageEntries += count;
        pageRows += rowCount;
    }

    private void addValues(ValueBlock block, Selection values, long bytes)
    {
        encoder.add(block, values);
        pageValues += values.count();
        pageBytes += bytes;
    }

    private byte[] dictionaryPage()
    {
        ByteSink body = workspace.emptyPage();
        int size = encoder.writeDictionary(body);
        return seal(new PageHeader().setType(PageType.DICTIONARY_PAGE).setDictionary_page_header(new DictionaryPageHeader(size, Encoding.PLAIN)), body);
    }

    private byte[] seal(PageHeader header, ByteSink body)
    {
        byte[] page = workspace.sealPage(header, body, layout.node().field().id(), options);
        int headerLength = page.length - header.getCompressed_page_size();
        uncompressedBytes += headerLength + body.size();
        // The dictionary is sealed last and stored first
        headerChecks.insert(header.isSetDictionary_page_header() ? 0 : headerChecks.length(), PageHeaderChecks.of(page, 0, headerLength));
        return page;
    }

    private void describeEncodings(ColumnMetaData metadata)
    {
        metadata.setEncodings(Lists.newArrayList(Encoding.RLE, Encoding.PLAIN));
        if (dictionaryEncodedPages > 0) {
            metadata.addToEncodings(Encoding.RLE_DICTIONARY);
            metadata.addToEncoding_stats(new PageEncodingStats(PageType.DICTIONARY_PAGE, Encoding.PLAIN, 1));
            metadata.addToEncoding_stats(new PageEncodingStats(PageType.DATA_PAGE, Encoding.RLE_DICTIONARY, dictionaryEncodedPages));
        }
        if (dictionaryEncodedPages < pages.size()) {
            metadata.addToEncoding_stats(new PageEncodingStats(PageType.DATA_PAGE, Encoding.PLAIN, pages.size() - dictionaryEncodedPages));
        }
    }

    /// A chunk with NaN gets no bounds and no column index: readers that sort NaN last would skip its rows by them.
    private Statistics statistics()
    {
        Statistics statistics = new Statistics().setNull_count(totals.nullCount());
        Bounds exact = totals.bounds();
        if (exact != null && totals.nanCount() == 0 && layout.isOrdered()) {
            Bounds bounds = exact.forStatistics(layout, MAX_BOUND_LENGTH);
            statistics.setMin_value(bounds.min())
                    .setMax_value(bounds.max())
                    .setIs_min_value_exact(Arrays.equals(bounds.min(), exact.min()))
                    .setIs_max_value_exact(Arrays.equals(bounds.max(), exact.max()));
        }
        return statistics;
    }
}
