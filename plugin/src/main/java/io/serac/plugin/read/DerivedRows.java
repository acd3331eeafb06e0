package io.serac.plugin.read;

import io.serac.common.filter.Filter;
import io.serac.planner.schema.Column;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.SourcePage;
import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.IntStream;

/// Rows whose pages are first thinned out, and whose columns are computed, when asked for, from those of other rows.
///
/// @param thinning selects positions in each page before anything else sees it
record DerivedRows(Rows source, Consumer<SourcePage> thinning, List<Output> outputs)
        implements Rows
{
    interface Output
    {
        Block of(SourcePage page);
    }

    @Override
    public @Nullable SourcePage next()
    {
        SourcePage page = source.next();
        if (page == null) {
            return null;
        }
        thinning.accept(page);
        return page.getPositionCount() == 0 ? null : new DerivedPage(page, outputs);
    }

    @Override
    public boolean isFinished()
    {
        return source.isFinished();
    }

    @Override
    public void advise(Filter<Column> filter)
    {
        source.advise(filter);
    }

    @Override
    public long retainedBytes()
    {
        return source.retainedBytes();
    }

    @Override
    public ReadCosts costs()
    {
        return source.costs();
    }

    @Override
    public void close()
    {
        source.close();
    }

    private record DerivedPage(SourcePage source, List<Output> outputs)
            implements SourcePage
    {
        @Override
        public int getPositionCount()
        {
            return source.getPositionCount();
        }

        @Override
        public long getSizeInBytes()
        {
            return source.getSizeInBytes();
        }

        @Override
        public long getRetainedSizeInBytes()
        {
            return source.getRetainedSizeInBytes();
        }

        @Override
        public void retainedBytesForEachPart(ObjLongConsumer<Object> consumer)
        {
            source.retainedBytesForEachPart(consumer);
        }

        @Override
        public int getChannelCount()
        {
            return outputs.size();
        }

        @Override
        public Block getBlock(int channel)
        {
            return outputs.get(channel).of(source);
        }

        @Override
        public Page getPage()
        {
            return getColumns(IntStream.range(0, outputs.size()).toArray());
        }

        @Override
        public void selectPositions(int[] positions, int offset, int size)
        {
            source.selectPositions(positions, offset, size);
        }
    }
}
