package io.serac.catalog.rest;

import io.serac.catalog.backend.Directory;
import io.serac.catalog.backend.ObjectKind;
import io.serac.catalog.backend.ObjectName;
import io.trino.spi.connector.ConnectorSession;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SessionCatalog.SessionContext;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

record RestDirectory(RestConnection rest, RestCatalogConfig config)
        implements Directory
{
    @Override
    public boolean hasMixedCaseNames()
    {
        return config.isCaseInsensitiveNameMatching();
    }

    @Override
    public List<String> listNamespaces(ConnectorSession session)
    {
        return descendants(rest.context(session), Namespace.empty()).map(Namespace::toString).toList();
    }

    private Stream<Namespace> descendants(SessionContext context, Namespace parent)
    {
        Stream<Namespace> children = rest.client().listNamespaces(context, parent).stream();
        if (!config.isNestedNamespaceEnabled()) {
            return children;
        }
        // A server without nesting may ignore the parent and answer with the top level again
        return children.filter(child -> child.length() > parent.length())
                .flatMap(child -> Stream.concat(Stream.of(child), descendants(context, child)));
    }

    @Override
    public Optional<Map<String, String>> namespaceProperties(ConnectorSession session, String namespace)
    {
        try {
            return Optional.of(rest.client().loadNamespaceMetadata(rest.context(session), rest.namespace(namespace)));
        }
        catch (NoSuchNamespaceException _) {
            return Optional.empty();
        }
    }

    @Override
    public void createNamespace(ConnectorSession session, String namespace, Map<String, String> properties)
    {
        rest.client().createNamespace(rest.context(session), rest.namespace(namespace), new HashMap<>(properties));
    }

    @Override
    public void dropNamespace(ConnectorSession session, String namespace)
    {
        rest.client().dropNamespace(rest.context(session), rest.namespace(namespace));
    }

    @Override
    public List<String> list(ConnectorSession session, String namespace, ObjectKind kind)
    {
        try {
            List<TableIdentifier> names = switch (kind) {
                case TABLE -> rest.client().listTables(rest.context(session), rest.namespace(namespace));
                case VIEW -> rest.client().listViews(rest.context(session), rest.namespace(namespace));
            };
            return names.stream().map(TableIdentifier::name).toList();
        }
        catch (NoSuchNamespaceException _) {
            return List.of();
        }
    }

    @Override
    public List<String> spellings(ConnectorSession session, ObjectName name, ObjectKind kind)
    {
        if (hasMixedCaseNames()) {
            try {
                return Directory.super.spellings(session, name, kind);
            }
            catch (ForbiddenException _) {
                // A user who may not list a namespace can still use exact names in it
            }
        }
        boolean exists = switch (kind) {
            case TABLE -> rest.client().tableExists(rest.context(session), rest.identifier(name));
            case VIEW -> rest.client().viewExists(rest.context(session), rest.identifier(name));
        };
        return exists ? List.of(name.name()) : List.of();
    }

    @Override
    public void drop(ConnectorSession session, ObjectName name, ObjectKind kind)
    {
        boolean dropped = switch (kind) {
            case TABLE -> rest.client().dropTable(rest.context(session), rest.identifier(name));
            case VIEW -> rest.client().dropView(rest.context(session), rest.identifier(name));
        };
        if (!dropped) {
            throw new NoSuchTableException("%s does not exist", name);
        }
    }

    @Override
    public void rename(ConnectorSession session, ObjectName name, ObjectName newName, ObjectKind kind)
    {
        switch (kind) {
            case TABLE -> rest.client().renameTable(rest.context(session), rest.identifier(name), rest.identifier(newName));
            case VIEW -> rest.client().renameView(rest.context(session), rest.identifier(name), rest.identifier(newName));
        }
    }
}
