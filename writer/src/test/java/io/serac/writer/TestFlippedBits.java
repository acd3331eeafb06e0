package io.serac.writer;

import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

import static java.lang.Math.toIntExact;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

/// One flipped bit in a page never gives a wrong row: not even before the error, since a query with a LIMIT may stop there.
public class TestFlippedBits
{
    private static final int SCALE = Integer.getInteger("serac.test.scale", 1);
    private static final int ROWS = 120;

    @DataProvider
    public Object[] codecs()
    {
        return new Object[] {CompressionCodec.UNCOMPRESSED, CompressionCodec.ZSTD, CompressionCodec.SNAPPY, CompressionCodec.GZIP, CompressionCodec.LZ4_RAW};
    }

    /// Every bit of every header, and 1,000 bits from anywhere in the pages.
    @Test(dataProvider = "codecs")
    public void testNoWrongRow(CompressionCodec codec)
            throws IOException
    {
        for (int seed = 0; seed < SCALE; seed++) {
            Random random = new Random(new SplittableRandom(seed * 100L + codec.getValue()).nextLong());
            RandomTable table = new RandomTable(random);
            for (int column = 0; column < 5; column++) {
                WriteField field = table.field("victim", column % 3, false);
                List<Object> values = table.values(field, ROWS);
                WriteOptions options = WriteOptions.builder().codec(codec).pageRows(50).dictionaryBytes(column * 100).build();
                byte[] file = SeracCheck.write(List.of(field), options, List.of(new Page(RandomTable.plainBlock(field, values))));
                List<ColumnChunk> chunks = footer(file).getRow_groups().getFirst().getColumns();
                Victim victim = new Victim(file, field, values);

                int pagesEnd = 0;
                for (ColumnChunk chunk : chunks) {
                    ColumnMetaData metadata = chunk.getMeta_data();
                    int position = toIntExact(metadata.isSetDictionary_page_offset() ? metadata.getDictionary_page_offset() : metadata.getData_page_offset());
                    pagesEnd = position + toIntExact(metadata.getTotal_compressed_size());
                    while (position < pagesEnd) {
                        ByteArrayInputStream stream = new ByteArrayInputStream(file, position, file.length);
                        PageHeader header = Util.readPageHeader(stream);
                        int body = file.length - stream.available();
                        IntStream.range(position * Byte.SIZE, body * Byte.SIZE).forEach(victim::flip);
                        position = body + header.getCompressed_page_size();
                    }
                }
                random.ints(200, FooterWriter.MAGIC.length * Byte.SIZE, pagesEnd * Byte.SIZE).forEach(victim::flip);
            }
        }
    }

    private record Victim(byte[] file, WriteField field, List<Object> values)
    {
        void flip(int bit)
        {
            byte[] damaged = file.clone();
            damaged[bit / Byte.SIZE] ^= (byte) (1 << (bit % Byte.SIZE));
            // A later start steps over pages by their headers alone
            for (int firstRow : new int[] {0, ROWS - 10}) {
                try {
                    SeracCheck.checkFrom(damaged, firstRow, List.of(field), List.of(values.subList(firstRow, ROWS)));
                }
                catch (TrinoException e) {
                    assertThat(e).hasMessageContainingAll(SeracCheck.LOCATION, "column victim");
                }
            }
        }
    }

    private static FileMetaData footer(byte[] file)
            throws IOException
    {
        int length = ByteBuffer.wrap(file).order(LITTLE_ENDIAN).getInt(file.length - 8);
        return Util.readFileMetaData(new ByteArrayInputStream(file, file.length - 8 - length, length));
    }
}
