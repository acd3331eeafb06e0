package io.serac.plugin.write.file;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/// Shares one node's memory for write buffers evenly among the writers that are at work.
public final class WriterMemory
{
    /// Keeps a buffer's columns within the 2 GB that a block can hold.
    private static final long MAX_SHARE = 1 << 30;
    private static final long USEFUL_SHARE = 16 << 20;

    private final long totalBytes;
    private final Set<Object> writers = ConcurrentHashMap.newKeySet();

    public WriterMemory(long totalBytes)
    {
        this.totalBytes = totalBytes;
    }

    /// What a writer may hold now. It counts as at work from its first call.
    public long share(Object writer)
    {
        writers.add(writer);
        return Math.clamp(totalBytes / writers.size(), Math.min(totalBytes, USEFUL_SHARE), MAX_SHARE);
    }

    public void release(Object writer)
    {
        writers.remove(writer);
    }
}
