package io.serac.catalog;

import com.google.common.base.CharMatcher;
import io.serac.catalog.backend.MetadataCache;
import io.serac.catalog.backend.MetadataFileName;
import io.trino.filesystem.Location;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import org.apache.iceberg.TableMetadata;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import static io.serac.common.SeracErrorCode.ICEBERG_INVALID_METADATA;
import static io.serac.common.SeracErrorCode.ICEBERG_MISSING_METADATA;

/// Finds the metadata file under which to register a table's folder. Where it could be wrong, it refuses to guess.
final class MetadataFileFinder
{
    private final Storage storage;
    private final MetadataCache cache;
    private final Location folder;

    MetadataFileFinder(Storage storage, MetadataCache cache, String tableLocation)
    {
        this.storage = storage;
        this.cache = cache;
        this.folder = storage.resolve(Locations.child(CharMatcher.is('/').trimTrailingFrom(tableLocation), "metadata"));
    }

    TableMetadata named(String fileName)
    {
        if (fileName.contains("/") || !fileName.contains(".metadata.json")) {
            throw new TrinoException(StandardErrorCode.INVALID_PROCEDURE_ARGUMENT, "%s is not a valid metadata file name".formatted(fileName));
        }
        return cache.get(storage, folder.appendPath(fileName).toString());
    }

    TableMetadata newest()
    {
        // A table that changed catalogs has files in both styles, each numbered on its own
        List<TableMetadata> candidates = MetadataFileName.list(storage, folder).stream()
                .collect(Collectors.groupingBy(MetadataFileName::sequential))
                .values().stream()
                .map(this::newestOf)
                .toList();
        if (candidates.isEmpty()) {
            throw new TrinoException(ICEBERG_MISSING_METADATA, "No versioned metadata file exists at location: " + folder);
        }
        return candidates.stream()
                .filter(candidate -> candidates.stream().allMatch(other -> other == candidate || descendsFrom(candidate, other)))
                .findFirst()
                .orElseThrow(() -> ambiguous("more than one latest metadata file", candidates.stream().map(MetadataFileFinder::fileName)));
    }

    private TableMetadata newestOf(List<MetadataFileName> files)
    {
        TreeMap<Long, List<String>> versions = new TreeMap<>();
        files.forEach(file -> versions.computeIfAbsent(file.version(), _ -> new ArrayList<>()).add(file.name()));
        List<String> latest = versions.lastEntry().getValue();
        if (latest.size() > 1) {
            throw ambiguous("more than one latest metadata file", latest.stream());
        }
        TableMetadata newest = named(latest.getFirst());
        // A number repeats after a lost commit, but also when a table was created where a dropped one lies
        List<String> repeated = versions.values().stream().filter(names -> names.size() > 1).findFirst().orElse(List.of());
        for (String name : repeated) {
            if (!Objects.equals(named(name).uuid(), newest.uuid())) {
                throw ambiguous("metadata of more than one table", Stream.of(name, fileName(newest)));
            }
        }
        return newest;
    }

    private static boolean descendsFrom(TableMetadata later, TableMetadata earlier)
    {
        return later.previousFiles().stream().anyMatch(entry -> Locations.fileName(entry.file()).equals(fileName(earlier)));
    }

    private static String fileName(TableMetadata metadata)
    {
        return Locations.fileName(metadata.metadataFileLocation());
    }

    private TrinoException ambiguous(String problem, Stream<String> names)
    {
        return new TrinoException(ICEBERG_INVALID_METADATA, "%s holds %s: %s. Choose one with metadata_file_name".formatted(folder, problem, names.sorted().toList()));
    }
}
