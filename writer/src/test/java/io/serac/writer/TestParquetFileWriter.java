package io.serac.writer;

import io.airlift.slice.Slices;
import io.serac.writer.RandomTable.Leaf;
import io.serac.writer.WrittenFile.ColumnMetrics;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.Block;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.TypeOperators;
import io.trino.spi.type.UuidType;
import org.apache.parquet.column.EncodingStats;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.schema.MessageTypeParser;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.testng.annotations.AfterClass;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.Test;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import static io.serac.common.SeracErrorCode.ICEBERG_LIMIT_EXCEEDED;
import static io.serac.writer.WriteField.fixed;
import static io.serac.writer.WriteField.nested;
import static io.serac.writer.WriteField.primitive;
import static io.trino.spi.StandardErrorCode.CONSTRAINT_VIOLATION;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.NUMERIC_VALUE_OUT_OF_RANGE;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.TimeType.TIME_MICROS;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.spi.type.TimestampType.TIMESTAMP_MICROS;
import static io.trino.spi.type.TimestampType.TIMESTAMP_MILLIS;
import static io.trino.spi.type.TimestampType.TIMESTAMP_NANOS;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MICROS;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_NANOS;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

public class TestParquetFileWriter
{
    private static final WriteOptions DEFAULTS = WriteOptions.builder().build();
    private static final WriteField NUMBER = primitive("number", 1, false, BIGINT);
    private static final WriteField TEXT = primitive("text", 1, false, VARCHAR);

    private final WriterWorkspace workspace = new WriterWorkspace();
    private final Random random = new Random(1);
    private Path file;

    @BeforeClass
    public void setUp()
            throws IOException
    {
        file = Files.createTempFile("writer", ".parquet");
    }

    @AfterClass
    public void tearDown()
            throws IOException
    {
        workspace.close();
        Files.delete(file);
    }

    @Test
    public void testSchema()
            throws Exception
    {
        List<WriteField> fields = List.of(
                primitive("a", 1, true, DecimalType.createDecimalType(9, 1)),
                primitive("b", 2, false, DecimalType.createDecimalType(10, 2)),
                primitive("c", 3, false, DecimalType.createDecimalType(19, 3)),
                primitive("d", 4, false, DecimalType.createDecimalType(38, 38)),
                primitive("e", 5, false, TIME_MICROS),
                primitive("f", 6, false, TIMESTAMP_MICROS),
                primitive("g", 7, false, TIMESTAMP_NANOS),
                primitive("h", 8, false, TIMESTAMP_TZ_MICROS),
                primitive("i", 9, false, TIMESTAMP_TZ_NANOS),
                primitive("j", 10, false, UuidType.UUID),
                fixed("k", 11, false, 3),
                nested("l", 12, false, new ArrayType(DATE), List.of(primitive("item", 14, true, DATE))),
                nested("m", 13, true, new MapType(VARCHAR, VARBINARY, new TypeOperators()), List.of(primitive("k", 15, true, VARCHAR), primitive("v", 16, false, VARBINARY))));
        write(fields, DEFAULTS, List.of());

        try (ParquetFileReader reader = ParquetJavaCheck.open(file)) {
            assertThat(reader.getFileMetaData().getSchema().toString()).isEqualTo(MessageTypeParser.parseMessageType(
                    """
                    message table {
                      required int32 a (DECIMAL(9,1)) = 1;
                      optional int64 b (DECIMAL(10,2)) = 2;
                      optional fixed_len_byte_array(9) c (DECIMAL(19,3)) = 3;
                      optional fixed_len_byte_array(16) d (DECIMAL(38,38)) = 4;
                      optional int64 e (TIME(MICROS,false)) = 5;
                      optional int64 f (TIMESTAMP(MICROS,false)) = 6;
                      optional int64 g (TIMESTAMP(NANOS,false)) = 7;
                      optional int64 h (TIMESTAMP(MICROS,true)) = 8;
                      optional int64 i (TIMESTAMP(NANOS,true)) = 9;
                      optional fixed_len_byte_array(16) j (UUID) = 10;
                      optional fixed_len_byte_array(3) k = 11;
                      optional group l (LIST) = 12 { repeated group list { required int32 element (DATE) = 14; } }
                      required group m (MAP) = 13 { repeated group key_value { required binary key (STRING) = 15; optional binary value = 16; } }
                    }
                    """).toString());
        }
    }

