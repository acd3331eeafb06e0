package io.serac.catalog.hadoop;

import com.google.common.primitives.Longs;
import io.airlift.log.Logger;
import io.serac.catalog.CatalogErrors;
import io.serac.catalog.Locations;
import io.serac.catalog.Storage;
import io.serac.catalog.TableDefinition;
import io.serac.catalog.backend.MetadataCache;
import io.serac.catalog.backend.MetadataFileName;
import io.serac.catalog.backend.MetadataFiles;
import io.serac.catalog.backend.NewVersion;
import io.serac.catalog.backend.TableEntry;
import io.serac.catalog.backend.TableState;
import io.trino.filesystem.Location;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.jspecify.annotations.Nullable;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

import static io.serac.catalog.CatalogErrors.onFile;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

/// A table's folder. A commit is the creation of the next numbered metadata file; `version-hint.text` only speeds up the search.
final class HadoopTable
        implements TableEntry
{
    private static final Logger log = Logger.get(HadoopTable.class);
    private static final List<String> EXTENSIONS = List.of(".metadata.json", ".gz.metadata.json", ".metadata.json.gz");

    private final Storage storage;
    private final AtomicFiles files;
    private final MetadataCache cache;
    private final Location location;
    private final Location folder;
    private final Location hint;

    HadoopTable(Storage storage, AtomicFiles files, MetadataCache cache, Location location)
    {
        this.storage = storage;
        this.files = files;
        this.cache = cache;
        this.location = location;
        this.folder = location.appendPath("metadata");
        this.hint = folder.appendPath("version-hint.text");
    }

    boolean exists()
    {
        return current().isPresent();
    }

    @Override
    public Optional<TableState> load()
    {
        return loadMetadata().map(TableState::of);
    }

    @Override
    public TableState stage(TableDefinition definition)
    {
        TableMetadata metadata = definition.toMetadata(definition.location().orElse(location.toString()));
        checkLayout(metadata);
        return TableState.of(metadata);
    }

    @Override
    public TableState commit(@Nullable TableMetadata base, TableMetadata updated)
    {
        checkLayout(updated);
        Optional<String> previous = Optional.ofNullable(base).map(TableMetadata::metadataFileLocation);
        long version = previous.flatMap(MetadataFileName::parse).map(MetadataFileName::version).orElse(0L) + 1;
        // Rivals must compete for one name, so a change of codec takes effect with the commit after it
        Location file = folder.appendPath("v" + version + MetadataFileName.extension(requireNonNullElse(base, updated)));
        NewVersion next = NewVersion.of(file.toString(), base, updated);
        byte[] content = MetadataFiles.encode(file.toString(), next.json());

        // A free name is not enough: old versions get deleted, and a new table starts again at one
        Optional<TableMetadata> current = loadMetadata();
        if (!current.map(TableMetadata::metadataFileLocation).equals(previous) || !current.map(TableMetadata::uuid).equals(Optional.ofNullable(base).map(TableMetadata::uuid))) {
            throw conflict();
        }
        if (base == null) {
            onFile("create", folder, () -> {
                storage.fileSystem().createDirectory(folder);
                return folder;
            });
        }
        publish(file, content);
        cache.committed(storage, previous, next);
        updateHint(new MetadataFileName(file.fileName(), version, true));
        return TableState.of(next.metadata());
    }

    /// Deletes the metadata folder in such a way that no reader finds an earlier version meanwhile.
    void drop()
    {
        onFile("delete", folder, () -> {
            Location doomed = folder;
            if (storage.isLocal()) {
                doomed = folder.sibling(".dropped-" + UUID.randomUUID());
                storage.fileSystem().renameDirectory(folder, doomed);
            }
            else {
                for (MetadataFileName version : versions().toList()) {
                    storage.fileSystem().deleteFile(folder.appendPath(version.name()));
                }
            }
            storage.fileSystem().deleteDirectory(doomed);
            return doomed;
        });
    }

    private void publish(Location file, byte[] content)
    {
        try {
            files.create(file, content);
        }
        catch (UnsupportedOperationException _) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot commit %s: its file system cannot create a file atomically, which a Hadoop catalog needs".formatted(file));
        }
        catch (IOException | RuntimeException e) {
            // The write may have succeeded with its answer lost, or been repeated and collided with itself
            Optional<byte[]> stored;
            try {
                stored = readIfExists(file, content.length + 1);
            }
            catch (IOException | RuntimeException _) {
                throw new CommitStateUnknownException(e);
            }
            if (stored.isEmpty()) {
                throw storage.isLocal() ? CatalogErrors.translate("write", file, e) : new CommitStateUnknownException(e);
            }
            if (!Arrays.equals(stored.orElseThrow(), content)) {
                throw conflict();
            }
        }
    }

    /// Repeats until no later version exists, as this write may have replaced a faster committer's.
    private void updateHint(MetadataFileName committed)
    {
        try {
            MetadataFileName written;
            MetadataFileName latest = committed;
            do {
                written = latest;
                files.replace(hint, Long.toString(written.version()).getBytes(UTF_8));
                latest = latestFrom(written);
            }
            while (latest.version() > written.version());
        }
        catch (IOException | RuntimeException e) {
            log.warn(e, "Committed, but could not update %s", hint);
        }
    }

    private Optional<TableMetadata> loadMetadata()
    {
        return current().map(file -> cache.get(storage, folder.appendPath(file.name()).toString()));
    }

    private Optional<MetadataFileName> current()
    {
        return onFile("read", hint, () -> readIfExists(hint, 32))
                .map(text -> Longs.tryParse(new String(text, UTF_8).strip()))
                .flatMap(this::find)
                .or(() -> versions().reduce((_, later) -> later))
                .map(this::latestFrom);
    }

    /// Oldest first.
    private Stream<MetadataFileName> versions()
    {
        return MetadataFileName.list(storage, folder).stream()
                .filter(MetadataFileName::sequential)
                .sorted(Comparator.comparingLong(MetadataFileName::version));
    }

    private MetadataFileName latestFrom(MetadataFileName known)
    {
        MetadataFileName latest = known;
        for (Optional<MetadataFileName> next = find(known.version() + 1); next.isPresent(); next = find(latest.version() + 1)) {
            latest = next.orElseThrow();
        }
        return latest;
    }

    private Optional<MetadataFileName> find(long version)
    {
        return EXTENSIONS.stream()
                .map(extension -> new MetadataFileName("v" + version + extension, version, true))
                .filter(file -> storage.fileIo().newInputFile(folder.appendPath(file.name()).toString()).exists())
                .findFirst();
    }

    private Optional<byte[]> readIfExists(Location file, int limit)
            throws IOException
    {
        try (InputStream input = storage.fileSystem().newInputFile(file).newStream()) {
            return Optional.of(input.readNBytes(limit));
        }
        catch (FileNotFoundException _) {
            return Optional.empty();
        }
    }

    private void checkLayout(TableMetadata metadata)
    {
        if (!Locations.same(storage.resolve(metadata.location()).toString(), location.toString())) {
            throw new TrinoException(StandardErrorCode.INVALID_TABLE_PROPERTY, "In a Hadoop catalog a table's name decides its location, which must be %s, not %s".formatted(location, metadata.location()));
        }
        if (metadata.properties().containsKey(TableProperties.WRITE_METADATA_LOCATION)) {
            throw new TrinoException(StandardErrorCode.INVALID_TABLE_PROPERTY, "In a Hadoop catalog a table cannot have the property " + TableProperties.WRITE_METADATA_LOCATION);
        }
    }

    private CommitFailedException conflict()
    {
        return new CommitFailedException("Another commit to %s came first", location);
    }
}
