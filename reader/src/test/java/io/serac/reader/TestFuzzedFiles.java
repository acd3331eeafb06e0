package io.serac.reader;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.sun.management.ThreadMXBean;
import io.serac.common.filter.Filter;
import io.serac.reader.io.ByteRange;
import io.trino.spi.TrinoException;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.testng.annotations.Test;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static java.lang.Math.toIntExact;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/// Seeded mutations of each part of random files. A read gives rows or a coded error, from a check rather than by accident, in little memory.
public class TestFuzzedFiles
{
    private static final int FILES = 60 * Integer.getInteger("serac.test.scale", 1);
    private static final int MUTATIONS = 150;
    private static final long MAX_ALLOCATED_BYTES = 32 << 20;
    private static final List<Class<?>> ACCIDENTS = List.of(IndexOutOfBoundsException.class, NegativeArraySizeException.class, NullPointerException.class, ClassCastException.class);
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private enum Part
    {
        FOOTER, PAGE_HEADER, PAGE_START, PAGE, OFFSET_INDEX, COLUMN_INDEX, BLOOM_FILTER
    }

    @Test(timeOut = 1_800_000)
    public void testMutationsGiveRowsOrCodedErrors()
            throws IOException
    {
        Set<Encoding> encodings = EnumSet.noneOf(Encoding.class);
        Set<Part> refused = EnumSet.noneOf(Part.class);
        Map<String, String> faults = new TreeMap<>();
        for (int seed = 0; seed < FILES; seed++) {
            Random random = new Random(new SplittableRandom(seed).nextLong());
            // A codec or a checksum would stop most damage before it reaches the decoders
            RandomFile file = RandomFile.create(random, 300, 2, seed % 4 > 0);
            FileField.Struct schema = Reading.open(file.bytes(), Reading.LOCAL).readFooter().schema();
            ListMultimap<Part, ByteRange> parts = parts(file.bytes(), encodings);
            for (int attempt = 0; attempt < MUTATIONS; attempt++) {
                Part part = RandomFile.oneOf(random, parts.keySet().toArray(Part[]::new));
                byte[] damaged = mutate(random, file.bytes(), parts.get(part));
                // The projections are those of the sound file, since a damaged schema only makes another schema
                Projection[] columns = IntStream.range(0, 4).mapToObj(_ -> file.anyColumn(random, schema).projection()).toArray(Projection[]::new);
                Filter<Projection> filter = random.nextInt(3) == 0 ? Filter.all() : RandomFile.onProjections(file.anyFilter(random, schema, 1));
                String name = "%s of seed %s".formatted(part, seed);

                long allocated = THREADS.getCurrentThreadAllocatedBytes();
                try {
                    read(damaged, filter, columns);
                }
                catch (TrinoException e) {
                    assertThat(e).as(name).hasMessageContaining(Reading.LOCATION);
                    assertThat(e.getErrorCode().getName()).as(name).isIn("ICEBERG_BAD_DATA", "ICEBERG_LIMIT_EXCEEDED", "NOT_SUPPORTED");
                    refused.add(part);
                    if (ACCIDENTS.stream().anyMatch(kind -> kind.isInstance(e.getCause()))) {
                        faults.putIfAbsent(origin(e.getCause()), name + ": " + e.getCause());
                    }
                }
                allocated = THREADS.getCurrentThreadAllocatedBytes() - allocated;
                if (allocated > MAX_ALLOCATED_BYTES) {
                    faults.put(name, "allocated " + allocated);
                }
            }
        }
        assertThat(faults).isEmpty();
        assertThat(refused).containsExactly(Part.values());
        assertThat(encodings).contains(
                Encoding.PLAIN,
                Encoding.RLE,
                Encoding.PLAIN_DICTIONARY,
                Encoding.RLE_DICTIONARY,
                Encoding.DELTA_BINARY_PACKED,
                Encoding.DELTA_LENGTH_BYTE_ARRAY,
                Encoding.DELTA_BYTE_ARRAY,
                Encoding.BYTE_STREAM_SPLIT);
    }