    @Test
    public void testBadValues()
    {
        assertRefused(primitive("id", 1, true, BIGINT), null, CONSTRAINT_VIOLATION, "NULL value not allowed for NOT NULL column: id");
        assertRefused(fixed("code", 1, false, 3), text("ab"), CONSTRAINT_VIOLATION, "Value of 2 bytes not allowed for column code");

        WriteField element = nested("element", 2, false, RowType.from(List.of(RowType.field("x", BIGINT))), List.of(primitive("x", 3, true, BIGINT)));
        WriteField points = nested("points", 1, false, new ArrayType(element.type()), List.of(element));
        assertRefused(points, Arrays.asList(null, Collections.singletonList(null)), CONSTRAINT_VIOLATION, "column: points.element.x");

        WriteField nanos = primitive("at", 1, false, TIMESTAMP_NANOS);
        assertRefused(nanos, new Leaf(new LongTimestamp(Long.MAX_VALUE / 1000, 808_000), 0), NUMERIC_VALUE_OUT_OF_RANGE, "column at");
        assertRefused(nanos, new Leaf(new LongTimestamp(Long.MIN_VALUE / 1000 - 1, 191_000), 0), NUMERIC_VALUE_OUT_OF_RANGE, "1677-09-21 00:12:43.145224191");
        LongTimestampWithTimeZone year2286 = LongTimestampWithTimeZone.fromEpochMillisAndFraction(10_000_000_000_000L, 0, UTC_KEY);
        assertRefused(primitive("at", 1, false, TIMESTAMP_TZ_NANOS), new Leaf(year2286, 0), NUMERIC_VALUE_OUT_OF_RANGE, "column at");
    }

    @Test
    public void testBadSchemasAndOptions()
    {
        assertCode(() -> writer(List.of(primitive("at", 1, false, TIMESTAMP_MILLIS))), NOT_SUPPORTED, "column at of type timestamp(3)");
        assertCode(() -> writer(List.of(nestedArrays(50))), ICEBERG_LIMIT_EXCEEDED, "Column deep is nested more than 100 levels deep");
        assertCode(() -> WriteOptions.builder().pageRows(0).build(), INVALID_TABLE_PROPERTY, "page row limit");
        assertCode(() -> WriteOptions.builder().codec(CompressionCodec.GZIP).compressionLevel(10).build(), INVALID_TABLE_PROPERTY, "gzip level");
        assertCode(() -> WriteOptions.builder().bloomFilter(1, 1, 1024), INVALID_TABLE_PROPERTY, "false positive probability");
    }

    @Test
    public void testDeepestNesting()
            throws Exception
    {
        Object value = Arrays.asList(number(1), null);
        for (int depth = 1; depth < 49; depth++) {
            value = List.of(value, List.of());
        }
        roundTrip(nestedArrays(49), DEFAULTS, Arrays.asList(value, null));
    }

    @Test
    public void testNanosecondLimits()
            throws Exception
    {
        roundTrip(primitive("at", 1, false, TIMESTAMP_NANOS), DEFAULTS, List.of(
                new Leaf(new LongTimestamp(Long.MAX_VALUE / 1000, 807_000), Long.MAX_VALUE),
                new Leaf(new LongTimestamp(Long.MIN_VALUE / 1000 - 1, 192_000), Long.MIN_VALUE)));
    }

    @Test
    public void testZerosAndNan()
            throws Exception
    {
        WriteField field = primitive("x", 1, false, DOUBLE);
        ColumnMetrics metrics = roundTrip(field, DEFAULTS, Stream.of(0.0, Double.NaN, -0.0).<Object>map(value -> new Leaf(value, value)).toList()).columns().get(1);
        assertThat(List.of(metrics.min().orElseThrow(), metrics.max().orElseThrow(), metrics.nanCount())).containsExactly(-0.0, 0.0, 1L);
    }

    @Test
    public void testTruncatedBounds()
            throws Exception
    {
        for (String character : List.of("a", "\u007F", "€", "\uD7FF", "\uFFFF", "\uD83D\uDE00", Character.toString(Character.MAX_CODE_POINT))) {
            roundTrip(TEXT, DEFAULTS, List.of(text(character.repeat(2000))));
            roundTrip(TEXT, DEFAULTS, List.of(text("b" + character.repeat(2000))));
            assertThat(firstChunk().getStatistics().getMaxBytes()).hasSizeLessThan(1030);
        }
    }

