package io.serac.plugin.changes;

import com.google.common.collect.Lists;
import com.google.inject.Inject;
import io.serac.plugin.inspect.FunctionScan;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorPageSourceProviderFactory;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.connector.FixedPageSource;
import io.trino.spi.connector.FixedSplitSource;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

import static io.trino.spi.type.TypeUtils.writeNativeValue;

/// Rows of a [FunctionScan] that the coordinator has worked out.
///
/// @param blocks one for each of the function's columns
public record FixedRows(List<Block> blocks)
        implements ConnectorSplit
{
    private static final int ROWS_PER_SPLIT = 1000;

    /// @param rows of native values
    public static ConnectorSplitSource splits(FunctionScan call, List<? extends List<?>> rows)
    {
        return new FixedSplitSource(Lists.partition(rows, ROWS_PER_SPLIT).stream()
                .map(part -> new FixedRows(IntStream.range(0, call.columns().size()).mapToObj(index -> block(call.columns().get(index).type(), part, index)).toList()))
                .toList());
    }

    @Override
    public long getRetainedSizeInBytes()
    {
        return blocks.stream().mapToLong(Block::getRetainedSizeInBytes).sum();
    }

    private static Block block(Type type, List<? extends List<?>> rows, int index)
    {
        BlockBuilder block = type.createBlockBuilder(null, rows.size());
        rows.forEach(row -> writeNativeValue(type, block, row.get(index)));
        return block.build();
    }

    static final class PageSources
            implements ConnectorPageSourceProviderFactory, ConnectorPageSourceProvider
    {
        @Inject
        PageSources() {}

        @Override
        public ConnectorPageSourceProvider createPageSourceProvider()
        {
            return this;
        }

        @Override
        public ConnectorPageSource createPageSource(
                ConnectorTransactionHandle transaction,
                ConnectorSession session,
                ConnectorSplit split,
                ConnectorTableHandle call,
                Optional<ConnectorTableCredentials> credentials,
                List<ColumnHandle> columns,
                DynamicFilter dynamicFilter,
                MemoryContext memory)
        {
            Page rows = new Page(((FixedRows) split).blocks().toArray(Block[]::new));
            return new FixedPageSource(List.of(rows.getColumns(columns.stream().mapToInt(((FunctionScan) call).columns()::indexOf).toArray())));
        }
    }
}
