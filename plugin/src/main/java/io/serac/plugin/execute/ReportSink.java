package io.serac.plugin.execute;

import io.airlift.slice.Slice;
import io.serac.planner.schema.Column;
import io.serac.planner.schema.HiddenColumn;
import io.trino.spi.Page;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.connector.ConnectorPageSink;
import io.trino.spi.connector.SourcePage;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;

import static io.trino.spi.type.VarcharType.VARCHAR;

/// The sink of a procedure that does its work in its splits.
///
/// Trino carries only a table's columns from a scan to a sink, so such splits give their results as values of [#COLUMN],
/// and each value reaches the coordinator as a fragment.
public final class ReportSink
        implements ConnectorPageSink
{
    public static final Column COLUMN = HiddenColumn.PATH.column();

    private final List<Slice> reports = new ArrayList<>();
    private long retainedBytes;

    public static SourcePage page(List<Slice> reports)
    {
        BlockBuilder block = VARCHAR.createBlockBuilder(null, reports.size());
        reports.forEach(report -> VARCHAR.writeSlice(block, report));
        return SourcePage.create(new Page(block.build()));
    }

    @Override
    public CompletableFuture<?> appendPage(Page page)
    {
        for (int row = 0; row < page.getPositionCount(); row++) {
            reports.add(VARCHAR.getSlice(page.getBlock(0), row).copy());
            retainedBytes += reports.getLast().getRetainedSize();
        }
        return NOT_BLOCKED;
    }

    @Override
    public long getMemoryUsage()
    {
        return retainedBytes;
    }

    @Override
    public CompletableFuture<Collection<Slice>> finish()
    {
        return CompletableFuture.completedFuture(reports);
    }

    @Override
    public void abort() {}
}
