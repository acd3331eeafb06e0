package io.serac.catalog.backend;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Ints;
import com.google.inject.Inject;
import io.airlift.log.Logger;
import io.serac.catalog.CatalogConfig;
import io.serac.catalog.CatalogErrors;
import io.serac.catalog.Locations;
import io.serac.catalog.Storage;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoInputFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.weakref.jmx.Managed;

import java.io.InputStream;
import java.time.Duration;
import java.util.Optional;

import static java.util.Objects.requireNonNull;

/// Parsed table metadata files.
///
/// A name with a UUID always holds the same content. Any other, such as `v1.metadata.json`, returns when a
/// table is dropped and created again, so each use compares a stamp of the file. Size and time alone
/// would not do, as S3 counts time in seconds; the file's start, which holds the table's UUID, is part of it.
public final class MetadataCache
{
    private static final Logger log = Logger.get(MetadataCache.class);
    private static final int STAMPED_BYTES = 4096;
    // Iceberg keeps each short JSON value as an object in a map
    private static final int HEAP_BYTES_PER_CHARACTER = 4;

    private record Key(String file, String stamp) {}

    private record Parsed(TableMetadata metadata, int characters) {}

    private final Cache<Key, Parsed> cache;

    @Inject
    public MetadataCache(CatalogConfig config)
    {
        cache = Caffeine.newBuilder()
                .maximumWeight(config.getMetadataCacheSize().toBytes())
                .weigher((Key _, Parsed parsed) -> Ints.saturatedCast((long) parsed.characters() * HEAP_BYTES_PER_CHARACTER))
                // Snapshots keep the manifest lists that commits and maintenance read, which no weight foresees
                .softValues()
                .expireAfterAccess(Duration.ofHours(1))
                .executor(Runnable::run)
                .recordStats()
                .build();
    }

    public TableMetadata get(Storage storage, String file)
    {
        return requireNonNull(cache.get(key(storage, file), _ -> {
            String json = MetadataFiles.read(storage, file);
            return new Parsed(MetadataFiles.parse(file, json, TableMetadataParser::fromJson), json.length());
        })).metadata();
    }

    /// Keeps a commit's result in place of the version before it. Never throws, as the commit stands.
    public void committed(Storage storage, Optional<String> previousFile, NewVersion version)
    {
        TableMetadata metadata = version.metadata();
        try {
            cache.put(key(storage, metadata.metadataFileLocation()), new Parsed(metadata, version.json().length()));
            previousFile.ifPresent(file -> cache.asMap().keySet().removeIf(key -> key.file().equals(file)));
        }
        catch (RuntimeException e) {
            log.debug(e, "Could not cache %s", metadata.metadataFileLocation());
        }
    }

    private static Key key(Storage storage, String file)
    {
        if (Locations.hasUniqueName(file)) {
            return new Key(file, "");
        }
        Location location = storage.resolve(file);
        return CatalogErrors.onFile("read", location, () -> {
            TrinoInputFile input = storage.fileSystem().newInputFile(location);
            try (InputStream stream = input.newStream()) {
                return new Key(file, input.length() + " " + input.lastModified() + " " + Hashing.murmur3_128().hashBytes(stream.readNBytes(STAMPED_BYTES)));
            }
        });
    }

    @Managed
    public long getHitCount()
    {
        return cache.stats().hitCount();
    }

    @Managed
    public long getMissCount()
    {
        return cache.stats().missCount();
    }

    @Managed
    public long getEvictionCount()
    {
        return cache.stats().evictionCount();
    }

    @Managed
    public long getSizeInBytes()
    {
        return cache.policy().eviction().orElseThrow().weightedSize().orElseThrow();
    }

    @Managed
    public void flush()
    {
        cache.invalidateAll();
    }
}
