package io.serac.catalog.hive;

import com.google.common.collect.Maps;
import io.serac.catalog.HiveTable;
import io.serac.catalog.backend.Metastore;
import io.serac.catalog.backend.ObjectKind;
import io.serac.catalog.backend.ObjectName;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static io.serac.common.SeracErrorCode.ICEBERG_INVALID_METADATA;

/// A metastore with lower-case names, in which Iceberg tables live beside other kinds. Those are never listed, dropped or renamed.
public abstract class HiveStyleMetastore
        implements Metastore
{
    protected abstract Optional<HiveEntry> entry(ObjectName name);

    protected abstract Map<String, HiveEntry> entries(String namespace);

    protected abstract void putView(ObjectName name, HiveEntry view, boolean replace);

    protected abstract void removeNamespace(String namespace);

    protected abstract void remove(ObjectName name);

    protected abstract void move(ConnectorSession session, ObjectName name, ObjectName newName);

    protected abstract HiveTable hiveTable(ObjectName name);

    @Override
    public final boolean hasMixedCaseNames()
    {
        return false;
    }

    @Override
    public final List<String> list(ConnectorSession session, String namespace, ObjectKind kind)
    {
        return List.copyOf(Maps.filterValues(entries(namespace), entry -> entry.is(kind)).keySet());
    }

    /// Glue would drop the foreign tables with it.
    @Override
    public final void dropNamespace(ConnectorSession session, String namespace)
    {
        Set<String> others = entries(namespace).keySet();
        if (!others.isEmpty()) {
            throw new TrinoException(StandardErrorCode.SCHEMA_NOT_EMPTY, "Cannot drop non-empty schema '%s': it holds %s, which is not an Iceberg table".formatted(namespace, others.iterator().next()));
        }
        removeNamespace(namespace);
    }

    /// Whatever is not a view counts as a table, since its name is taken.
    @Override
    public final List<String> spellings(ConnectorSession session, ObjectName name, ObjectKind kind)
    {
        return find(name, kind).map(_ -> name.name()).stream().toList();
    }

    @Override
    public final void drop(ConnectorSession session, ObjectName name, ObjectKind kind)
    {
        checkOwn(name, kind);
        remove(name);
    }

    @Override
    public final void rename(ConnectorSession session, ObjectName name, ObjectName newName, ObjectKind kind)
    {
        checkOwn(name, kind);
        move(session, name, newName);
    }

    @Override
    public final Optional<String> metadataLocation(ConnectorSession session, ObjectName name, ObjectKind kind)
    {
        Optional<String> location = own(name, kind).map(HiveEntry::metadataLocation);
        if (location.equals(Optional.of(HiveEntry.NO_METADATA))) {
            throw new TrinoException(ICEBERG_INVALID_METADATA, "Table %s has no %s parameter".formatted(name, HiveEntry.METADATA_LOCATION));
        }
        return location;
    }

    protected static TrinoException missing(ObjectName name)
    {
        return new TableNotFoundException(new SchemaTableName(name.namespace(), name.name()));
    }

    final Optional<HiveEntry> find(ObjectName name, ObjectKind kind)
    {
        return entry(name).filter(entry -> entry.is(ObjectKind.VIEW) == (kind == ObjectKind.VIEW));
    }

    private void checkOwn(ObjectName name, ObjectKind kind)
    {
        if (own(name, kind).isEmpty()) {
            throw missing(name);
        }
    }

    private Optional<HiveEntry> own(ObjectName name, ObjectKind kind)
    {
        Optional<HiveEntry> entry = find(name, kind);
        if (entry.isPresent() && !entry.orElseThrow().is(kind)) {
            throw new TrinoException(StandardErrorCode.UNSUPPORTED_TABLE_TYPE, "Not an Iceberg table: " + name);
        }
        return entry;
    }
}
