package io.serac.plugin.commit;

import io.serac.common.BoundedCache;

import java.util.Optional;
import java.util.function.Supplier;

/// The bytes of one table's manifests and manifest lists that commits have written or checked.
record KeptFiles(BoundedCache<Key, byte[]> cache, String tableIdentity)
{
    record Key(String tableIdentity, String path) {}

    static BoundedCache<Key, byte[]> newCache(long maxBytes)
    {
        return new BoundedCache<>(maxBytes, (_, bytes) -> 500L + bytes.length);
    }

    byte[] get(String path, Supplier<byte[]> reader)
    {
        return cache.get(new Key(tableIdentity, path), reader);
    }

    Optional<byte[]> find(String path)
    {
        return Optional.ofNullable(cache.getIfPresent(new Key(tableIdentity, path)));
    }

    void put(String path, byte[] bytes)
    {
        cache.put(new Key(tableIdentity, path), bytes);
    }
}
