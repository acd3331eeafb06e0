package io.serac.catalog.backend;

import com.google.inject.Inject;
import io.airlift.log.Logger;
import io.serac.catalog.Locations;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.Storage;
import io.serac.catalog.StorageFactory;
import io.serac.catalog.TableDefinition;
import io.serac.catalog.TableStorage;
import io.serac.catalog.ViewDefinition;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;
import org.apache.iceberg.view.ViewProperties;
import org.jspecify.annotations.Nullable;

import java.util.Optional;
import java.util.function.BooleanSupplier;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/// Commits by writing a metadata file under a unique name and then swapping a [Metastore]'s pointer to it.
public class MetastoreBackend
        implements CatalogBackend
{
    private static final Logger log = Logger.get(MetastoreBackend.class);

    private final Metastore metastore;
    private final StorageFactory storages;
    private final MetadataCache cache;
    private final DefaultLocations defaultLocations;

    @Inject
    public MetastoreBackend(Metastore metastore, StorageFactory storages, MetadataCache cache, DefaultLocations defaultLocations)
    {
        this.metastore = metastore;
        this.storages = storages;
        this.cache = cache;
        this.defaultLocations = defaultLocations;
    }

    @Override
    public Directory directory()
    {
        return metastore;
    }

    @Override
    public TableEntry table(ConnectorSession session, ObjectName name)
    {
        return table(session, name, Optional.empty());
    }

    /// @param beforeCreation what the name must point at for the table's first commit to succeed
    protected final TableEntry table(ConnectorSession session, ObjectName name, Optional<String> beforeCreation)
    {
        return new TableEntry()
        {
            @Override
            public Optional<TableState> load()
            {
                return loadTable(session, name).map(TableState::of);
            }

            @Override
            public TableState stage(TableDefinition definition)
            {
                return TableState.of(definition.withDefaults(metastore.tableDefaults()).toMetadata(definition.location().orElseGet(() -> defaultLocation(session, name))));
            }

            @Override
            public TableState commit(@Nullable TableMetadata base, TableMetadata updated)
            {
                return TableState.of(commitTable(session, name, base == null ? beforeCreation : Optional.of(base.metadataFileLocation()), base, updated));
            }
        };
    }

    @Override
    public void registerTable(ConnectorSession session, ObjectName name, TableMetadata metadata)
    {
        if (!metastore.swap(session, name, Optional.empty(), new StoredMetadata.OfTable(metadata.metadataFileLocation(), metadata))) {
            throw ObjectKind.TABLE.alreadyExists(name);
        }
    }

    @Override
    public Optional<ViewMetadata> loadView(ConnectorSession session, ObjectName name)
    {
        return metastore.metadataLocation(session, name, ObjectKind.VIEW)
                .map(file -> MetadataFiles.parse(file, MetadataFiles.read(storages.create(session, file), file), ViewMetadataParser::fromJson));
    }

    @Override
    public void createView(ConnectorSession session, ObjectName name, ViewDefinition definition)
    {
        ViewMetadata view = definition.toMetadata(definition.location().orElseGet(() -> defaultLocation(session, name)));
        if (!publishView(session, name, Optional.empty(), view)) {
            throw ObjectKind.VIEW.alreadyExists(name);
        }
    }

    @Override
    public void commitView(ConnectorSession session, ObjectName name, ViewMetadata base, ViewMetadata updated)
    {
        if (!publishView(session, name, Optional.ofNullable(base.metadataFileLocation()), updated)) {
            throw new CommitFailedException("another statement changed the view; retry");
        }
    }

    private String defaultLocation(ConnectorSession session, ObjectName name)
    {
        return metastore.namespaceProperties(session, name.namespace())
                .map(properties -> properties.get(SeracCatalog.LOCATION))
                .or(() -> metastore.defaultNamespaceLocation(name.namespace()))
                .map(folder -> defaultLocations.within(folder, name.name()))
                .orElseThrow(() -> new TrinoException(NOT_SUPPORTED, "Schema %s has no location, so %s needs a location of its own".formatted(name.namespace(), name)));
    }

    private Optional<TableMetadata> loadTable(ConnectorSession session, ObjectName name)
    {
        return metastore.metadataLocation(session, name, ObjectKind.TABLE).map(file -> cache.get(storages.create(session, file), file));
    }

    private TableMetadata commitTable(ConnectorSession session, ObjectName name, Optional<String> expected, @Nullable TableMetadata base, TableMetadata updated)
    {
        String folder = TableStorage.metadataFolder(updated.location(), updated.properties());
        String file = Locations.child(folder, MetadataFileName.uniqueAfter(expected, MetadataFileName.extension(updated)));
        NewVersion next = NewVersion.of(file, base, updated);
        BooleanSupplier inHistory = () -> loadTable(session, name)
                .filter(current -> file.equals(current.metadataFileLocation()) || current.previousFiles().stream().anyMatch(entry -> entry.file().equals(file)))
                .isPresent();
        if (!publish(session, name, expected, new StoredMetadata.OfTable(file, next.metadata()), next.json(), inHistory)) {
            throw new CommitFailedException("Another commit to %s came first", name);
        }
        cache.committed(storages.create(session, file), expected, next);
        return next.metadata();
    }

    private boolean publishView(ConnectorSession session, ObjectName name, Optional<String> base, ViewMetadata view)
    {
        String codec = view.properties().getOrDefault(ViewProperties.METADATA_COMPRESSION, ViewProperties.METADATA_COMPRESSION_DEFAULT);
        String file = Locations.child(TableStorage.metadataFolder(view.location(), view.properties()), MetadataFileName.uniqueAfter(base, TableMetadataParser.getFileExtension(codec)));
        BooleanSupplier isCurrent = () -> metastore.metadataLocation(session, name, ObjectKind.VIEW).equals(Optional.of(file));
        return publish(session, name, base, new StoredMetadata.OfView(file, view), ViewMetadataParser.toJson(view), isCurrent);
    }

    /// A swap that seems to have failed may have succeeded: its answer was lost, or a client repeated it and
    /// collided with itself. So `landed` has the last word, and the file is deleted only after a certain failure.
    private boolean publish(ConnectorSession session, ObjectName name, Optional<String> base, StoredMetadata next, String json, BooleanSupplier landed)
    {
        Storage storage = storages.create(session, next.file());
        try {
            MetadataFiles.write(storage, next.file(), json);
        }
        catch (RuntimeException e) {
            // It may be there all the same, where register_table would take it for the newest version
            discard(storage, next.file());
            throw e;
        }
        try {
            if (metastore.swap(session, name, base, next)) {
                return true;
            }
        }
        catch (RuntimeException e) {
            if (e instanceof CleanableFailure) {
                discard(storage, next.file());
                throw e;
            }
            if (check(landed)) {
                return true;
            }
            // The request may still be on its way
            throw new CommitStateUnknownException(e);
        }
        if (check(landed)) {
            return true;
        }
        discard(storage, next.file());
        return false;
    }

    private static boolean check(BooleanSupplier landed)
    {
        try {
            return landed.getAsBoolean();
        }
        catch (RuntimeException e) {
            throw new CommitStateUnknownException(e);
        }
    }

    private static void discard(Storage storage, String file)
    {
        try {
            storage.fileIo().deleteFile(file);
        }
        catch (RuntimeException e) {
            log.warn(e, "Could not delete uncommitted metadata file %s", file);
        }
    }
}
