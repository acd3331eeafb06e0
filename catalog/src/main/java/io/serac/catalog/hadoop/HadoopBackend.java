package io.serac.catalog.hadoop;

import com.google.common.base.CharMatcher;
import com.google.inject.Inject;
import io.serac.catalog.Locations;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.Storage;
import io.serac.catalog.StorageFactory;
import io.serac.catalog.ViewDefinition;
import io.serac.catalog.backend.CatalogBackend;
import io.serac.catalog.backend.Directory;
import io.serac.catalog.backend.MetadataCache;
import io.serac.catalog.backend.ObjectKind;
import io.serac.catalog.backend.ObjectName;
import io.serac.catalog.backend.TableEntry;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import io.trino.filesystem.local.LocalFileSystem;
import io.trino.filesystem.local.LocalFileSystemConfig;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.view.ViewMetadata;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

import static io.serac.catalog.CatalogErrors.onFile;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.nio.charset.StandardCharsets.UTF_8;

/// Names are folder names, unescaped as in Spark, so the few that cannot be one are refused.
public final class HadoopBackend
        implements CatalogBackend, Directory
{
    // An object store has no empty folders
    private static final String NAMESPACE_MARKER = ".namespace";
    private static final String NAME_IS_FOLDER = "in a Hadoop catalog a table's folder is its name";

    private final String warehouse;
    private final StorageFactory storages;
    private final MetadataCache cache;
    private final Optional<AtomicFiles> disk;

    @Inject
    public HadoopBackend(HadoopCatalogConfig config, StorageFactory storages, MetadataCache cache, Optional<LocalFileSystemConfig> local)
    {
        this.warehouse = config.getWarehouse();
        this.storages = storages;
        this.cache = cache;
        this.disk = local.map(settings -> new AtomicFiles.OnDisk(new LocalFileSystem(settings.getLocation())));
    }

    @Override
    public Directory directory()
    {
        return this;
    }

    @Override
    public List<String> listNamespaces(ConnectorSession session)
    {
        Storage storage = storage(session);
        return subfolders(storage, storage.resolve(Locations.child(warehouse, "")));
    }

    @Override
    public Optional<Map<String, String>> namespaceProperties(ConnectorSession session, String namespace)
    {
        if (!isFolderName(namespace)) {
            return Optional.empty();
        }
        Storage storage = storage(session);
        Location folder = folder(storage, namespace);
        return onFile("find", folder, () -> storage.fileSystem().directoryExists(folder))
                .filter(exists -> exists)
                .map(_ -> Map.of(SeracCatalog.LOCATION, folder.toString()));
    }

    @Override
    public void createNamespace(ConnectorSession session, String namespace, Map<String, String> properties)
    {
        Storage storage = storage(session);
        Location folder = folder(storage, namespace);
        if (!Locations.same(properties.getOrDefault(SeracCatalog.LOCATION, folder.toString()), folder.toString())) {
            throw new TrinoException(StandardErrorCode.INVALID_SCHEMA_PROPERTY, "In a Hadoop catalog a schema's name decides its location, which must be " + folder);
        }
        onFile("create", folder, () -> {
            storage.fileSystem().createDirectory(folder);
            if (!storage.isLocal()) {
                storage.fileSystem().newOutputFile(folder.appendPath(NAMESPACE_MARKER)).createOrOverwrite(new byte[0]);
            }
            return folder;
        });
    }

    @Override
    public void dropNamespace(ConnectorSession session, String namespace)
    {
        Storage storage = storage(session);
        Location folder = folder(storage, namespace);
        onFile("delete", folder, () -> {
            FileIterator files = storage.fileSystem().listFiles(folder);
            while (files.hasNext()) {
                Location file = files.next().location();
                if (!file.fileName().equals(NAMESPACE_MARKER)) {
                    throw new TrinoException(StandardErrorCode.SCHEMA_NOT_EMPTY, "Cannot drop schema %s: its folder is not empty. Dropped tables leave their data files, such as %s".formatted(namespace, file));
                }
            }
            storage.fileSystem().deleteDirectory(folder);
            return folder;
        });
    }

    @Override
    public List<String> list(ConnectorSession session, String namespace, ObjectKind kind)
    {
        return tables(session, namespace, kind, _ -> true);
    }

    @Override
    public List<String> spellings(ConnectorSession session, ObjectName name, ObjectKind kind)
    {
        return tables(session, name.namespace(), kind, ObjectName.spellingOf(name.name()));
    }

    @Override
    public void drop(ConnectorSession session, ObjectName name, ObjectKind kind)
    {
        open(storage(session), name).drop();
    }

    @Override
    public void rename(ConnectorSession session, ObjectName name, ObjectName newName, ObjectKind kind)
    {
        throw new UnsupportedOperationException(NAME_IS_FOLDER);
    }

    @Override
    public boolean canHold(ObjectName name, ObjectKind kind)
    {
        return kind == ObjectKind.TABLE && isFolderName(name.namespace()) && isFolderName(name.name());
    }

    @Override
    public TableEntry table(ConnectorSession session, ObjectName name)
    {
        return open(storage(session), name);
    }

    @Override
    public void registerTable(ConnectorSession session, ObjectName name, TableMetadata metadata)
    {
        throw new UnsupportedOperationException(NAME_IS_FOLDER + "; a table copied into the warehouse is found without registering");
    }

    @Override
    public void unregisterTable(ConnectorSession session, ObjectName name)
    {
        throw new UnsupportedOperationException(NAME_IS_FOLDER + "; move the folder out of the warehouse instead");
    }

    @Override
    public Optional<ViewMetadata> loadView(ConnectorSession session, ObjectName name)
    {
        return Optional.empty();
    }

    @Override
    public void createView(ConnectorSession session, ObjectName name, ViewDefinition definition)
    {
        throw noViews();
    }

    @Override
    public void commitView(ConnectorSession session, ObjectName name, ViewMetadata base, ViewMetadata updated)
    {
        throw noViews();
    }

    private List<String> tables(ConnectorSession session, String namespace, ObjectKind kind, Predicate<String> filter)
    {
        if (kind == ObjectKind.VIEW) {
            return List.of();
        }
        Storage storage = storage(session);
        return subfolders(storage, folder(storage, namespace)).stream()
                .filter(filter)
                .filter(name -> open(storage, new ObjectName(namespace, name)).exists())
                .toList();
    }

    private HadoopTable open(Storage storage, ObjectName name)
    {
        AtomicFiles files = storage.isLocal() ? disk.orElseThrow() : new AtomicFiles.OnObjectStore(storage.fileSystem());
        return new HadoopTable(storage, files, cache, folder(storage, name.namespace()).appendPath(checkFolderName(name.name())));
    }

    private Storage storage(ConnectorSession session)
    {
        return storages.create(session, warehouse);
    }

    private Location folder(Storage storage, String namespace)
    {
        return storage.resolve(Locations.child(warehouse, checkFolderName(namespace)));
    }

    private static List<String> subfolders(Storage storage, Location parent)
    {
        return onFile("list (see iceberg.hadoop-catalog.warehouse)", parent, () -> storage.fileSystem().listDirectories(parent)).stream()
                .map(folder -> Locations.fileName(Locations.canonical(folder.toString())))
                .filter(HadoopBackend::isFolderName)
                .toList();
    }

    private static boolean isFolderName(String name)
    {
        return !name.isEmpty() && !name.startsWith(".") && CharMatcher.anyOf("/\0").matchesNoneOf(name) && name.getBytes(UTF_8).length <= 255;
    }

    private static String checkFolderName(String name)
    {
        if (!isFolderName(name)) {
            throw new TrinoException(NOT_SUPPORTED, "In a Hadoop catalog a name is a folder, so it cannot start with a dot, hold a slash or exceed 255 bytes: " + name);
        }
        return name;
    }

    private static UnsupportedOperationException noViews()
    {
        return new UnsupportedOperationException("a Hadoop catalog does not support views");
    }
}
