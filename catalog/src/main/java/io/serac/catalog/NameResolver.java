package io.serac.catalog;

import io.serac.catalog.backend.Directory;
import io.serac.catalog.backend.ObjectKind;
import io.serac.catalog.backend.ObjectName;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaNotFoundException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import io.trino.spi.connector.ViewNotFoundException;

import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;

/// Finds what a name that Trino has lower-cased stands for. An exact match wins over other spellings.
final class NameResolver
{
    private final Directory directory;

    NameResolver(Directory directory)
    {
        this.directory = directory;
    }

    Optional<String> findNamespace(ConnectorSession session, String schema)
    {
        if (directory.namespaceProperties(session, schema).isPresent()) {
            return Optional.of(schema);
        }
        if (!directory.hasMixedCaseNames()) {
            return Optional.empty();
        }
        return choose("Schema", schema, directory.listNamespaces(session).stream().filter(ObjectName.spellingOf(schema)).toList());
    }

    String namespace(ConnectorSession session, String schema)
    {
        return findNamespace(session, schema).orElseThrow(() -> new SchemaNotFoundException(schema));
    }

    Optional<ObjectName> find(ConnectorSession session, SchemaTableName name, ObjectKind kind)
    {
        return findNamespace(session, name.getSchemaName()).flatMap(namespace -> {
            List<String> spellings = directory.spellings(session, new ObjectName(namespace, name.getTableName()), kind);
            return choose("In schema %s, name".formatted(namespace), name.getTableName(), spellings).map(spelling -> new ObjectName(namespace, spelling));
        });
    }

    ObjectName existing(ConnectorSession session, SchemaTableName name, ObjectKind kind)
    {
        return find(session, name, kind).orElseThrow(() -> kind == ObjectKind.TABLE ? new TableNotFoundException(name) : new ViewNotFoundException(name));
    }

    /// Tries the name as it is first, which nearly always saves the listings.
    <T> Optional<T> load(ConnectorSession session, SchemaTableName name, ObjectKind kind, Function<ObjectName, Optional<T>> loader)
    {
        ObjectName given = ObjectName.of(name);
        if (!directory.canHold(given, kind)) {
            return Optional.empty();
        }
        Optional<T> exact = loader.apply(given);
        return exact.isPresent() || !directory.hasMixedCaseNames() ? exact : find(session, name, kind).flatMap(loader);
    }

    /// A name for something new, which no table or view has in any spelling.
    ObjectName unused(ConnectorSession session, SchemaTableName name)
    {
        ObjectName wanted = new ObjectName(namespace(session, name.getSchemaName()), name.getTableName());
        for (ObjectKind kind : ObjectKind.values()) {
            if (!directory.spellings(session, wanted, kind).isEmpty()) {
                throw kind.alreadyExists(name);
            }
        }
        return wanted;
    }

    private static Optional<String> choose(String what, String name, List<String> spellings)
    {
        if (spellings.contains(name)) {
            return Optional.of(name);
        }
        if (spellings.size() > 1) {
            throw new TrinoException(StandardErrorCode.AMBIGUOUS_NAME, "%s %s is ambiguous: the catalog has %s, which differ only in case".formatted(what, name, new TreeSet<>(spellings)));
        }
        return spellings.stream().findFirst();
    }
}
