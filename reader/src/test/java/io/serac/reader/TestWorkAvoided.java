package io.serac.reader;

import com.google.common.collect.Lists;
import io.serac.common.filter.Filter;
import io.trino.filesystem.TrinoInput;
import io.trino.filesystem.TrinoInputFile;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.testng.annotations.Test;

import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/// Checks by its counters that the reader leaves alone what it can. The file has 4 row groups of 10 pages of 1,000 rows.
public class TestWorkAvoided
{
    private static final MessageType SCHEMA = MessageTypeParser.parseMessageType("message test { required int64 id; optional int32 scattered; optional binary color (STRING); }");
    private static final byte[] FILE = FileWriting.write(
            SCHEMA,
            ParquetProperties.builder().withPageRowCountLimit(1000).withBloomFilterEnabled("scattered", true).withMaxBloomFilterBytes(64 * 1024).build(),
            CompressionCodecName.ZSTD,
            Lists.partition(IntStream.range(0, 40_000).mapToObj(TestWorkAvoided::row).toList(), 10_000));

    private final ParquetFooter footer = Reading.open(FILE, Reading.LOCAL).readFooter();
    private final Projection id = Reading.column(footer, 0, BIGINT);
    private final Projection scattered = Reading.column(footer, 1, BIGINT);
    private final Projection color = Reading.column(footer, 2, VARCHAR);

    private static Group row(int id)
    {
        return new SimpleGroup(SCHEMA).append("id", (long) id).append("scattered", scatter(id)).append("color", id == 25_000 ? "green" : id % 2 == 0 ? "blue" : "red");
    }

    private static int scatter(int id)
    {
        return id * 7919 % 40_009;
    }

    @Test
    public void testStatisticsAndPageIndex()
    {
        assertThat(read(FILE, equal(id, 12_345L), id, color)).isEqualTo(new ReadCounters(1, 3, 2, 18));
    }

    @Test
    public void testPagesThatMatchWhollyAreNotTested()
    {
        Filter<Projection> range = Filter.in(id, Domain.create(ValueSet.ofRanges(Range.range(BIGINT, 7000L, true, 23_000L, false)), false));
        assertThat(read(FILE, range).pagesRead()).isZero();
    }

    @Test
    public void testBloomFilterOfWidenedColumn()
    {
        assertThat(read(FILE, equal(scattered, (long) scatter(31_500)), id)).isEqualTo(new ReadCounters(1, 3, 11, 9));
    }

    @Test
    public void testDictionaryWithoutPageIndex()
    {
        ReadCounters counters = read(FileWriting.withoutPageIndexes(FILE), equal(color, utf8Slice("green")), id, color);
        assertThat(counters.rowGroupsSkipped()).isEqualTo(3);
        // Ten pages of the filtered column, once although it is also projected, and one of the other
        assertThat(counters.pagesRead()).isEqualTo(11);
    }

    @Test
    public void testSelectedPositionsAndUnusedColumns()
    {
        RowReader reader = Reading.open(FILE, Reading.LOCAL).read(footer, Reading.request(Filter.all(), id, scattered));
        SourcePage page = reader.next();
        page.selectPositions(new int[] {3500}, 0, 1);
        assertThat(Reading.values(BIGINT, page.getBlock(0))).containsExactly(3500L);
        Reading.forEachPage(reader, _ -> {});
        assertThat(reader.counters().pagesRead()).isEqualTo(1);
        assertThatThrownBy(() -> page.getBlock(1)).isInstanceOf(IllegalStateException.class);
    }

    @Test
    public void testAdvisoryFilter()
    {
        RowReader reader = Reading.open(FILE, Reading.LOCAL).read(footer, Reading.request(Filter.all(), id));
        assertThat(reader.next().getPositionCount()).isLessThan(9000);
        reader.setAdvisoryFilter(Filter.in(id, Domain.multipleValues(BIGINT, List.of(9500L, 35_000L))));
        assertThat(Reading.values(reader, BIGINT)).containsExactly(9500L, 35_000L);
        assertThat(reader.counters().rowGroupsSkipped()).isEqualTo(2);
    }

    @Test
    public void testCountReadsNothing()
    {
        RowReader reader = Reading.open(FILE, Reading.LOCAL).read(footer, Reading.request(Filter.all()));
        List<Integer> counts = new ArrayList<>();
        Reading.forEachPage(reader, page -> counts.add(page.getPositionCount()));
        assertThat(counts).containsExactly(10_000, 10_000, 10_000, 10_000);
        assertThat(reader.bytesRead()).isZero();
    }

    @Test
    public void testDictionaryAndSchemaAreShared()
    {
        RowReader reader = Reading.open(FILE, Reading.LOCAL).read(footer, Reading.request(Filter.all(), color));
        ValueBlock first = ((DictionaryBlock) reader.next().getBlock(0)).getDictionary();
        assertThat(((DictionaryBlock) reader.next().getBlock(0)).getDictionary()).isSameAs(first);
        assertThat(Reading.open(FILE.clone(), Reading.LOCAL).readFooter().schema()).isSameAs(footer.schema());
    }

