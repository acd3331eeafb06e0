package io.serac.reader;

import io.airlift.slice.Slices;
import io.serac.common.filter.Filter;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoInputFile;
import io.trino.filesystem.memory.MemoryInputFile;
import io.trino.spi.block.Block;
import io.trino.spi.block.SqlMap;
import io.trino.spi.block.SqlRow;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.Type;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Consumer;
import java.util.stream.IntStream;

import static io.trino.spi.type.TypeUtils.readNativeValue;

/// Opens files in memory, and turns pages into lists.
final class Reading
{
    static final String LOCATION = "memory:///table/data.parquet";
    // One small pool for all tests, so that buffers come back dirty
    static final BufferPool POOL = new BufferPool(4 * 1024 * 1024);
    static final ReadOptions LOCAL = new ReadOptions(Optional.empty(), POOL, true, true);
    static final ReadOptions REMOTE = new ReadOptions(Optional.of(ForkJoinPool.commonPool()), POOL, true, true);

    private Reading() {}

    static TrinoInputFile inputFile(byte[] bytes)
    {
        return new MemoryInputFile(Location.of(LOCATION), Slices.wrappedBuffer(bytes));
    }

    static ParquetFile open(byte[] bytes, ReadOptions options)
    {
        return new ParquetFile(inputFile(bytes), bytes.length, options);
    }

    static ReadRequest request(Filter<Projection> filter, Projection... columns)
    {
        return new ReadRequest(List.of(columns), filter, 0, Long.MAX_VALUE, RowSelection.all());
    }

    static Projection column(ParquetFooter footer, int index, Type type)
    {
        return new Projection.Primitive((FileField.Primitive) footer.schema().fields().get(index), type);
    }

    static void forEachPage(RowReader reader, Consumer<SourcePage> consumer)
    {
        try (reader) {
            while (!reader.isFinished()) {
                SourcePage page = reader.next();
                if (page != null) {
                    consumer.accept(page);
                }
            }
        }
    }

    /// The values of the first column.
    static List<Object> values(RowReader reader, Type type)
    {
        List<Object> values = new ArrayList<>();
        forEachPage(reader, page -> values.addAll(values(type, page.getBlock(0))));
        return values;
    }

    static List<Object> values(Type type, Block block)
    {
        return IntStream.range(0, block.getPositionCount()).mapToObj(position -> value(type, block, position)).toList();
    }

    private static Object value(Type type, Block block, int position)
    {
        return switch (readNativeValue(type, block, position)) {
            case null -> null;
            case Block elements -> values(((ArrayType) type).getElementType(), elements);
            case SqlRow row -> IntStream.range(0, row.getFieldCount())
                    .mapToObj(field -> value(type.getTypeParameters().get(field), row.getRawFieldBlock(field), row.getRawIndex()))
                    .toList();
            case SqlMap map -> IntStream.range(map.getRawOffset(), map.getRawOffset() + map.getSize())
                    .mapToObj(entry -> Arrays.asList(value(((MapType) type).getKeyType(), map.getRawKeyBlock(), entry), value(((MapType) type).getValueType(), map.getRawValueBlock(), entry)))
                    .toList();
            case Object value -> value;
        };
    }
}
