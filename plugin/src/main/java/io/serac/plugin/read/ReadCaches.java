package io.serac.plugin.read;

import com.google.inject.Inject;
import io.serac.common.BoundedCache;
import io.serac.plugin.scan.ScanConfig;
import io.serac.reader.BufferPool;
import io.serac.reader.ParquetFooter;
import jakarta.annotation.PreDestroy;
import org.weakref.jmx.Managed;
import org.weakref.jmx.Nested;

import java.util.function.Supplier;

import static io.airlift.slice.SizeOf.estimatedSizeOf;

/// What a worker keeps between queries: parsed footers, delete sets, bytes of small files, and idle buffers. Nothing decoded from a data file's rows.
public final class ReadCaches
{
    private static final long MAX_IDLE_BUFFER_BYTES = Runtime.getRuntime().maxMemory() / 50;

    record FileKey(String tableIdentity, String path, long size) {}

    /// A set of deleted positions or keys.
    interface DeleteSet
    {
        long retainedBytes();
    }

    private final BoundedCache<FileKey, ParquetFooter> footers;
    private final BoundedCache<Object, DeleteSet> deletes;
    private final SmallFileCache smallFiles;
    private final BufferPool buffers = new BufferPool(MAX_IDLE_BUFFER_BYTES);

    @Inject
    public ReadCaches(ScanConfig config, SmallFileCacheConfig smallFileConfig)
    {
        smallFiles = new SmallFileCache(smallFileConfig.getMaxSize().toBytes());
        footers = new BoundedCache<>(config.getFooterCacheSize().toBytes(), (key, footer) -> 100 + estimatedSizeOf(key.path()) + footer.retainedBytes());
        deletes = new BoundedCache<>(config.getDeleteCacheSize().toBytes(), (_, set) -> 500 + set.retainedBytes());
    }

    @Managed
    @Nested
    public BoundedCache<?, ?> getFooters()
    {
        return footers;
    }

    @Managed
    @Nested
    public BoundedCache<?, ?> getDeletes()
    {
        return deletes;
    }

    @Managed
    @Nested
    public BoundedCache<?, ?> getSmallFiles()
    {
        return smallFiles.entries();
    }

    @PreDestroy
    public void close()
    {
        buffers.close();
    }

    SmallFileCache smallFiles()
    {
        return smallFiles;
    }

    BufferPool buffers()
    {
        return buffers;
    }

    ParquetFooter footer(FileKey key, Supplier<ParquetFooter> loader)
    {
        return footers.get(key, loader);
    }

    <T extends DeleteSet> T deleteSet(Object key, Class<T> type, Supplier<T> loader)
    {
        return type.cast(deletes.get(key, loader::get));
    }

    boolean hasDeleteSet(Object key)
    {
        return deletes.peek(key) != null;
    }
}
