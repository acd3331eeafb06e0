package io.serac.catalog.hive;

import com.google.inject.Inject;
import io.serac.catalog.HiveTable;
import io.serac.catalog.Locations;
import io.serac.catalog.Materialization;
import io.serac.catalog.StorageFactory;
import io.serac.catalog.TableDefinition;
import io.serac.catalog.TableStorage;
import io.serac.catalog.ViewDefinition;
import io.serac.catalog.ViewTranslator;
import io.serac.catalog.backend.DefaultLocations;
import io.serac.catalog.backend.MetadataCache;
import io.serac.catalog.backend.MetadataFileName;
import io.serac.catalog.backend.MetastoreBackend;
import io.serac.catalog.backend.ObjectKind;
import io.serac.catalog.backend.ObjectName;
import io.serac.catalog.backend.StoredMetadata;
import io.serac.catalog.backend.TableEntry;
import io.trino.spi.connector.ConnectorSession;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.view.ViewMetadata;

import java.util.Optional;
import java.util.UUID;

/// Keeps views in the metastore itself, where the bundled connector looks for them, and can migrate Hive tables.
public final class HiveStyleBackend
        extends MetastoreBackend
{
    private final HiveStyleMetastore metastore;
    private final ViewTranslator views;
    private final StorageFactory storages;

    @Inject
    public HiveStyleBackend(HiveStyleMetastore metastore, ViewTranslator views, StorageFactory storages, MetadataCache cache, DefaultLocations defaultLocations)
    {
        super(metastore, storages, cache, defaultLocations);
        this.metastore = metastore;
        this.views = views;
        this.storages = storages;
    }

    @Override
    public Optional<HiveTable> loadHiveTable(ConnectorSession session, ObjectName name)
    {
        return metastore.find(session, name, ObjectKind.TABLE).filter(entry -> !entry.is(ObjectKind.TABLE)).map(_ -> metastore.hiveTable(session, name));
    }

    @Override
    public TableEntry migratedTable(ConnectorSession session, ObjectName name)
    {
        return table(session, name, Optional.of(HiveEntry.NO_METADATA));
    }

    @Override
    public Optional<ViewMetadata> loadView(ConnectorSession session, ObjectName name)
    {
        return metastore.find(session, name, ObjectKind.VIEW).map(entry -> entry.view(name, views).toMetadata(""));
    }

    @Override
    public void createView(ConnectorSession session, ObjectName name, ViewDefinition definition)
    {
        metastore.putView(session, name, entry(session, name, definition), false);
    }

    @Override
    public boolean placesStorageFreely()
    {
        return true;
    }

    @Override
    public void createViewHiding(ConnectorSession session, ObjectName name, ViewDefinition definition, TableDefinition storage)
    {
        TableMetadata metadata = table(session, name).stage(storage).metadata();
        String folder = TableStorage.metadataFolder(metadata.location(), metadata.properties());
        String file = Locations.child(folder, "00000-" + UUID.randomUUID() + MetadataFileName.extension(metadata));
        TableMetadataParser.overwrite(metadata, storages.create(session, file).fileIo().newOutputFile(file));
        metastore.putView(session, name, entry(session, name, definition).hiding(new StoredMetadata.OfTable(file, metadata)), false);
    }

    @Override
    public void commitView(ConnectorSession session, ObjectName name, ViewMetadata base, ViewMetadata updated)
    {
        HiveEntry view = entry(session, name, updated);
        if (!view.hidesStorage()) {
            metastore.putView(session, name, view, true);
            return;
        }
        // The entry also points at the rows, and must not go back to those from before a refresh
        String expected = metastore.entry(session, name).filter(HiveEntry::hidesStorage).orElseThrow(() -> HiveStyleMetastore.missing(name)).metadataLocation();
        if (!metastore.swapView(session, name, expected, current -> new HiveEntry(current.parameters(), view.owner(), view.viewText()))) {
            throw new CommitFailedException("another statement changed the view; retry");
        }
    }

    private HiveEntry entry(ConnectorSession session, ObjectName name, ViewDefinition definition)
    {
        return entry(session, name, definition.toMetadata(definition.location().orElse("")));
    }

    private HiveEntry entry(ConnectorSession session, ObjectName name, ViewMetadata view)
    {
        if (!view.location().isEmpty()) {
            throw new UnsupportedOperationException("this type of catalog keeps views in the metastore, so they have no location");
        }
        return HiveEntry.ofView(views.toTrino(name.toTrino(), view), Materialization.of(view), session.getUser());
    }
}