    @Test
    public void testDictionaryChoice()
            throws Exception
    {
        assertEncodings(NUMBER, DEFAULTS, _ -> number(random.nextInt(1000)), true, false);
        assertEncodings(NUMBER, DEFAULTS, _ -> number(random.nextInt(40_000)), true, false);
        assertEncodings(NUMBER, DEFAULTS, row -> number(row % 10_000), true, false);
        assertEncodings(NUMBER, DEFAULTS, row -> row < 25_000 ? null : number(row % 7), true, false);
        assertEncodings(NUMBER, DEFAULTS, _ -> number(random.nextLong()), false, true);
        assertEncodings(NUMBER, DEFAULTS, row -> number(row / 4), false, true);
        assertEncodings(TEXT, DEFAULTS, _ -> text("name " + random.nextInt(1000)), true, false);
        assertEncodings(TEXT, DEFAULTS, row -> text("name " + row), false, true);

        WriteOptions smallDictionary = WriteOptions.builder().dictionaryBytes(10_000).build();
        assertEncodings(NUMBER, smallDictionary, row -> number(row < 30_000 ? row % 5 : row), true, true);
        assertEncodings(TEXT, smallDictionary, row -> text("name " + (row < 30_000 ? row % 5 : row)), true, true);
    }

    @Test
    public void testBloomFilterFitsDistinctValues()
            throws Exception
    {
        roundTrip(NUMBER, WriteOptions.builder().bloomFilter(1, 0.01, 1 << 20).build(), values(30_000, row -> number(row % 5000)));
        try (ParquetFileReader reader = ParquetJavaCheck.open(file)) {
            BloomFilter filter = reader.readBloomFilter(firstChunk());
            assertThat(filter.getBitsetSize()).isEqualTo(8192);
            assertThat(LongStream.range(5000, 15_000).filter(value -> filter.findHash(filter.hash(value))).count()).isLessThan(100);
        }
    }

    @Test
    public void testHugeValues()
            throws Exception
    {
        List<Object> values = values(5, row -> row % 2 == 0 ? text("small") : text(Integer.toString(row).repeat(10 << 20)));
        assertThat(roundTrip(TEXT, DEFAULTS, values).fileBytes()).isLessThan(10_000);
    }

    @Test
    public void testRowTooLargeToRead()
    {
        WriteField field = nested("texts", 2, false, new ArrayType(VARCHAR), List.of(TEXT));
        Block elements = RunLengthEncodedBlock.create(VARCHAR, Slices.allocate(1 << 20), 300);
        Page page = new Page(ArrayBlock.fromElementBlock(1, Optional.empty(), new int[] {0, 300}, elements));
        assertCode(() -> writer(List.of(field)).write(page), ICEBERG_LIMIT_EXCEEDED, "A row of column texts.element is too large");
    }

    @Test
    public void testWideTable()
            throws Exception
    {
        List<WriteField> fields = IntStream.range(0, 2000).mapToObj(id -> primitive("c" + id, id, false, id % 2 == 0 ? BIGINT : VARCHAR)).toList();
        List<List<Object>> columns = fields.stream().map(field -> values(3, row -> field.type() == BIGINT ? number(row + field.id()) : text("v" + row))).toList();
        ParquetJavaCheck.check(file, fields, columns, DEFAULTS, write(fields, DEFAULTS, List.of(page(fields, columns))));
    }

    @Test
    public void testMemoryFollowsBufferedRows()
            throws IOException
    {
        List<WriteField> fields = List.of(TEXT, primitive("number", 2, false, BIGINT));
        ParquetFileWriter writer = writer(fields);
        assertThat(writer.retainedBytes()).isLessThan(1000);

        Page page = page(fields, List.of(values(10_000, row -> text("name " + row)), values(10_000, row -> number(row))));
        writer.write(page, new int[] {5}, 0, 1);
        assertThat(writer.retainedBytes()).isLessThan(4000);
        writer.write(page);
        assertThat(writer.retainedBytes()).isBetween(200_000L, 800_000L);
        writer.flushRowGroup();
        assertThat(writer.retainedBytes()).isLessThan(4000);
    }

