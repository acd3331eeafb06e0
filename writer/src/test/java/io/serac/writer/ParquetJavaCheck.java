package io.serac.writer;

import io.serac.writer.RandomTable.Leaf;
import io.serac.writer.WrittenFile.ColumnMetrics;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.VersionParser;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.BoundaryOrder;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

import static org.assertj.core.api.Assertions.assertThat;

/// Reads a file with parquet-java, and compares its levels, values, statistics, indexes and bloom filters with what was written.
final class ParquetJavaCheck
{
    private ParquetJavaCheck() {}

    static ParquetFileReader open(Path file)
            throws IOException
    {
        return ParquetFileReader.open(new LocalInputFile(file), ParquetReadOptions.builder().usePageChecksumVerification(true).build());
    }

    static void check(Path file, List<WriteField> fields, List<List<Object>> columns, WriteOptions options, WrittenFile written)
            throws Exception
    {
        Map<Integer, List<List<Entry>>> expected = new HashMap<>();
        for (int column = 0; column < fields.size(); column++) {
            for (Object value : columns.get(column)) {
                shred(fields.get(column), value, 0, 0, 0, expected);
            }
        }
        byte[] bytes = Files.readAllBytes(file);
        assertThat(written.fileBytes()).isEqualTo(bytes.length);
        assertThat(written.rowCount()).isEqualTo(columns.getFirst().size());

        try (ParquetFileReader reader = open(file)) {
            assertThat(reader.getRecordCount()).isEqualTo(written.rowCount());
            assertThat(reader.getRowGroups().stream().map(BlockMetaData::getStartingPos)).containsExactlyElementsOf(written.rowGroupOffsets());
            assertThat(reader.getFileMetaData().getKeyValueMetaData()).isEqualTo(options.metadata());
            VersionParser.ParsedVersion version = VersionParser.parse(reader.getFileMetaData().getCreatedBy());
            List<ColumnDescriptor> leaves = reader.getFileMetaData().getSchema().getColumns();

            int firstRow = 0;
            Map<Integer, Long> sizes = new HashMap<>();
            for (BlockMetaData rowGroup : reader.getRowGroups()) {
                PageReadStore pages = reader.readNextRowGroup();
                for (int leaf = 0; leaf < leaves.size(); leaf++) {
                    ColumnDescriptor descriptor = leaves.get(leaf);
                    ColumnChunkMetaData chunk = rowGroup.getColumns().get(leaf);
                    int id = descriptor.getPrimitiveType().getId().intValue();
                    List<List<Entry>> rows = expected.get(id).subList(firstRow, firstRow + (int) rowGroup.getRowCount());
                    checkEntries(new ColumnReaderImpl(descriptor, pages.getPageReader(descriptor), new PrimitiveConverter() {}, version), flatten(rows));
                    checkStatistics(chunk, flatten(rows));
                    checkIndexes(reader, chunk, rows, bytes, options);
                    if (options.bloomFilters().containsKey(id) && chunk.getPrimitiveType().getPrimitiveTypeName() != PrimitiveType.PrimitiveTypeName.BOOLEAN) {
                        BloomFilter filter = reader.readBloomFilter(chunk);
                        assertThat(values(flatten(rows))).allMatch(value -> filter.findHash(filter.hash(value.parquet())));
                    }
                    sizes.merge(id, chunk.getTotalSize(), Long::sum);
                }
                firstRow += (int) rowGroup.getRowCount();
            }

            for (ColumnDescriptor leaf : leaves) {
                int id = leaf.getPrimitiveType().getId().intValue();
                ColumnMetrics metrics = written.columns().get(id);
                List<Entry> entries = flatten(expected.getOrDefault(id, List.of()));
                List<Leaf> sorted = sorted(leaf.getPrimitiveType(), entries);
                assertThat(metrics).isEqualTo(new ColumnMetrics(
                        metrics.type(),
                        sizes.getOrDefault(id, 0L),
                        entries.size(),
                        nullCount(entries),
                        values(entries).size() - sorted.size(),
                        sorted.stream().findFirst().map(Leaf::trino),
                        sorted.reversed().stream().findFirst().map(Leaf::trino)));
            }
        }
    }

