package io.serac.plugin.maintenance.cleanup;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.SetMultimap;
import io.serac.catalog.CatalogTable;
import io.serac.catalog.Locations;
import io.serac.catalog.Storage;
import io.serac.planner.ScanPlanner;
import io.serac.plugin.folder.Folders;
import io.trino.filesystem.FileEntry;
import io.trino.spi.TrinoException;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.SupportsBulkOperations;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

import static io.serac.common.SeracErrorCode.ICEBERG_UNSAFE_OPERATION;

/// Decides which files a table may delete, and deletes them.
///
/// A file is the table's if it lies in one of its folders and no table that shares those refers to it.
/// References are compared by file name alone, so that no spelling of a path can make a live file look unused.
final class Ownership
{
    private final CatalogTable table;
    private final Folders folders;
    private final List<CatalogTable> neighbours;
    private final ScanPlanner planner;

    Ownership(CatalogTable table, List<CatalogTable> neighbours, ScanPlanner planner)
    {
        this.table = table;
        this.folders = Folders.of(table);
        this.neighbours = neighbours;
        this.planner = planner;
    }

    /// Files that may be deleted. Only [Ownership] makes these.
    static final class Deletable
    {
        private final Storage storage;
        private final Set<String> paths;

        private Deletable(Storage storage, Set<String> paths)
        {
            this.storage = storage;
            this.paths = paths;
        }

        Set<String> paths()
        {
            return paths;
        }

        void delete()
        {
            ((SupportsBulkOperations) storage.fileIo()).deleteFiles(paths);
        }
    }

    static boolean canDelete(CatalogTable table)
    {
        return table.storageHandle().move().isEmpty() && collectsGarbage(table.metadata());
    }

    static void checkCanDelete(CatalogTable table, TableMetadata version)
    {
        table.checkWritable();
        if (!collectsGarbage(version)) {
            throw refusal(table, "its property gc.enabled is not true, so other tables may use its files");
        }
    }

    /// Among files that the table's metadata once named, those that are its own and that it no longer needs.
    ///
    /// @param remaining the table afterwards, or empty if it is dropped
    Deletable amongFormer(Collection<String> paths, Optional<TableMetadata> remaining)
    {
        return unreferenced(paths.stream().filter(path -> folders.contain(table.storage().resolve(path).toString())), remaining);
    }

    /// Among files found in the table's folder, those that are nobody's.
    ///
    /// @param listing all files in the folder
    /// @param current loaded after the listing, so that a file which was committed meanwhile is known
    Deletable amongListed(List<FileEntry> listing, Predicate<FileEntry> wanted, TableMetadata current)
    {
        Set<String> foreign = foreignFolders(listing, current);
        return unreferenced(
                listing.stream()
                        .filter(wanted)
                        .map(file -> file.location().toString())
                        .filter(path -> !Locations.fileName(path).equals(MetadataMarks.VERSION_HINT) && foreign.stream().noneMatch(folder -> Locations.isWithin(path, folder))),
                Optional.of(current));
    }

    private Deletable unreferenced(Stream<String> paths, Optional<TableMetadata> remaining)
    {
        SetMultimap<String, String> byName = HashMultimap.create();
        paths.forEach(path -> byName.put(Locations.fileName(path), path));
        remaining.ifPresent(version -> {
            checkCanDelete(table, version);
            keepReferenced(table, version, byName);
        });
        neighbours.forEach(neighbour -> keepReferenced(neighbour, neighbour.metadata(), byName));
        return new Deletable(table.storage(), ImmutableSet.copyOf(byName.values()));
    }

    private void keepReferenced(CatalogTable owner, TableMetadata version, SetMultimap<String, String> byName)
    {
        if (!byName.isEmpty()) {
            new References(owner, planner).walk(version, (path, _) -> byName.removeAll(Locations.fileName(path)));
        }
    }

    /// The folders in which other tables write, whether the catalog knows them or only their metadata files show them.
    private Set<String> foreignFolders(List<FileEntry> listing, TableMetadata current)
    {
        Set<String> foreign = new HashSet<>();
        for (CatalogTable neighbour : neighbours) {
            Folders theirs = Folders.of(neighbour);
            if (Locations.isWithin(folders.metadata(), theirs.metadata()) || theirs.table().equals(folders.table())) {
                throw refusal(table, "another table of the catalog shares its folder " + folders.table());
            }
            foreign.addAll(List.of(theirs.data(), theirs.metadata()));
            if (!Locations.isWithin(folders.table(), theirs.table())) {
                foreign.add(theirs.table());
            }
        }
        for (FileEntry file : MetadataMarks.unlogged(listing, current)) {
            String folder = Locations.canonical(file.location().parentDirectory().toString());
            if (!folder.equals(folders.metadata()) && !folder.equals(folders.table() + "/metadata")) {
                foreign.add(folder.replaceFirst("/metadata$", ""));
            }
            else if (MetadataMarks.owner(table.storage(), file).filter(uuid -> !uuid.equals(current.uuid())).isPresent()) {
                throw refusal(table, "its folder also holds another table, present or dropped, as %s shows".formatted(file.location()));
            }
        }
        return foreign;
    }

    /// Iceberg takes any text but `true` for false.
    private static boolean collectsGarbage(TableMetadata version)
    {
        return version.propertyAsBoolean(TableProperties.GC_ENABLED, TableProperties.GC_ENABLED_DEFAULT);
    }

    private static TrinoException refusal(CatalogTable table, String reason)
    {
        return new TrinoException(ICEBERG_UNSAFE_OPERATION, "Cannot delete files of table %s: %s".formatted(table.name(), reason));
    }
}