    @Test
    public void testSizesOfRowGroupsAndFile()
            throws IOException
    {
        try (OutputStream output = Files.newOutputStream(file)) {
            ParquetFileWriter writer = new ParquetFileWriter(output, List.of(NUMBER), WriteOptions.builder().rowGroupBytes(300_000).build(), workspace);
            writer.write(page(List.of(NUMBER), List.of(values(350_000, _ -> number(random.nextInt(1_000_000))))));
            assertThat((double) writer.estimatedFileBytes() / writer.finish().fileBytes()).isBetween(0.95, 1.05);
        }
        try (ParquetFileReader reader = ParquetJavaCheck.open(file)) {
            assertThat(reader.getRowGroups().reversed().stream().skip(1).map(BlockMetaData::getCompressedSize)).isNotEmpty().allMatch(size -> size > 250_000 && size < 350_000);
        }
    }

    private void assertEncodings(WriteField field, WriteOptions options, IntFunction<Object> value, boolean dictionaryPages, boolean plainPages)
            throws Exception
    {
        roundTrip(field, options, values(45_000, value));
        EncodingStats encodings = firstChunk().getEncodingStats();
        assertThat(List.of(encodings.hasDictionaryEncodedPages(), encodings.hasNonDictionaryEncodedPages())).containsExactly(dictionaryPages, plainPages);
    }

    private void assertRefused(WriteField field, Object value, ErrorCodeSupplier code, String message)
    {
        ParquetFileWriter writer = writer(List.of(field));
        assertCode(() -> writer.write(page(List.of(field), List.of(Collections.singletonList(value)))), code, message);
        assertThatThrownBy(writer::finish).hasMessage("Writer has finished or failed");
    }

    private static void assertCode(ThrowingCallable action, ErrorCodeSupplier code, String message)
    {
        assertThatThrownBy(action)
                .isInstanceOfSatisfying(TrinoException.class, exception -> assertThat(exception.getErrorCode()).isEqualTo(code.toErrorCode()))
                .hasMessageContaining(message);
    }

    private WrittenFile roundTrip(WriteField field, WriteOptions options, List<Object> values)
            throws Exception
    {
        WrittenFile written = write(List.of(field), options, List.of(page(List.of(field), List.of(values))));
        ParquetJavaCheck.check(file, List.of(field), List.of(values), options, written);
        TrinoCheck.check(file, List.of(field), List.of(values));
        SeracCheck.check(file, List.of(field), List.of(values));
        return written;
    }

    private WrittenFile write(List<WriteField> fields, WriteOptions options, List<Page> pages)
            throws IOException
    {
        try (OutputStream output = Files.newOutputStream(file)) {
            ParquetFileWriter writer = new ParquetFileWriter(output, fields, options, workspace);
            for (Page page : pages) {
                writer.write(page);
            }
            return writer.finish();
        }
    }

    private ParquetFileWriter writer(List<WriteField> fields)
    {
        return new ParquetFileWriter(OutputStream.nullOutputStream(), fields, DEFAULTS, workspace);
    }

    private ColumnChunkMetaData firstChunk()
            throws IOException
    {
        try (ParquetFileReader reader = ParquetJavaCheck.open(file)) {
            return reader.getRowGroups().getFirst().getColumns().getFirst();
        }
    }

    private static Page page(List<WriteField> fields, List<List<Object>> columns)
    {
        return new Page(IntStream.range(0, fields.size()).mapToObj(i -> RandomTable.plainBlock(fields.get(i), columns.get(i))).toArray(Block[]::new));
    }

    private static WriteField nestedArrays(int depth)
    {
        WriteField field = NUMBER;
        for (int level = 0; level < depth; level++) {
            field = nested("deep", level + 2, false, new ArrayType(field.type()), List.of(field));
        }
        return field;
    }

    private static List<Object> values(int count, IntFunction<Object> value)
    {
        return IntStream.range(0, count).mapToObj(value).toList();
    }

    private static Leaf number(long value)
    {
        return new Leaf(value, value);
    }

    private static Leaf text(String value)
    {
        return RandomTable.binary(value.getBytes(UTF_8));
    }
}