    private static void checkEntries(ColumnReader reader, List<Entry> entries)
    {
        List<List<Object>> actual = new ArrayList<>();
        for (long i = 0; i < reader.getTotalValueCount(); i++) {
            Object value = reader.getCurrentDefinitionLevel() < reader.getDescriptor().getMaxDefinitionLevel() ? null : switch (reader.getDescriptor().getPrimitiveType().getPrimitiveTypeName()) {
                case BOOLEAN -> (Object) reader.getBoolean();
                case INT32 -> (Object) reader.getInteger();
                case INT64 -> (Object) reader.getLong();
                case FLOAT -> (Object) reader.getFloat();
                case DOUBLE -> (Object) reader.getDouble();
                default -> reader.getBinary().copy();
            };
            actual.add(Arrays.asList(reader.getCurrentRepetitionLevel(), reader.getCurrentDefinitionLevel(), value));
            reader.consume();
        }
        assertThat(actual).isEqualTo(entries.stream().map(entry -> Arrays.asList(entry.repetition(), entry.definition(), entry.value() == null ? null : entry.value().parquet())).toList());
    }

    private static void checkStatistics(ColumnChunkMetaData chunk, List<Entry> entries)
    {
        Statistics<?> statistics = chunk.getStatistics();
        List<Leaf> sorted = sorted(chunk.getPrimitiveType(), entries);
        assertThat(statistics.getNumNulls()).isEqualTo(nullCount(entries));
        assertThat(statistics.hasNonNullValue()).isEqualTo(!sorted.isEmpty() && !hasNan(entries));
        if (statistics.hasNonNullValue()) {
            checkBounds(chunk.getPrimitiveType(), statistics, sorted);
        }
    }

    private static void checkIndexes(ParquetFileReader reader, ColumnChunkMetaData chunk, List<List<Entry>> rows, byte[] file, WriteOptions options)
            throws IOException
    {
        PrimitiveType type = chunk.getPrimitiveType();
        OffsetIndex offsets = reader.readOffsetIndex(chunk);
        ColumnIndex index = reader.readColumnIndex(chunk);
        assertThat(index == null).isEqualTo(hasNan(flatten(rows)));
        assertThat(chunk.getEncodingStats().getDataEncodings().stream().mapToInt(chunk.getEncodingStats()::getNumDataPagesEncodedAs).sum()).isEqualTo(offsets.getPageCount());

        Statistics<?> previous = null;
        for (int page = 0; page < offsets.getPageCount(); page++) {
            List<List<Entry>> pageRows = rows.subList((int) offsets.getFirstRowIndex(page), (int) offsets.getLastRowIndex(page, rows.size()) + 1);
            assertThat(pageRows.size()).isBetween(1, options.pageRows());
            List<Entry> entries = flatten(pageRows);
            ByteArrayInputStream input = new ByteArrayInputStream(file, (int) offsets.getOffset(page), offsets.getCompressedPageSize(page));
            PageHeader header = Util.readPageHeader(input);
            assertThat(header.isSetCrc()).isTrue();
            assertThat(header.getCompressed_page_size()).isEqualTo(input.available());
            assertThat(header.getData_page_header().getNum_values()).isEqualTo(entries.size());
            if (index == null) {
                continue;
            }

            assertThat(index.getNullCounts().get(page)).isEqualTo(nullCount(entries));
            assertThat(index.getNullPages().get(page)).isEqualTo(values(entries).isEmpty());
            if (!values(entries).isEmpty()) {
                Statistics<?> bounds = Statistics.getBuilderForReading(type)
                        .withMin(Binary.fromConstantByteBuffer(index.getMinValues().get(page)).getBytes())
                        .withMax(Binary.fromConstantByteBuffer(index.getMaxValues().get(page)).getBytes())
                        .build();
                checkBounds(type, bounds, sorted(type, entries));
                if (previous != null && index.getBoundaryOrder() != BoundaryOrder.UNORDERED) {
                    int direction = index.getBoundaryOrder() == BoundaryOrder.ASCENDING ? 1 : -1;
                    assertThat(direction * type.comparator().compare(previous.genericGetMin(), bounds.genericGetMin())).isNotPositive();
                    assertThat(direction * type.comparator().compare(previous.genericGetMax(), bounds.genericGetMax())).isNotPositive();
                }
                previous = bounds;
            }
        }
    }

