package io.serac.catalog.backend;

import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.security.TrinoPrincipal;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// The names in a catalog, spelled exactly as it spells them. What a catalog type cannot do, it refuses
/// with an `UnsupportedOperationException` that gives the reason.
public interface Directory
{
    /// False spares the search for other spellings.
    default boolean hasMixedCaseNames()
    {
        return true;
    }

    /// False spares the lookup altogether.
    default boolean canHold(ObjectName name, ObjectKind kind)
    {
        return true;
    }

    List<String> listNamespaces(ConnectorSession session);

    /// Empty when there is no such namespace.
    Optional<Map<String, String>> namespaceProperties(ConnectorSession session, String namespace);

    void createNamespace(ConnectorSession session, String namespace, Map<String, String> properties);

    void dropNamespace(ConnectorSession session, String namespace);

    default Optional<TrinoPrincipal> namespaceOwner(ConnectorSession session, String namespace)
    {
        return Optional.empty();
    }

    default void setNamespaceOwner(ConnectorSession session, String namespace, TrinoPrincipal owner)
    {
        throw new UnsupportedOperationException("only a Hive metastore keeps the owners of schemas");
    }

    default void renameNamespace(ConnectorSession session, String namespace, String newName)
    {
        throw new UnsupportedOperationException("this type of catalog does not support renaming schemas");
    }

    List<String> list(ConnectorSession session, String namespace, ObjectKind kind);

    /// The names of every kind. A catalog that can, gives their metadata files in the same request.
    default List<Listed> listAll(ConnectorSession session, String namespace)
    {
        return Stream.of(ObjectKind.values())
                .flatMap(kind -> list(session, namespace, kind).stream().map(name -> new Listed(new ObjectName(namespace, name), kind, Optional.empty())))
                .toList();
    }

    /// The existing names that equal this one but for case.
    default List<String> spellings(ConnectorSession session, ObjectName name, ObjectKind kind)
    {
        return list(session, name.namespace(), kind).stream().filter(ObjectName.spellingOf(name.name())).toList();
    }

    void drop(ConnectorSession session, ObjectName name, ObjectKind kind);

    void rename(ConnectorSession session, ObjectName name, ObjectName newName, ObjectKind kind);
}
