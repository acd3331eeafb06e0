package io.serac.planner.manifest;

import com.google.common.collect.Sets;
import io.serac.common.BoundedCache;
import io.serac.planner.schema.Column;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;
import org.weakref.jmx.Flatten;
import org.weakref.jmx.Managed;

import java.util.List;
import java.util.Set;

/// Decoded manifest lists and manifests, kept across queries within a bound on bytes. Both are immutable, so entries never go stale.
public final class ManifestCache
{
    private record ListKey(String tableIdentity, Object source) {}

    private record ManifestKey(String tableIdentity, String path, long length, ManifestRef.Inherited inherited) {}

    private final BoundedCache<Object, Object> cache;

    public ManifestCache(long maxBytes)
    {
        cache = new BoundedCache<>(maxBytes, (_, value) -> value instanceof Manifest manifest
                ? manifest.retainedBytes()
                : ((List<?>) value).stream().mapToLong(ref -> ((ManifestRef) ref).retainedBytes()).sum());
    }

    @Managed
    @Flatten
    public BoundedCache<?, ?> getEntries()
    {
        return cache;
    }

    @SuppressWarnings("unchecked")
    public List<ManifestRef> manifests(SnapshotFiles snapshot, FileIO io)
    {
        if (snapshot.manifestList().isPresent()) {
            String path = snapshot.manifestList().get();
            return (List<ManifestRef>) cache.get(new ListKey(snapshot.tableIdentity(), path), () ->
                    ManifestListDecoder.read(ManifestListDecoder.fetch(path, io), snapshot.listSummary().orElseThrow(), io));
        }
        return (List<ManifestRef>) cache.get(new ListKey(snapshot.tableIdentity(), snapshot.snapshotId()), () -> snapshot.inlineManifests().stream()
                .map(path -> ManifestListDecoder.inline(path, snapshot.snapshotId().orElseThrow(), io))
                .toList());
    }

    /// Null unless the manifest is in memory with metrics for all these columns.
    public @Nullable Manifest cached(SnapshotFiles snapshot, ManifestRef ref, Set<Column> columns)
    {
        return cache.getIfPresent(key(snapshot, ref)) instanceof Manifest manifest && manifest.metrics().keySet().containsAll(columns) ? manifest : null;
    }

    /// Decodes the manifest with these columns' metrics, and those that it had before, so that scans of different columns do not evict each other.
    public Manifest load(SnapshotFiles snapshot, ManifestRef ref, Set<Column> columns, FileIO io)
    {
        ManifestKey key = key(snapshot, ref);
        Set<Column> wanted = cache.peek(key) instanceof Manifest earlier ? Sets.union(columns, earlier.metrics().keySet()) : columns;
        Manifest manifest = ManifestDecoder.read(ManifestDecoder.fetch(ref.path(), io), ref, snapshot.layout(ref.specId()), wanted);
        cache.put(key, manifest);
        return manifest;
    }

    private static ManifestKey key(SnapshotFiles snapshot, ManifestRef ref)
    {
        return new ManifestKey(snapshot.tableIdentity(), ref.path(), ref.length(), ref.inherited());
    }
}