    private static void checkBounds(PrimitiveType type, Statistics<?> bounds, List<Leaf> sorted)
    {
        checkBound(type, bounds.genericGetMin(), sorted.getFirst().parquet(), -1);
        checkBound(type, bounds.genericGetMax(), sorted.getLast().parquet(), 1);
    }

    private static void checkBound(PrimitiveType type, Object bound, Object value, int direction)
    {
        assertThat(direction * type.comparator().compare(bound, value)).isNotNegative();
        boolean mayDiffer = (value instanceof Binary binary && binary.length() > 64) || (value instanceof Number number && number.doubleValue() == 0);
        if (!mayDiffer) {
            assertThat(bound).isEqualTo(value);
        }
        if (LogicalTypeAnnotation.stringType().equals(type.getLogicalTypeAnnotation())) {
            assertThat(Binary.fromString(((Binary) bound).toStringUsingUTF8())).isEqualTo(bound);
        }
    }

    /// Dremel's shredding, a value at a time.
    private static void shred(WriteField field, Object value, int repetition, int definition, int depth, Map<Integer, List<List<Entry>>> leaves)
    {
        int level = definition + (value == null || field.required() ? 0 : 1);
        List<WriteField> children = field.children();
        if (children.isEmpty()) {
            List<List<Entry>> rows = leaves.computeIfAbsent(field.id(), _ -> new ArrayList<>());
            if (repetition == 0) {
                rows.add(new ArrayList<>());
            }
            rows.getLast().add(new Entry(repetition, level, (Leaf) value));
            return;
        }
        List<?> items = value == null ? List.of() : (List<?>) value;
        for (int child = 0; child < children.size(); child++) {
            if (items.isEmpty() || field.type() instanceof RowType) {
                shred(children.get(child), items.isEmpty() ? null : items.get(child), repetition, level, depth, leaves);
                continue;
            }
            List<?> elements = field.type() instanceof MapType ? RandomTable.project(items, child) : items;
            for (int i = 0; i < elements.size(); i++) {
                shred(children.get(child), elements.get(i), i == 0 ? repetition : depth + 1, level + 1, depth + 1, leaves);
            }
        }
    }

    private static List<Entry> flatten(List<List<Entry>> rows)
    {
        return rows.stream().flatMap(List::stream).toList();
    }

    private static List<Leaf> values(List<Entry> entries)
    {
        return entries.stream().map(Entry::value).filter(Objects::nonNull).toList();
    }

    private static long nullCount(List<Entry> entries)
    {
        return entries.size() - values(entries).size();
    }

    private static List<Leaf> sorted(PrimitiveType type, List<Entry> entries)
    {
        return values(entries).stream().filter(value -> !isNan(value)).sorted(Comparator.comparing(Leaf::parquet, type.comparator())).toList();
    }

    private static boolean hasNan(List<Entry> entries)
    {
        return values(entries).stream().anyMatch(ParquetJavaCheck::isNan);
    }

    private static boolean isNan(Leaf value)
    {
        return value.parquet() instanceof Number number && Double.isNaN(number.doubleValue());
    }

    private record Entry(int repetition, int definition, Leaf value) {}
}
