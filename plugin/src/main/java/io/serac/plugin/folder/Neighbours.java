package io.serac.plugin.folder;

import com.google.inject.Inject;
import io.airlift.concurrent.BoundedExecutor;
import io.airlift.log.Logger;
import io.serac.catalog.CatalogErrors;
import io.serac.catalog.CatalogTable;
import io.serac.catalog.Locations;
import io.serac.catalog.SeracCatalog;
import io.serac.common.BoundedCache;
import io.serac.plugin.connector.TableAccess;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;

import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.serac.common.SeracErrorCode.ICEBERG_CATALOG_ERROR;
import static io.trino.plugin.base.util.ExecutorUtil.processWithAdditionalThreads;
import static java.util.Objects.requireNonNull;

/// Finds the tables that a table shares its folders with.
///
/// @param knownFolders by metadata file, so that a table elsewhere is not loaded again until it has changed
public record Neighbours(SeracCatalog catalog, FolderConfig config, ExecutorService executor, BoundedCache<String, Folders> knownFolders)
{
    private static final Logger log = Logger.get(Neighbours.class);
    private static final int LOAD_THREADS = 8;
    private static final long KNOWN_FOLDERS_BYTES = 32 << 20;

    @Inject
    public Neighbours(SeracCatalog catalog, FolderConfig config, ExecutorService executor)
    {
        this(catalog, config, executor, new BoundedCache<>(KNOWN_FOLDERS_BYTES, (file, folders) -> estimatedSizeOf(file) + folders.retainedBytes()));
    }

    public List<CatalogTable> of(ConnectorSession session, CatalogTable table)
    {
        return near(session, table.name(), Folders.of(table));
    }

    /// Files that are made part of a table can be read through it, so whoever does that must be allowed to read the tables whose folders they are in.
    ///
    /// @param receiver the table that gets the files
    /// @param location a file or a folder
    public void checkCanTakeFiles(ConnectorSession session, ConnectorAccessControl accessControl, SchemaTableName receiver, String location)
    {
        String place = Locations.canonical(location);
        near(session, receiver, new Folders(place, place, place)).forEach(owner -> TableAccess.checkCanReadAll(accessControl, owner.name(), owner.metadata().schema()));
    }

    private List<CatalogTable> near(ConnectorSession session, SchemaTableName table, Folders folders)
    {
        if (!config.isCheckOtherTables()) {
            return List.of();
        }
        List<Callable<Optional<CatalogTable>>> loads = catalog.listTablesWithHidden(session).stream()
                .filter(listed -> listed.metadataFile().map(knownFolders::getIfPresent).map(folders::overlap).orElse(true))
                .map(listed -> listed.name().toTrino())
                .distinct()
                .filter(name -> !name.equals(table))
                .<Callable<Optional<CatalogTable>>>map(name -> () -> loadIfNear(session, name, folders))
                .toList();
        try {
            return processWithAdditionalThreads(loads, new BoundedExecutor(executor, LOAD_THREADS)).stream().flatMap(Optional::stream).toList();
        }
        catch (ExecutionException e) {
            throw CatalogErrors.translate("find the tables that share a folder with", table, requireNonNull(e.getCause()));
        }
    }

    private Optional<CatalogTable> loadIfNear(ConnectorSession session, SchemaTableName name, Folders folders)
    {
        try {
            return catalog.loadTable(session, name).filter(other -> {
                Folders theirs = Folders.of(other);
                Optional.ofNullable(other.metadata().metadataFileLocation()).filter(Locations::hasUniqueName).ifPresent(file -> knownFolders.put(file, theirs));
                return theirs.overlap(folders);
            });
        }
        catch (TrinoException e) {
            if (e.getErrorCode().equals(ICEBERG_CATALOG_ERROR.toErrorCode())) {
                throw e;
            }
            // One damaged or forbidden table must not stop the clean-up of all others. Its metadata files still mark its folder
            log.debug(e, "Cannot tell where table %s is", name);
            return Optional.empty();
        }
    }
}
