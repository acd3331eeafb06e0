package io.serac.catalog;

import com.google.common.base.Throwables;
import io.serac.catalog.TableStorage.Move;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.spi.TrinoException;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.util.LocationUtil;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

import static io.serac.common.SeracErrorCode.ICEBERG_INVALID_METADATA;

/// One user's access to one table's files. Safe for use by many threads.
public final class Storage
{
    private final Supplier<TrinoFileSystem> fileSystem;
    private final Supplier<Map<String, String>> vended;
    private final TableStorage table;
    private final boolean localEnabled;

    Storage(Supplier<TrinoFileSystem> fileSystem, Supplier<Map<String, String>> vended, TableStorage table, boolean localEnabled)
    {
        this.fileSystem = fileSystem;
        this.vended = vended;
        this.table = table;
        this.localEnabled = localEnabled;
    }

    /// Where the file that metadata calls `recordedPath` is now.
    public Location resolve(String recordedPath)
    {
        String path = table.move().isPresent() ? follow(table.move().orElseThrow(), recordedPath) : recordedPath;
        if (Locations.isRelative(path)) {
            path = Locations.child(table.location(), path);
        }
        try {
            return Location.of(qualify(path));
        }
        catch (IllegalArgumentException e) {
            throw new TrinoException(ICEBERG_INVALID_METADATA, "Not a valid location: " + recordedPath, e);
        }
    }

    /// Takes only locations that [#resolve] returned, or ones derived from them. Ask again for each file, since credentials may expire.
    public TrinoFileSystem fileSystem()
    {
        return fileSystem.get();
    }

    /// What the catalog has most recently issued for the table, if anything.
    public Map<String, String> vendedCredentials()
    {
        return vended.get();
    }

    /// Takes recorded paths. For a moved table it refuses to write or delete.
    public FileIO fileIo()
    {
        return new StorageFileIo(this, table.move().isPresent());
    }

    /// Starts a new file at a resolved location.
    public OutputStream create(Location location, AggregatedMemoryContext memory)
            throws IOException
    {
        TrinoFileSystem current = fileSystem();
        try {
            return current.newOutputFile(location).create(memory);
        }
        catch (RuntimeException e) {
            // Trino's Azure file system lets the SDK's own exceptions through here
            Throwables.throwIfInstanceOf(e, TrinoException.class);
            throw new IOException(e.getMessage(), e);
        }
    }

    public Instant lastModified(String recordedPath)
    {
        Location location = resolve(recordedPath);
        return CatalogErrors.onFile("read", location, () -> fileSystem().newInputFile(location).lastModified());
    }

    public boolean isLocal()
    {
        return localEnabled && Locations.isLocal(table.location());
    }

    /// Names a table's new data files. Unlike Iceberg's own factory, it loads no class that a table property names,
    /// and obeys the two older names of `write.data.path`, which that factory refuses.
    public static LocationProvider locationProvider(String tableLocation, Map<String, String> tableProperties)
    {
        Map<String, String> properties = new HashMap<>(tableProperties);
        properties.remove(TableProperties.WRITE_LOCATION_PROVIDER_IMPL);
        String objectPath = properties.remove("write.object-storage.path");
        String folderPath = properties.remove("write.folder-storage.path");
        boolean objectLayout = Boolean.parseBoolean(properties.get(TableProperties.OBJECT_STORE_ENABLED));
        String dataPath = properties.computeIfAbsent(TableProperties.WRITE_DATA_LOCATION, _ -> objectLayout && objectPath != null ? objectPath : folderPath);
        if (objectLayout && dataPath != null) {
            String dataFolder = LocationUtil.stripTrailingSlash(dataPath);
            if (!dataFolder.startsWith(tableLocation)) {
                return new SharedFolderLocations(tableLocation, dataFolder, properties);
            }
        }
        return LocationProviders.locationsFor(tableLocation, properties);
    }

    private static String follow(Move move, String recordedPath)
    {
        String from = move.from();
        if (Locations.hasPrefix(recordedPath, from)) {
            return move.to() + recordedPath.substring(from.length());
        }
        String path = Locations.canonical(recordedPath);
        // Where either side does not name its file system, the paths alone decide
        if (Locations.isUnqualified(from) || Locations.isUnqualified(recordedPath)) {
            path = Locations.path(path);
            from = Locations.path(from);
        }
        return Locations.hasPrefix(path, from) ? move.to() + path.substring(from.length()) : recordedPath;
    }

    private String qualify(String path)
    {
        if (path.startsWith("/")) {
            return localEnabled && !table.location().startsWith("hdfs:") ? Locations.canonical(path) : Locations.qualifyOnHdfs(path, table.location());
        }
        // Trino's local file system takes neither of these spellings
        return path.startsWith("file:////") || path.startsWith("file://localhost/") ? Locations.canonical(path) : path;
    }
}
