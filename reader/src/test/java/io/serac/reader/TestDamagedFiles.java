package io.serac.reader;

import io.serac.common.filter.Filter;
import io.trino.filesystem.Location;
import io.trino.filesystem.local.LocalInputFile;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.TrinoException;
import io.trino.spi.type.Type;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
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

    @Test(timeOut = 300_000)
    public void testMutationsGiveCodedErrors()
    {
        Set<String> codes = new HashSet<>();
        for (int seed = 0; seed < 60 * Integer.getInteger("serac.test.scale", 1); seed++) {
            Random random = new Random(new SplittableRandom(seed).nextLong());
            RandomFile file = RandomFile.create(random, 300, 2);
            FileField.Struct schema = Reading.open(file.bytes(), Reading.LOCAL).readFooter().schema();
            for (int attempt = 0; attempt < 150; attempt++) {
                // The projections are those of the sound file, since a damaged schema only makes another schema
                Projection[] columns = IntStream.range(0, 4).mapToObj(_ -> file.anyColumn(random, schema).projection()).toArray(Projection[]::new);
                Filter<Projection> filter = random.nextBoolean() ? Filter.all() : RandomFile.onProjections(file.anyFilter(random, schema, 1));
                try (ParquetFile parquet = Reading.open(mutate(random, file.bytes()), Reading.LOCAL)) {
                    Reading.forEachPage(parquet.read(parquet.readFooter(), Reading.request(filter, columns)), page -> {
                        for (int channel = 0; channel < columns.length; channel++) {
                            assertThat(Reading.values(columns[channel].type(), page.getBlock(channel))).hasSize(page.getPositionCount());
                        }
                    });
                }
                catch (TrinoException e) {
                    assertThat(e).as("seed %s", seed).hasMessageContaining(Reading.LOCATION);
                    codes.add(e.getErrorCode().getName());
                }
            }
        }
        assertThat(codes).contains("ICEBERG_BAD_DATA").isSubsetOf("ICEBERG_BAD_DATA", "ICEBERG_LIMIT_EXCEEDED", "NOT_SUPPORTED");
    }

    private static byte[] mutate(Random random, byte[] file)
    {
        byte[] bytes = file.clone();
        for (int count = 1 + random.nextInt(3); count > 0; count--) {
            int start = random.nextInt(random.nextInt(3) == 0 ? FileWriting.footerStart(file) : 0, bytes.length);
            switch (random.nextInt(3)) {
                case 0 -> bytes[start] ^= (byte) (1 << random.nextInt(8));
                case 1 -> bytes[start] = (byte) random.nextInt();
                default -> Arrays.fill(bytes, start, Math.min(start + random.nextInt(6), bytes.length), (byte) 0xFF);
            }
        }
        return bytes;
    }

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
