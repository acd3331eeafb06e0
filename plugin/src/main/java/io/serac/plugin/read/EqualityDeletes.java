package io.serac.plugin.read;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.MapMaker;
import io.serac.planner.DeleteIndex;
import io.serac.planner.Scan;
import io.serac.planner.manifest.ManifestEntry;
import io.serac.planner.schema.Column;
import io.serac.planner.split.ScanFile;
import io.serac.planner.split.StoredFile;
import io.trino.spi.BlocksHashFactory;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.MemoryContext;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

import static io.serac.common.SeracErrorCode.ICEBERG_INVALID_METADATA;
import static java.util.stream.Collectors.groupingBy;

/// Loads the equality deletes of a scope (a partition, or the whole table) into one table of keys for each set of key columns.
final class EqualityDeletes
{
    private record Key(String tableIdentity, List<Column> columns, List<DeletedKeys.Source> sources) {}

    /// Loaded by the first split that needs it, on that split's account.
    private final class Scope
    {
        private @Nullable List<DeletedKeys> keys;

        synchronized List<DeletedKeys> keys(List<ManifestEntry> deletes, MemoryContext memory)
        {
            if (keys == null) {
                keys = load(deletes, memory);
            }
            return keys;
        }
    }

    private final FileReader files;
    private final Scan scan;
    private final ReadCaches caches;
    private final BlocksHashFactory hashes;
    // By the identity of the scope's list. Holding them here keeps a set that is too large for the cache from being loaded for each split.
    private final Map<List<ManifestEntry>, Scope> scopes = new MapMaker().weakKeys().makeMap();
    private final AtomicLong retainedBytes = new AtomicLong();

    EqualityDeletes(FileReader files, Scan scan, ReadCaches caches, BlocksHashFactory hashes)
    {
        this.files = files;
        this.scan = scan;
        this.caches = caches;
        this.hashes = hashes;
    }

    long retainedBytes()
    {
        return retainedBytes.get();
    }

    List<DeletedKeys> applyingTo(ScanFile file, MemoryContext memory)
    {
        if (!file.deletes().equalities()) {
            return List.of();
        }
        long sequenceNumber = file.lineage().dataSequenceNumber();
        return scan.deletes().equalityScopes(file.partition(), sequenceNumber).stream()
                .flatMap(scope -> scopes.computeIfAbsent(scope, _ -> new Scope()).keys(scope, memory).stream())
                .filter(keys -> keys.newestSequenceNumber() > sequenceNumber)
                .toList();
    }

    private List<DeletedKeys> load(List<ManifestEntry> scope, MemoryContext memory)
    {
        List<DeletedKeys> loaded = new ArrayList<>();
        scope.stream().collect(groupingBy(delete -> ImmutableSortedSet.copyOf(delete.equalityIds()))).forEach((ids, deletes) -> {
            if (ids.isEmpty()) {
                throw new TrinoException(ICEBERG_INVALID_METADATA, "Equality delete file %s names no key columns".formatted(deletes.getFirst().path().toStringUtf8()));
            }
            List<Column> columns = ids.stream().map(files.schema()::keyColumn).toList();
            Key all = key(columns, deletes.stream());
            // A lookup need not load deletes of other keys, but may as well use them if they are at hand
            Key key = caches.hasDeleteSet(all) ? all : key(columns, deletes.stream().filter(delete -> DeleteIndex.mayDeleteMatch(delete, scan.filter())));
            if (!key.sources().isEmpty()) {
                loaded.add(caches.deleteSet(key, DeletedKeys.class, () -> DeletedKeys.load(files, columns, key.sources(), hashes, memory)));
                retainedBytes.addAndGet(loaded.getLast().retainedBytes());
            }
        });
        return loaded;
    }

    private Key key(List<Column> columns, Stream<ManifestEntry> deletes)
    {
        return new Key(scan.snapshot().tableIdentity(), columns, deletes.map(delete -> new DeletedKeys.Source(StoredFile.of(delete), delete.dataSequenceNumber())).toList());
    }
}
