package io.serac.catalog.hive;

import com.google.common.collect.Maps;
import io.serac.catalog.HiveTable;
import io.serac.catalog.Materialization;
import io.serac.catalog.backend.CommitRejectedException;
import io.serac.catalog.backend.Listed;
import io.serac.catalog.backend.Metastore;
import io.serac.catalog.backend.ObjectKind;
import io.serac.catalog.backend.ObjectName;
import io.serac.catalog.backend.StoredMetadata;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.TableNotFoundException;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

import static io.serac.common.SeracErrorCode.ICEBERG_INVALID_METADATA;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/// A metastore with lower-case names, in which Iceberg tables live beside other kinds. Those are never dropped or renamed.
public abstract class HiveStyleMetastore
        implements Metastore
{
    protected abstract Optional<HiveEntry> entry(ConnectorSession session, ObjectName name);

    protected abstract Map<String, HiveEntry> entries(ConnectorSession session, String namespace);

    protected abstract void putView(ConnectorSession session, ObjectName name, HiveEntry view, boolean replace);

    /// As [#swap], for a table with an entry of its own.
    protected abstract boolean swapTable(ConnectorSession session, ObjectName name, Optional<String> expected, StoredMetadata.OfTable version);

    /// As [#swap], for a view that hides a table: changes its entry if that points at `expected`.
    protected abstract boolean swapView(ConnectorSession session, ObjectName name, String expected, UnaryOperator<HiveEntry> change);

    protected abstract void removeNamespace(ConnectorSession session, String namespace);

    protected abstract void remove(ConnectorSession session, ObjectName name);

    protected abstract void move(ConnectorSession session, ObjectName name, ObjectName newName);

    protected abstract HiveTable hiveTable(ConnectorSession session, ObjectName name);

    @Override
    public final boolean hasMixedCaseNames()
    {
        return false;
    }

    @Override
    public final List<String> list(ConnectorSession session, String namespace, ObjectKind kind)
    {
        return List.copyOf(Maps.filterValues(entries(session, namespace), entry -> entry.is(kind)).keySet());
    }

    @Override
    public final List<Listed> listAll(ConnectorSession session, String namespace)
    {
        List<Listed> listed = new ArrayList<>();
        entries(session, namespace).forEach((name, entry) -> entry.kind().ifPresent(kind ->
                listed.add(new Listed(new ObjectName(namespace, name), kind, Optional.of(entry.metadataLocation()).filter(file -> !file.equals(HiveEntry.NO_METADATA))))));
        return listed;
    }

    /// Glue would drop the foreign tables with it.
    @Override
    public final void dropNamespace(ConnectorSession session, String namespace)
    {
        Set<String> others = entries(session, namespace).keySet();
        if (!others.isEmpty()) {
            throw new TrinoException(StandardErrorCode.SCHEMA_NOT_EMPTY, "Cannot drop non-empty schema '%s': it holds %s, which is not an Iceberg table".formatted(namespace, others.iterator().next()));
        }
        removeNamespace(session, namespace);
    }

    /// Whatever is not a view counts as a table, since its name is taken.
    @Override
    public final List<String> spellings(ConnectorSession session, ObjectName name, ObjectKind kind)
    {
        return find(session, name, kind).map(_ -> name.name()).stream().toList();
    }

    @Override
    public final void drop(ConnectorSession session, ObjectName name, ObjectKind kind)
    {
        checkOwn(session, name, kind);
        remove(session, name);
    }

    @Override
    public final void rename(ConnectorSession session, ObjectName name, ObjectName newName, ObjectKind kind)
    {
        checkOwn(session, name, kind);
        move(session, name, newName);
    }

    @Override
    public final Optional<String> metadataLocation(ConnectorSession session, ObjectName name, ObjectKind kind)
    {
        Optional<String> location = Materialization.viewHiding(name)
                .map(view -> entry(session, view).filter(HiveEntry::hidesStorage))
                .orElseGet(() -> own(session, name, kind))
                .map(HiveEntry::metadataLocation);
        if (location.equals(Optional.of(HiveEntry.NO_METADATA))) {
            throw new TrinoException(ICEBERG_INVALID_METADATA, "Table %s has no %s parameter".formatted(name, HiveEntry.METADATA_LOCATION));
        }
        return location;
    }

    @Override
    public final boolean swap(ConnectorSession session, ObjectName name, Optional<String> expected, StoredMetadata next)
    {
        StoredMetadata.OfTable version = (StoredMetadata.OfTable) next;
        Optional<ObjectName> view = Materialization.viewHiding(name);
        if (view.isEmpty()) {
            return swapTable(session, name, expected, version);
        }
        String base = expected.orElseThrow(() -> new CommitRejectedException(NOT_SUPPORTED, "The name %s is reserved for the rows of a materialized view".formatted(name)));
        return swapView(session, view.orElseThrow(), base, entry -> entry.hiding(version));
    }

    protected static TrinoException missing(ObjectName name)
    {
        return new TableNotFoundException(name.toTrino());
    }

    final Optional<HiveEntry> find(ConnectorSession session, ObjectName name, ObjectKind kind)
    {
        return entry(session, name).filter(entry -> entry.is(ObjectKind.VIEW) == (kind == ObjectKind.VIEW));
    }

    private void checkOwn(ConnectorSession session, ObjectName name, ObjectKind kind)
    {
        if (own(session, name, kind).isEmpty()) {
            throw missing(name);
        }
    }

    private Optional<HiveEntry> own(ConnectorSession session, ObjectName name, ObjectKind kind)
    {
        Optional<HiveEntry> entry = find(session, name, kind);
        if (entry.isPresent() && !entry.orElseThrow().is(kind)) {
            throw new TrinoException(StandardErrorCode.UNSUPPORTED_TABLE_TYPE, "Not an Iceberg table: " + name);
        }
        return entry;
    }
}
