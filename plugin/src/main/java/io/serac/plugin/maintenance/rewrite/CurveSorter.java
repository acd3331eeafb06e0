package io.serac.plugin.maintenance.rewrite;

import com.google.common.collect.ImmutableList;
import io.serac.plugin.write.file.WriterMemory;
import io.serac.plugin.write.sort.RowSorter;
import io.serac.plugin.write.sort.SortKey;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.type.Type;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

import static io.serac.common.SeracErrorCode.ICEBERG_WRITER_DATA_ERROR;
import static io.trino.spi.type.BigintType.BIGINT;

/// Sorts rows by their positions on a curve, in bounded memory.
final class CurveSorter
        implements RewritePageSource.Buffer
{
    private static final int PAGE_ROWS = 8192;

    private interface Step
    {
        void run()
                throws IOException;
    }

    private final int[] dataChannels;
    private final WriterMemory memory;
    private final RowSorter sorter;

    CurveSorter(List<Type> types, WriterMemory memory, Path spillFolder)
    {
        this.memory = memory;
        dataChannels = IntStream.range(0, types.size()).toArray();
        sorter = new RowSorter(ImmutableList.<Type>builder().addAll(types).add(BIGINT).build(), List.of(SortKey.ascending(types.size())), spillFolder);
    }

    void add(Page page, Block positions)
    {
        sorter.add(page.appendColumn(positions));
        if (sorter.retainedBytes() > memory.share(this)) {
            run(sorter::spill);
        }
    }

    void drain(Consumer<Page> output)
    {
        run(() -> sorter.drain((page, positions) -> {
            for (int from = 0; from < positions.length; from += PAGE_ROWS) {
                output.accept(page.getColumns(dataChannels).copyPositions(positions, from, Math.min(PAGE_ROWS, positions.length - from)));
            }
        }));
    }

    @Override
    public long retainedBytes()
    {
        return sorter.retainedBytes();
    }

    @Override
    public void close()
    {
        memory.release(this);
        run(sorter::close);
    }

    private static void run(Step step)
    {
        try {
            step.run();
        }
        catch (IOException e) {
            throw new TrinoException(ICEBERG_WRITER_DATA_ERROR, "Cannot spill the rows of a z-order to local disk: " + e, e);
        }
    }
}
