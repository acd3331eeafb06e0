package io.serac.writer;

import io.airlift.slice.Slices;
import io.serac.common.filter.Filter;
import io.serac.reader.BufferPool;
import io.serac.reader.FileField;
import io.serac.reader.ParquetFile;
import io.serac.reader.ParquetFooter;
import io.serac.reader.Projection;
import io.serac.reader.ReadOptions;
import io.serac.reader.ReadRequest;
import io.serac.reader.RowReader;
import io.serac.reader.RowSelection;
import io.serac.writer.RandomTable.Leaf;
import io.trino.filesystem.Location;
import io.trino.filesystem.memory.MemoryInputFile;
import io.trino.spi.Page;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

import static org.assertj.core.api.Assertions.assertThat;

/// Reads a file with our own reader: whole, and then by a value of each flat column, which leans on its statistics,
/// page indexes and bloom filters.
final class SeracCheck
{
    static final String LOCATION = "memory:///test.parquet";

    private static final ReadOptions OPTIONS = new ReadOptions(Optional.empty(), new BufferPool(1 << 20), true, true);

    private SeracCheck() {}

    static byte[] write(List<WriteField> fields, WriteOptions options, List<Page> pages)
            throws IOException
    {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        try (WriterWorkspace workspace = new WriterWorkspace()) {
            ParquetFileWriter writer = new ParquetFileWriter(output, fields, options, workspace);
            for (Page page : pages) {
                writer.write(page);
            }
            writer.finish();
        }
        return output.toByteArray();
    }

    static ParquetFile open(byte[] bytes)
    {
        return new ParquetFile(new MemoryInputFile(Location.of(LOCATION), Slices.wrappedBuffer(bytes)), bytes.length, OPTIONS);
    }

    static RowReader read(ParquetFile file, int firstRow, List<WriteField> fields)
    {
        ParquetFooter footer = file.readFooter();
        return file.read(footer, new ReadRequest(project(footer.schema().fields(), fields), Filter.all(), firstRow, Long.MAX_VALUE, RowSelection.all()));
    }

    /// @param columns the values from that row on
    static void checkFrom(byte[] bytes, int firstRow, List<WriteField> fields, List<List<Object>> columns)
    {
        try (ParquetFile file = open(bytes)) {
            checkRows(read(file, firstRow, fields), fields, columns);
        }
    }

    static void check(Path path, List<WriteField> fields, List<List<Object>> columns)
            throws IOException
    {
        try (ParquetFile file = open(Files.readAllBytes(path))) {
            ParquetFooter footer = file.readFooter();
            List<Projection> projections = project(footer.schema().fields(), fields);
            checkRows(file.read(footer, request(projections, Filter.all())), fields, columns);

            for (int column = 0; column < fields.size(); column++) {
                List<Object> values = columns.get(column);
                // SQL's equality differs from that of the stored values for zeros and NaN
                if (!values.isEmpty() && values.get(values.size() / 2) instanceof Leaf leaf && !(leaf.parquet() instanceof Number number && !(Math.abs(number.doubleValue()) > 0))) {
                    Filter<Projection> filter = Filter.in(projections.get(column), Domain.singleValue(fields.get(column).type(), leaf.trino()));
                    int[] matches = IntStream.range(0, values.size()).filter(row -> leaf.equals(values.get(row))).toArray();
                    checkRows(file.read(footer, request(projections, filter)), fields, columns.stream().map(all -> Arrays.stream(matches).mapToObj(all::get).toList()).toList());
                }
            }
        }
    }

    private static void checkRows(RowReader reader, List<WriteField> fields, List<List<Object>> columns)
    {
        try (reader) {
            int row = 0;
            while (!reader.isFinished()) {
                SourcePage page = reader.next();
                if (page != null) {
                    row = RandomTable.assertPage(fields, page.getPage(), columns, row);
                }
            }
            assertThat(row).isEqualTo(columns.getFirst().size());
        }
    }

    private static ReadRequest request(List<Projection> projections, Filter<Projection> filter)
    {
        return new ReadRequest(projections, filter, 0, Long.MAX_VALUE, RowSelection.all());
    }

    private static List<Projection> project(List<FileField> stored, List<WriteField> fields)
    {
        return IntStream.range(0, fields.size()).mapToObj(i -> project(stored.get(i), fields.get(i))).toList();
    }

    private static Projection project(FileField stored, WriteField field)
    {
        assertThat(stored.id()).hasValue(field.id());
        List<WriteField> children = field.children();
        return switch (stored) {
            case FileField.Primitive primitive -> new Projection.Primitive(primitive, field.type());
            case FileField.Struct struct -> new Projection.Struct(struct, (RowType) field.type(), project(struct.fields(), children));
            case FileField.ListOf list -> new Projection.ListOf(list, (ArrayType) field.type(), project(list.element(), children.getFirst()));
            case FileField.MapOf map -> new Projection.MapOf(map, (MapType) field.type(), project(map.key(), children.getFirst()), project(map.value(), children.getLast()));
        };
    }
}
