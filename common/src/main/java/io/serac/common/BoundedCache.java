package io.serac.common;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.primitives.Ints;
import org.jspecify.annotations.Nullable;
import org.weakref.jmx.Managed;

import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.ToLongBiFunction;

/// A cache bounded by the bytes that its entries retain, with its figures in JMX.
///
/// Concurrent requests for one key share a load, and no load blocks another key.
public final class BoundedCache<K, V>
{
    private final long maxBytes;
    private final Cache<K, V> entries;
    private final Map<K, CompletableFuture<V>> loading = new ConcurrentHashMap<>();

    public BoundedCache(long maxBytes, ToLongBiFunction<K, V> retainedBytes)
    {
        this(Caffeine.newBuilder(), maxBytes, retainedBytes);
    }

    public BoundedCache(long maxBytes, Duration maxAge, ToLongBiFunction<K, V> retainedBytes)
    {
        this(Caffeine.newBuilder().expireAfterWrite(maxAge), maxBytes, retainedBytes);
    }

    private BoundedCache(Caffeine<Object, Object> builder, long maxBytes, ToLongBiFunction<K, V> retainedBytes)
    {
        this.maxBytes = maxBytes;
        entries = builder
                .maximumWeight(maxBytes)
                .<K, V>weigher((key, value) -> Ints.saturatedCast(retainedBytes.applyAsLong(key, value)))
                .executor(Runnable::run)
                .recordStats()
                .build();
    }

    public V get(K key, Supplier<V> loader)
    {
        V cached = entries.getIfPresent(key);
        if (cached != null) {
            return cached;
        }
        CompletableFuture<V> load = new CompletableFuture<>();
        CompletableFuture<V> running = loading.putIfAbsent(key, load);
        if (running != null) {
            // A failure may be the other query's own, such as its cancellation, so it is not shared
            V shared = running.exceptionally(_ -> null).join();
            return shared != null ? shared : get(key, loader);
        }
        try {
            V value = Objects.requireNonNullElseGet(peek(key), loader);
            entries.put(key, value);
            load.complete(value);
            return value;
        }
        finally {
            loading.remove(key);
            load.cancel(false);
        }
    }

    public @Nullable V getIfPresent(K key)
    {
        return entries.getIfPresent(key);
    }

    /// Looks without counting a hit or a miss.
    public @Nullable V peek(K key)
    {
        return entries.policy().getIfPresentQuietly(key);
    }

    public void put(K key, V value)
    {
        entries.put(key, value);
    }

    @Managed
    public long getMaxBytes()
    {
        return maxBytes;
    }

    @Managed
    public long getRetainedBytes()
    {
        return entries.policy().eviction().orElseThrow().weightedSize().orElseThrow();
    }

    @Managed
    public long getEntryCount()
    {
        return entries.estimatedSize();
    }

    @Managed
    public long getRequestCount()
    {
        return entries.stats().requestCount();
    }

    @Managed
    public double getHitRate()
    {
        return entries.stats().hitRate();
    }

    @Managed
    public long getEvictionCount()
    {
        return entries.stats().evictionCount();
    }
}
