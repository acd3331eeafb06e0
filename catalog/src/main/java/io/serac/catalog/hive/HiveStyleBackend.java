package io.serac.catalog.hive;

import com.google.inject.Inject;
import io.serac.catalog.HiveTable;
import io.serac.catalog.StorageFactory;
import io.serac.catalog.ViewDefinition;
import io.serac.catalog.ViewTranslator;
import io.serac.catalog.backend.DefaultLocations;
import io.serac.catalog.backend.MetadataCache;
import io.serac.catalog.backend.MetastoreBackend;
import io.serac.catalog.backend.ObjectKind;
import io.serac.catalog.backend.ObjectName;
import io.serac.catalog.backend.TableEntry;
import io.trino.spi.connector.ConnectorSession;
import org.apache.iceberg.view.ViewMetadata;

import java.util.Optional;

/// Keeps views in the metastore itself, where the bundled connector looks for them, and can migrate Hive tables.
public final class HiveStyleBackend
        extends MetastoreBackend
{
    private final HiveStyleMetastore metastore;
    private final ViewTranslator views;

    @Inject
    public HiveStyleBackend(HiveStyleMetastore metastore, ViewTranslator views, StorageFactory storages, MetadataCache cache, DefaultLocations defaultLocations)
    {
        super(metastore, storages, cache, defaultLocations);
        this.metastore = metastore;
        this.views = views;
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
        return metastore.find(session, name, ObjectKind.VIEW).map(entry -> views.toIceberg(entry.view()).toMetadata(""));
    }

    @Override
    public void createView(ConnectorSession session, ObjectName name, ViewDefinition definition)
    {
        put(session, name, definition.toMetadata(definition.location().orElse("")), false);
    }

    @Override
    public void commitView(ConnectorSession session, ObjectName name, ViewMetadata base, ViewMetadata updated)
    {
        put(session, name, updated, true);
    }

    private void put(ConnectorSession session, ObjectName name, ViewMetadata view, boolean replace)
    {
        if (!view.location().isEmpty()) {
            throw new UnsupportedOperationException("this type of catalog keeps views in the metastore, so they have no location");
        }
        metastore.putView(session, name, HiveEntry.ofView(views.toTrino(name.toTrino(), view), session.getUser()), replace);
    }
}
