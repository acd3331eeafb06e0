package io.serac.benchmark.kernel;

import io.serac.writer.ParquetFileWriter;
import io.serac.writer.WriteField;
import io.serac.writer.WriteOptions;
import io.serac.writer.WriterWorkspace;
import io.trino.spi.Page;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import org.jspecify.annotations.Nullable;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Stream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;

/// Seeded columns, each of which ends up in a different encoding, with a range that holds about a hundredth of its rows.
public enum SampleColumn
{
    /// Dictionary ids of 10 bits
    PACKED(random -> random.nextLong(1000), Range.lessThan(BIGINT, 10L)),
    PLAIN(random -> random.nextLong(1L << 40), Range.lessThan(BIGINT, (1L << 40) / 100)),
    NULLABLE(random -> random.nextInt(10) == 0 ? null : random.nextDouble(), Range.lessThan(DOUBLE, 0.01)),
    WORDS(random -> utf8Slice("word" + random.nextInt(100)), Range.equal(VARCHAR, utf8Slice("word7"))),
    TEXT(random -> utf8Slice(HexFormat.of().toHexDigits(random.nextLong()) + "/checkout"), Range.lessThan(VARCHAR, utf8Slice("029")));

    static final int ROWS = 1 << 20;
    private static final int PAGE_ROWS = 8192;

    private final Function<SplittableRandom, @Nullable Object> values;
    private final Range range;

    SampleColumn(Function<SplittableRandom, @Nullable Object> values, Range range)
    {
        this.values = values;
        this.range = range;
    }

    Type type()
    {
        return range.getType();
    }

    Domain hundredth()
    {
        return Domain.create(ValueSet.ofRanges(range), false);
    }

    List<Page> pages()
    {
        SplittableRandom random = new SplittableRandom(1);
        return Stream.generate(() -> page(random)).limit(ROWS / PAGE_ROWS).toList();
    }

    byte[] write(List<Page> pages, WriteOptions options)
            throws IOException
    {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        try (WriterWorkspace workspace = new WriterWorkspace()) {
            ParquetFileWriter writer = new ParquetFileWriter(output, List.of(WriteField.primitive("value", 1, false, type())), options, workspace);
            for (Page page : pages) {
                writer.write(page);
            }
            writer.finish();
        }
        return output.toByteArray();
    }

    private Page page(SplittableRandom random)
    {
        BlockBuilder block = type().createBlockBuilder(null, PAGE_ROWS);
        for (int row = 0; row < PAGE_ROWS; row++) {
            writeNativeValue(type(), block, values.apply(random));
        }
        return new Page(block.build());
    }
}
