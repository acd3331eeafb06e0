package io.serac.reader;

import com.google.common.collect.Lists;
import io.serac.common.filter.Filter;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.ArrayType;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.bitpacking.ByteBitPackingValuesWriter;
import org.apache.parquet.column.values.bitpacking.Packer;
import org.apache.parquet.column.values.plain.PlainValuesWriter;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridValuesWriter;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.testng.annotations.Test;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

/// Layouts that other writers produce, and parquet-java no longer does.
public class TestOtherWriters
{
    private static final MessageType LIST_SCHEMA = MessageTypeParser.parseMessageType("message test { optional group items (LIST) { repeated group list { optional int32 element; } } }");

    private record Entry(int repetition, int definition, int value) {}

    /// Also has an empty dictionary before plain pages, levels in the legacy encoding, and a wrong `file_offset`.
    @Test
    public void testRowsThatSpanPages()
    {
        for (int seed = 0; seed < 40; seed++) {
            Random random = new Random(seed);
            List<List<Long>> rows = new ArrayList<>();
            List<Entry> entries = new ArrayList<>();
            for (int row = 0; row < 300; row++) {
                int size = random.nextInt(-1, random.nextInt(20) == 0 ? 200 : 4);
                rows.add(size < 0 ? null : new ArrayList<>());
                if (size <= 0) {
                    entries.add(new Entry(0, size + 1, 0));
                }
                for (int index = 0; index < size; index++) {
                    entries.add(new Entry(Math.min(index, 1), random.nextInt(5) == 0 ? 2 : 3, random.nextInt()));
                    rows.getLast().add(entries.getLast().definition() == 3 ? Long.valueOf(entries.getLast().value()) : null);
                }
            }
            byte[] bytes = writeList(rows.size(), Lists.partition(entries, 1 + random.nextInt(150)), random.nextBoolean());

            try (ParquetFile file = Reading.open(FileWriting.editFooter(bytes, footer -> footer.getRow_groups().getFirst().setFile_offset(1 << 30)), Reading.LOCAL)) {
                ParquetFooter footer = file.readFooter();
                FileField.ListOf field = (FileField.ListOf) footer.schema().fields().getFirst();
                Projection list = new Projection.ListOf(field, new ArrayType(INTEGER), new Projection.Primitive((FileField.Primitive) field.element(), INTEGER));
                for (double share : new double[] {1, 0.5, 0.03}) {
                    long[] wanted = LongStream.range(0, rows.size()).filter(_ -> random.nextDouble() < share).toArray();
                    List<Object> actual = new ArrayList<>();
                    for (int first = 0; first < rows.size(); first += 37) {
                        actual.addAll(Reading.values(file.read(footer, new ReadRequest(List.of(list), Filter.all(), first, first + 37, RowSelection.only(wanted))), list.type()));
                    }
                    assertThat(actual).as("seed %s", seed).isEqualTo(Arrays.stream(wanted).mapToObj(row -> rows.get((int) row)).toList());
                }
            }
        }
    }

    @SuppressWarnings("deprecation")
    private static byte[] writeList(int rowCount, List<List<Entry>> pages, boolean legacyLevels)
    {
        return FileWriting.write(LIST_SCHEMA, ParquetProperties.builder().build(), writer -> {
            writer.startBlock(rowCount);
            writer.startColumn(LIST_SCHEMA.getColumns().getFirst(), pages.stream().mapToInt(List::size).sum(), CompressionCodecName.UNCOMPRESSED);
            writer.writeDictionaryPage(new DictionaryPage(BytesInput.empty(), 0, Encoding.PLAIN_DICTIONARY));
            for (List<Entry> page : pages) {
                ValuesWriter repetitions = levelWriter(1, legacyLevels);
                ValuesWriter definitions = levelWriter(3, legacyLevels);
                ValuesWriter values = new PlainValuesWriter(64, 1024, HeapByteBufferAllocator.getInstance());
                for (Entry entry : page) {
                    repetitions.writeInteger(entry.repetition());
                    definitions.writeInteger(entry.definition());
                    if (entry.definition() == 3) {
                        values.writeInteger(entry.value());
                    }
                }
                BytesInput body = BytesInput.concat(repetitions.getBytes(), definitions.getBytes(), values.getBytes());
                Statistics<?> statistics = Statistics.createStats(LIST_SCHEMA.getColumns().getFirst().getPrimitiveType());
                writer.writeDataPage(page.size(), (int) body.size(), body, statistics, repetitions.getEncoding(), definitions.getEncoding(), Encoding.PLAIN);
            }
            writer.endColumn();
            writer.endBlock();
        });
    }

    private static ValuesWriter levelWriter(int maxLevel, boolean legacy)
    {
        if (legacy) {
            return new ByteBitPackingValuesWriter(maxLevel, Packer.BIG_ENDIAN);
        }
        return new RunLengthBitPackingHybridValuesWriter(Integer.bitCount(maxLevel), 64, 1024, HeapByteBufferAllocator.getInstance());
    }

    @Test
    public void testBoundsWithoutColumnOrders()
    {
        MessageType schema = MessageTypeParser.parseMessageType("message test { required binary name (STRING); }");
        byte[] written = FileWriting.write(schema, ParquetProperties.builder().withDictionaryEncoding(false).build(), CompressionCodecName.UNCOMPRESSED, List.of(List.of(new SimpleGroup(schema).append("name", "a"))));
        Map.of("parquet-mr-trino version 483", 1, "unknown", 0).forEach((writer, skipped) -> {
            try (ParquetFile file = Reading.open(FileWriting.editFooter(written, footer -> footer.setCreated_by(writer).unsetColumn_orders()), Reading.LOCAL)) {
                ParquetFooter footer = file.readFooter();
                Projection name = Reading.column(footer, 0, VARCHAR);
                RowReader reader = file.read(footer, Reading.request(Filter.in(name, Domain.singleValue(VARCHAR, utf8Slice("b"))), name));
                assertThat(Reading.values(reader, VARCHAR)).isEmpty();
                assertThat(reader.counters().rowGroupsSkipped()).as(writer).isEqualTo((long) skipped);
            }
        });
    }

    @Test
    public void testLegacyStringBoundsAreIgnored()
    {
        MessageType schema = MessageTypeParser.parseMessageType("message test { required binary name (STRING); }");
        List<Group> rows = Stream.of("a", "z", "é").map(name -> new SimpleGroup(schema).append("name", name)).toList();
        // As signed bytes, é is the lowest
        byte[] bytes = FileWriting.editFooter(
                FileWriting.write(schema, ParquetProperties.builder().build(), CompressionCodecName.UNCOMPRESSED, List.of(rows)),
                footer -> footer.getRow_groups().getFirst().getColumns().getFirst().getMeta_data()
                        .setStatistics(new org.apache.parquet.format.Statistics().setMin("é".getBytes(UTF_8)).setMax("z".getBytes(UTF_8))));
        try (ParquetFile file = Reading.open(bytes, Reading.LOCAL)) {
            ParquetFooter footer = file.readFooter();
            Projection name = Reading.column(footer, 0, VARCHAR);
            Filter<Projection> filter = Filter.in(name, Domain.singleValue(VARCHAR, utf8Slice("a")));
            assertThat(Reading.values(file.read(footer, Reading.request(filter, name)), VARCHAR)).containsExactly(utf8Slice("a"));
        }
    }
}