    private static void read(byte[] file, Filter<Projection> filter, Projection[] columns)
    {
        try (ParquetFile parquet = Reading.open(file, Reading.LOCAL)) {
            Reading.forEachPage(parquet.read(parquet.readFooter(), Reading.request(filter, columns)), page -> {
                for (int channel = 0; channel < columns.length; channel++) {
                    assertThat(Reading.values(columns[channel].type(), page.getBlock(channel))).hasSize(page.getPositionCount());
                }
            });
        }
    }

    private static String origin(Throwable failure)
    {
        return Stream.of(failure.getStackTrace()).map(StackTraceElement::toString).filter(frame -> frame.contains("io.serac")).limit(2).collect(joining(" < "));
    }

    private static ListMultimap<Part, ByteRange> parts(byte[] file, Set<Encoding> encodings)
            throws IOException
    {
        ListMultimap<Part, ByteRange> parts = MultimapBuilder.enumKeys(Part.class).arrayListValues().build();
        parts.put(Part.FOOTER, new ByteRange(FileWriting.footerStart(file), file.length));
        for (RowGroup rowGroup : FileWriting.footer(file).getRow_groups()) {
            for (ColumnChunk chunk : rowGroup.getColumns()) {
                ColumnMetaData column = chunk.getMeta_data();
                encodings.addAll(column.getEncodings());
                add(parts, Part.OFFSET_INDEX, chunk.getOffset_index_offset(), chunk.getOffset_index_length());
                add(parts, Part.COLUMN_INDEX, chunk.getColumn_index_offset(), chunk.getColumn_index_length());
                add(parts, Part.BLOOM_FILTER, column.getBloom_filter_offset(), Math.min(column.getBloom_filter_length(), 32));

                int start = toIntExact(column.isSetDictionary_page_offset() ? column.getDictionary_page_offset() : column.getData_page_offset());
                int end = start + toIntExact(column.getTotal_compressed_size());
                ByteArrayInputStream pages = new ByteArrayInputStream(file, start, end - start);
                while (pages.available() > 0) {
                    int position = end - pages.available();
                    PageHeader header = Util.readPageHeader(pages);
                    int body = end - pages.available();
                    add(parts, Part.PAGE_HEADER, position, body - position);
                    // Where the levels and an encoding's own header are
                    add(parts, Part.PAGE_START, body, Math.min(header.getCompressed_page_size(), 24));
                    add(parts, Part.PAGE, body, header.getCompressed_page_size());
                    pages.skipNBytes(header.getCompressed_page_size());
                }
            }
        }
        return parts;
    }

    private static void add(ListMultimap<Part, ByteRange> parts, Part part, long start, int length)
    {
        if (start > 0 && length > 0) {
            parts.put(part, new ByteRange(start, start + length));
        }
    }

    private static byte[] mutate(Random random, byte[] file, List<ByteRange> ranges)
    {
        byte[] bytes = file.clone();
        for (int count = 1 + random.nextInt(3); count > 0; count--) {
            ByteRange range = ranges.get(random.nextInt(ranges.size()));
            int start = toIntExact(random.nextLong(range.start(), range.end()));
            int end = Math.min(start + 1 + random.nextInt(5), bytes.length);
            switch (random.nextInt(4)) {
                case 0 -> bytes[start] ^= (byte) (1 << random.nextInt(8));
                case 1 -> bytes[start] = (byte) random.nextInt();
                case 2 -> Arrays.fill(bytes, start, end, random.nextBoolean() ? (byte) 0xFF : 0);
                default -> {
                    // A large number, as a varint or in little-endian order
                    Arrays.fill(bytes, start, end, (byte) 0xFE);
                    bytes[end - 1] = (byte) random.nextInt(128);
                }
            }
        }
        return bytes;
    }
}
