package io.serac.plugin.read;

import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.metrics.Metrics;
import org.jspecify.annotations.Nullable;

/// A page source that has one file open at a time, and accounts for what the files cost.
public abstract class FilesPageSource
        implements ConnectorPageSource
{
    private final MemoryContext memory;
    private @Nullable Rows rows;
    private ReadCosts pastCosts = ReadCosts.NONE;

    protected FilesPageSource(MemoryContext memory)
    {
        this.memory = memory;
    }

    protected final MemoryContext memory()
    {
        return memory;
    }

    /// The file being read, or null between files.
    protected final @Nullable Rows current()
    {
        if (rows != null && rows.isFinished()) {
            closeCurrent();
        }
        return rows;
    }

    protected final Rows start(Rows next)
    {
        closeCurrent();
        rows = next;
        return next;
    }

    /// Closes rows that have been read, and adds what they cost.
    protected final void retire(Rows read)
    {
        read.close();
        pastCosts = pastCosts.plus(read.costs());
    }

    protected final void reportMemory(long ownBytes)
    {
        memory.setBytes(ownBytes + (rows == null ? 0 : rows.retainedBytes()));
    }

    @Override
    public final long getCompletedBytes()
    {
        return costs().bytes();
    }

    @Override
    public final long getReadTimeNanos()
    {
        return costs().nanos();
    }

    @Override
    public final Metrics getMetrics()
    {
        return costs().toMetrics();
    }

    @Override
    public void close()
    {
        closeCurrent();
        memory.setBytes(0);
    }

    private void closeCurrent()
    {
        if (rows != null) {
            retire(rows);
            rows = null;
        }
    }

    private ReadCosts costs()
    {
        return rows == null ? pastCosts : pastCosts.plus(rows.costs());
    }
}
