package io.serac.plugin.write.file;

import io.airlift.slice.Slice;
import io.trino.spi.Page;
import io.trino.spi.connector.ConnectorPageSink;

import java.util.Collection;
import java.util.concurrent.CompletableFuture;

/// A [DataWriter] as the engine drives it. Its fragments are [Fragment]s.
public record DataPageSink(DataWriter writer)
        implements ConnectorPageSink
{
    @Override
    public CompletableFuture<?> appendPage(Page page)
    {
        writer.write(page);
        return NOT_BLOCKED;
    }

    @Override
    public long getCompletedBytes()
    {
        return writer.writtenBytes();
    }

    @Override
    public long getMemoryUsage()
    {
        return writer.retainedBytes();
    }

    @Override
    public void closeIdleWriters()
    {
        writer.closeIdle();
    }

    @Override
    public CompletableFuture<Collection<Slice>> finish()
    {
        return CompletableFuture.completedFuture(writer.finish().stream().map(Fragment::encode).toList());
    }

    @Override
    public void abort()
    {
        writer.abort();
    }
}
