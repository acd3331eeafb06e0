package io.serac.plugin.read;

import io.trino.filesystem.TrinoInputFile;
import io.trino.filesystem.cache.CacheKeyProvider;

import java.util.Optional;
import java.util.Set;

import static java.util.Locale.ENGLISH;

/// Admits only data files, delete files and manifests to Trino's disk cache (`fs.cache.enabled`). Their names are never used twice,
/// whereas a Hadoop catalog rewrites its version hint and repeats its metadata file names.
final class DataFileCacheKeys
        implements CacheKeyProvider
{
    private static final Set<String> EXTENSIONS = Set.of("parquet", "orc", "avro", "puffin");

    @Override
    public Optional<String> getCacheKey(TrinoInputFile file)
    {
        String location = file.location().toString();
        return Optional.of(location).filter(_ -> EXTENSIONS.contains(location.substring(location.lastIndexOf('.') + 1).toLowerCase(ENGLISH)));
    }
}
