package io.serac.writer;

import io.serac.reader.ParquetFile;
import io.serac.reader.RowReader;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.ColumnarArray;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.type.ArrayType;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.testng.annotations.Test;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

import static io.serac.common.SeracErrorCode.ICEBERG_LIMIT_EXCEEDED;
import static io.serac.format.ParquetLimits.MAX_FIELDS;
import static io.serac.format.ParquetLimits.MAX_FOOTER_BYTES;
import static io.serac.format.ParquetLimits.MAX_LIST_ENTRIES;
import static io.serac.writer.SeracCheck.write;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/// The writer refuses what the reader would, and the reader takes what the writer does not refuse.
public class TestLimits
{
    private static final WriteField FLAGS = WriteField.nested("flags", 1, false, new ArrayType(BOOLEAN), List.of(WriteField.primitive("element", 2, false, BOOLEAN)));
    private static final WriteOptions DEFAULTS = WriteOptions.builder().build();

    @Test
    public void testWidestSchema()
            throws IOException
    {
        List<WriteField> fields = IntStream.range(0, MAX_FIELDS).mapToObj(id -> WriteField.primitive("c" + id, id, false, BOOLEAN)).toList();
        try (ParquetFile file = SeracCheck.open(write(fields.subList(1, MAX_FIELDS), DEFAULTS, List.of()))) {
            assertThat(file.readFooter().schema().fields()).hasSize(MAX_FIELDS - 1);
        }
        assertRefused(() -> write(fields, DEFAULTS, List.of()), "200001 fields");
    }

    @Test
    public void testLargeFooter()
    {
        WriteOptions options = WriteOptions.builder().metadata("key", "x".repeat(MAX_FOOTER_BYTES)).build();
        assertRefused(() -> write(List.of(FLAGS), options, List.of()), "footer would exceed the limit of 128 MB");
    }

    @Test
    public void testLongList()
    {
        assertRefused(() -> write(List.of(FLAGS), DEFAULTS, List.of(lists(1, MAX_LIST_ENTRIES + 1))), "column flags.element has 67108865 entries");
    }

    /// They take a few kilobytes in the file, and the empty lists before them make the average small.
    @Test
    public void testNeighbouringListsOfMoreEntriesThanTheLimit()
            throws IOException
    {
        int length = 1 << 20;
        List<Page> pages = new ArrayList<>(List.of(lists(1_000_000, 0)));
        pages.addAll(Collections.nCopies(MAX_LIST_ENTRIES / length + 2, lists(1, length)));
        long entries = 0;
        try (ParquetFile file = SeracCheck.open(write(List.of(FLAGS), DEFAULTS, pages)); RowReader reader = SeracCheck.read(file, 0, List.of(FLAGS))) {
            while (!reader.isFinished()) {
                if (reader.next() instanceof SourcePage page) {
                    entries += ColumnarArray.toColumnarArray(page.getBlock(0)).getElementsBlock().getPositionCount();
                }
            }
        }
        assertThat(entries).isEqualTo(MAX_LIST_ENTRIES + 2L * length);
    }

    private static Page lists(int rows, int length)
    {
        int[] offsets = IntStream.rangeClosed(0, rows).map(row -> row * length).toArray();
        return new Page(ArrayBlock.fromElementBlock(rows, Optional.empty(), offsets, RunLengthEncodedBlock.create(BOOLEAN, null, rows * length)));
    }

    private static void assertRefused(ThrowingCallable writing, String message)
    {
        assertThatThrownBy(writing)
                .isInstanceOfSatisfying(TrinoException.class, e -> assertThat(e.getErrorCode()).isEqualTo(ICEBERG_LIMIT_EXCEEDED.toErrorCode()))
                .hasMessageContaining(message);
    }
}