    @Test
    public void testRequestsToObjectStore()
    {
        assertThat(countRequests(FILE, Filter.all())).isEqualTo(1);
        // The footer, then one for each row group
        assertThat(countRequests(FileWriting.enlarge(FILE), Filter.all())).isEqualTo(5);
        // The footer, the indexes, the filtered column, and the others
        assertThat(countRequests(FileWriting.enlarge(FILE), equal(id, 12_345L))).isEqualTo(4);
    }

    @Test
    public void testChunksThatSpanRequests()
    {
        MessageType schema = MessageTypeParser.parseMessageType("message test { required int64 id; required binary text (STRING); }");
        LongFunction<String> text = row -> Long.toString(row).repeat(300);
        List<Group> rows = LongStream.range(0, 20_000).mapToObj(row -> new SimpleGroup(schema).append("id", row).append("text", text.apply(row))).toList();
        byte[] indexed = FileWriting.write(schema, ParquetProperties.builder().withPageRowCountLimit(500).build(), CompressionCodecName.UNCOMPRESSED, List.of(rows));
        for (byte[] bytes : List.of(indexed, FileWriting.withoutPageIndexes(indexed))) {
            for (int step : new int[] {1, 6000}) {
                long[] wanted = LongStream.iterate(7, row -> row < rows.size(), row -> row + step).toArray();
                try (ParquetFile file = Reading.open(bytes, Reading.REMOTE)) {
                    ParquetFooter large = file.readFooter();
                    RowReader reader = file.read(large, new ReadRequest(List.of(Reading.column(large, 1, VARCHAR)), Filter.all(), 0, Long.MAX_VALUE, RowSelection.only(wanted)));
                    assertThat(Reading.values(reader, VARCHAR)).isEqualTo(Arrays.stream(wanted).mapToObj(row -> utf8Slice(text.apply(row))).toList());
                    // No byte is fetched twice, and an index spares most of them
                    assertThat(reader.bytesRead()).isLessThan(bytes == indexed && step > 1 ? bytes.length / 5 : bytes.length + 128 * 1024);
                }
            }
        }
    }

    private int countRequests(byte[] bytes, Filter<Projection> filter)
    {
        AtomicInteger requests = new AtomicInteger();
        TrinoInputFile file = Reading.inputFile(bytes);
        TrinoInputFile counting = proxy(TrinoInputFile.class, (_, method, arguments) -> !method.getName().equals("newInput") ? method.invoke(file, arguments) : proxy(TrinoInput.class, (_, read, range) -> {
            requests.addAndGet(read.getName().startsWith("read") ? 1 : 0);
            return read.invoke(file.newInput(), range);
        }));
        try (ParquetFile parquet = new ParquetFile(counting, bytes.length, Reading.REMOTE)) {
            parquet.prefetch();
            Reading.forEachPage(parquet.read(parquet.readFooter(), Reading.request(filter, id, scattered, color)), SourcePage::getPage);
        }
        return requests.get();
    }

    private static <T> T proxy(Class<T> type, java.lang.reflect.InvocationHandler handler)
    {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    @Test
    public void testPagesAreBoundedByBytes()
    {
        // Forty large values in a row, which the chunk's average hides
        MessageType schema = MessageTypeParser.parseMessageType("message test { required binary text (STRING); }");
        List<Group> rows = IntStream.range(0, 50_000).mapToObj(row -> new SimpleGroup(schema).append("text", row + (row >= 1000 && row < 1040 ? "x".repeat(1 << 20) : ""))).toList();
        ParquetProperties properties = ParquetProperties.builder().withDictionaryEncoding(false).withMinRowCountForPageSizeCheck(1).withMaxRowCountForPageSizeCheck(1).build();
        byte[] bytes = FileWriting.write(schema, properties, CompressionCodecName.ZSTD, List.of(rows));
        for (long firstRow : new long[] {0, 1}) {
            try (ParquetFile file = Reading.open(bytes, Reading.LOCAL)) {
                ParquetFooter large = file.readFooter();
                RowReader reader = file.read(large, new ReadRequest(List.of(Reading.column(large, 0, VARCHAR)), Filter.all(), firstRow, Long.MAX_VALUE, RowSelection.all()));
                Reading.forEachPage(reader, page -> {
                    assertThat(page.getPage().getSizeInBytes()).isLessThan(12 << 20);
                    assertThat(reader.retainedBytes()).isBetween(1L, 32L << 20);
                });
            }
        }
        assertThat(Reading.POOL.idleBytes()).isLessThanOrEqualTo(4 << 20);
    }

    private static Filter<Projection> equal(Projection column, Object value)
    {
        return Filter.in(column, Domain.singleValue(column.type(), value));
    }

    private static ReadCounters read(byte[] bytes, Filter<Projection> filter, Projection... columns)
    {
        try (ParquetFile file = Reading.open(bytes, Reading.LOCAL)) {
            RowReader reader = file.read(file.readFooter(), Reading.request(filter, columns));
            AtomicInteger rows = new AtomicInteger();
            Reading.forEachPage(reader, page -> rows.addAndGet(page.getPage().getPositionCount()));
            assertThat(rows).hasPositiveValue();
            return reader.counters();
        }
    }
}
