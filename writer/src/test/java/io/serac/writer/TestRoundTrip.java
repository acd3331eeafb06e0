package io.serac.writer;

import io.trino.spi.Page;
import io.trino.spi.block.Block;
import org.apache.parquet.format.CompressionCodec;
import org.testng.annotations.AfterClass;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/// Random schemas, values, block shapes and options, read back by three independent readers and our own.
public class TestRoundTrip
{
    private static final List<CompressionCodec> CODECS = List.of(
            CompressionCodec.ZSTD, CompressionCodec.UNCOMPRESSED, CompressionCodec.SNAPPY, CompressionCodec.GZIP, CompressionCodec.LZ4_RAW);

    private final WriterWorkspace workspace = new WriterWorkspace();
    private Connection duckDb;
    private Path file;

    @BeforeClass
    public void setUp()
            throws Exception
    {
        Properties settings = new Properties();
        settings.putAll(Map.of("autoinstall_known_extensions", "false", "enable_external_file_cache", "false", "threads", "1"));
        duckDb = DriverManager.getConnection("jdbc:duckdb:", settings);
        file = Files.createTempFile("round-trip", ".parquet");
    }

    @AfterClass
    public void tearDown()
            throws Exception
    {
        workspace.close();
        duckDb.close();
        Files.delete(file);
    }

    @DataProvider
    public Object[] seeds()
    {
        return IntStream.range(0, Integer.getInteger("seeds", 120)).boxed().toArray();
    }

    @Test(dataProvider = "seeds")
    public void testRandomTable(int seed)
            throws Exception
    {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        RandomTable table = new RandomTable(random);
        List<WriteField> fields = IntStream.range(0, random.nextInt(1, 8)).mapToObj(i -> table.field("c" + i, 3, random.nextInt(4) == 0)).toList();
        List<List<Object>> columns = fields.stream().<List<Object>>map(_ -> new ArrayList<>()).toList();
        WriteOptions options = randomOptions(random);

        WrittenFile written;
        try (OutputStream output = new BufferedOutputStream(Files.newOutputStream(file))) {
            ParquetFileWriter writer = new ParquetFileWriter(output, fields, options, workspace);
            for (int pages = random.nextInt(6); pages > 0; pages--) {
                int rowCount = random.nextInt(random.nextInt(6) == 0 ? 5000 : 300);
                List<List<Object>> values = fields.stream().map(field -> table.values(field, rowCount)).toList();
                Page page = new Page(rowCount, IntStream.range(0, fields.size()).mapToObj(i -> table.block(fields.get(i), values.get(i))).toArray(Block[]::new));
                for (int repeat = random.nextInt(1, 3); repeat > 0; repeat--) {
                    for (int position : write(writer, page, random)) {
                        IntStream.range(0, fields.size()).forEach(i -> columns.get(i).add(values.get(i).get(position)));
                    }
                }
                if (random.nextInt(8) == 0) {
                    writer.flushRowGroup();
                }
            }
            written = writer.finish();
        }

        ParquetJavaCheck.check(file, fields, columns, options, written);
        DuckDbCheck.check(duckDb, file, fields, columns);
        SeracCheck.check(file, fields, columns);
        // Trino 483 lacks this codec
        if (options.codec() != CompressionCodec.LZ4_RAW) {
            TrinoCheck.check(file, fields, columns);
        }
    }

    /// Writes the whole page or some of its rows, and returns their positions.
    private static int[] write(ParquetFileWriter writer, Page page, Random random)
            throws IOException
    {
        int rowCount = page.getPositionCount();
        if (rowCount == 0 || random.nextBoolean()) {
            writer.write(page);
            return IntStream.range(0, rowCount).toArray();
        }
        int[] positions = random.ints(rowCount, 0, rowCount).toArray();
        int offset = random.nextInt(rowCount);
        int length = random.nextInt(rowCount - offset + 1);
        writer.write(page, positions, offset, length);
        return Arrays.copyOfRange(positions, offset, offset + length);
    }

    private static WriteOptions randomOptions(Random random)
    {
        WriteOptions.Builder options = WriteOptions.builder()
                .codec(CODECS.get(random.nextInt(CODECS.size())))
                .pageRows(new int[] {37, 500, 3000, 20_000}[random.nextInt(4)])
                .pageBytes(new int[] {300, 5000, 1 << 20}[random.nextInt(3)])
                .dictionaryBytes(new int[] {0, 100, 2000, 1 << 20, 1 << 20}[random.nextInt(5)])
                .rowGroupBytes(random.nextInt(4) == 0 ? 20_000 : 1 << 30)
                .metadata("key", "värde");
        random.ints(8, 1, 20).forEach(id -> options.bloomFilter(id, 0.01, random.nextBoolean() ? 256 : 1 << 20));
        return options.build();
    }
}
