package io.serac.reader;

import io.serac.common.filter.Filter;
import io.serac.format.ParquetLimits;
import io.trino.filesystem.Location;
import io.trino.filesystem.local.LocalInputFile;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.TrinoException;
import io.trino.spi.type.Type;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.testng.annotations.Test;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;

import static io.serac.common.SeracErrorCode.ICEBERG_BAD_DATA;
import static io.serac.common.SeracErrorCode.ICEBERG_LIMIT_EXCEEDED;
import static io.serac.common.SeracErrorCode.ICEBERG_MISSING_DATA;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

public class TestDamagedFiles
{
    private static final MessageType SCHEMA = MessageTypeParser.parseMessageType("message test { required int64 amount; }");
    private static final byte[] FILE = FileWriting.write(
            SCHEMA,
            ParquetProperties.builder().withDictionaryEncoding(false).build(),
            CompressionCodecName.UNCOMPRESSED,
            List.of(LongStream.range(0, 100).<Group>mapToObj(value -> new SimpleGroup(SCHEMA).append("amount", value)).toList()));

    @Test
    public void testChecksum()
    {
        byte[] bytes = FILE.clone();
        bytes[400] ^= 1;
        assertFails(Reading.open(bytes, Reading.LOCAL), BIGINT, ICEBERG_BAD_DATA, "column amount", "checksum");
    }

    @Test
    public void testWrongSize()
            throws IOException
    {
        Path path = Files.createTempFile("reader", ".parquet");
        try {
            for (byte[] bytes : List.of(FILE, FileWriting.enlarge(FILE))) {
                Files.write(path, bytes);
                for (long size : new long[] {-1, 0, bytes.length - 1, bytes.length + 1}) {
                    assertFails(new ParquetFile(new LocalInputFile(Location.of(Reading.LOCATION), path), size, Reading.LOCAL), BIGINT, ICEBERG_BAD_DATA, "recorded size");
                }
            }
        }
        finally {
            Files.delete(path);
        }
        for (ReadOptions options : List.of(Reading.LOCAL, Reading.REMOTE)) {
            ParquetFile missing = new ParquetFile(new LocalInputFile(Location.of(Reading.LOCATION), path), FILE.length, options);
            missing.prefetch();
            assertFails(missing, BIGINT, ICEBERG_MISSING_DATA, "Cannot find");
        }
    }

    @Test
    public void testWrongType()
    {
        assertFails(Reading.open(FILE, Reading.LOCAL), INTEGER, ICEBERG_BAD_DATA, "column amount", "stored as INT64, which cannot be read as integer");
    }

    @Test
    public void testUnsupportedCodec()
    {
        byte[] bytes = FileWriting.editFooter(FILE, footer -> footer.getRow_groups().getFirst().getColumns().getFirst().getMeta_data().setCodec(CompressionCodec.BROTLI));
        assertFails(Reading.open(bytes, Reading.LOCAL), BIGINT, NOT_SUPPORTED, "column amount", "BROTLI");
    }

    @Test
    public void testDeepSchema()
    {
        SchemaElement group = new SchemaElement("nested").setRepetition_type(FieldRepetitionType.REQUIRED).setNum_children(1);
        byte[] bytes = FileWriting.editFooter(FILE, footer -> footer.getSchema().addAll(1, Collections.nCopies(50_000, group)));
        assertFails(Reading.open(bytes, Reading.LOCAL), BIGINT, ICEBERG_LIMIT_EXCEEDED, "depth of the schema");
    }

    @Test
    public void testWideSchema()
    {
        byte[] bytes = FileWriting.editFooter(FILE, footer -> footer.getSchema().addAll(Collections.nCopies(ParquetLimits.MAX_FIELDS, footer.getSchema().getLast())));
        assertFails(Reading.open(bytes, Reading.LOCAL), BIGINT, ICEBERG_LIMIT_EXCEEDED, "number of fields");
    }

    /// The footer has a megabyte, and the fields' dotted names would take ten gigabytes.
    @Test
    public void testLongNameOfManyFields()
    {
        SchemaElement group = new SchemaElement("x".repeat(1 << 20)).setRepetition_type(FieldRepetitionType.REQUIRED).setNum_children(10_000);
        byte[] bytes = FileWriting.editFooter(FILE, footer -> {
            footer.getSchema().addAll(Collections.nCopies(group.getNum_children() - 1, footer.getSchema().getLast()));
            footer.getSchema().add(1, group);
        });
        assertFails(Reading.open(bytes, Reading.LOCAL), BIGINT, ICEBERG_LIMIT_EXCEEDED, "names");
    }

    /// The file is mostly a hole, which takes no room on the disk.
    @Test
    public void testLargeFooter()
            throws IOException
    {
        Path path = Files.createTempFile("reader", ".parquet");
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
            file.write(ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putInt(ParquetLimits.MAX_FOOTER_BYTES + 1).put(FILE, 0, 4).flip(), 2L * ParquetLimits.MAX_FOOTER_BYTES);
            assertFails(new ParquetFile(new LocalInputFile(Location.of(Reading.LOCATION), path), file.size(), Reading.LOCAL), BIGINT, ICEBERG_LIMIT_EXCEEDED, "footer's size");
        }
        finally {
            Files.delete(path);
        }
    }

    /// Header and footer agree on the size, and the page's own bytes could hold it.
    @Test
    public void testLargePage()
            throws IOException
    {
        int stored = 1 << 20;
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        file.write(FILE, 0, 4);
        Util.writePageHeader(
                new PageHeader(PageType.DATA_PAGE, ParquetLimits.MAX_PAGE_BYTES + 1, stored).setData_page_header(new DataPageHeader(100, Encoding.PLAIN, Encoding.RLE, Encoding.RLE)),
                file);
        file.write(new byte[stored]);
        file.write(FILE);
        byte[] bytes = FileWriting.editFooter(
                FileWriting.withoutPageIndexes(file.toByteArray()),
                footer -> footer.getRow_groups().getFirst().getColumns().getFirst().getMeta_data().setTotal_compressed_size(stored + 100).setTotal_uncompressed_size(1 << 30));
        assertFails(Reading.open(bytes, Reading.LOCAL), BIGINT, ICEBERG_LIMIT_EXCEEDED, "column amount", "size of a page");
    }

    private static void assertFails(ParquetFile file, Type type, ErrorCodeSupplier code, String... words)
    {
        assertThatThrownBy(() -> {
            try (file) {
                ParquetFooter footer = file.readFooter();
                Reading.values(file.read(footer, Reading.request(Filter.all(), Reading.column(footer, 0, type))), type);
            }
        })
                .isInstanceOfSatisfying(TrinoException.class, failure -> assertThat(failure.getErrorCode()).isEqualTo(code.toErrorCode()))
                .hasMessageContaining(Reading.LOCATION)
                .hasMessageContainingAll(words);
    }
}
