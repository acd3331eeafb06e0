package io.serac.catalog.rest;

import com.google.inject.Inject;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.VendedCredentials.Origin;
import io.serac.catalog.ViewDefinition;
import io.serac.catalog.backend.CatalogBackend;
import io.serac.catalog.backend.DefaultLocations;
import io.serac.catalog.backend.Directory;
import io.serac.catalog.backend.ObjectName;
import io.serac.catalog.backend.TableEntry;
import io.trino.spi.connector.ConnectorSession;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.view.BaseView;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewOperations;

import java.util.Optional;
import java.util.function.Function;

final class RestBackend
        implements CatalogBackend
{
    private final RestConnection rest;
    private final RestDirectory directory;
    private final DefaultLocations defaultLocations;

    @Inject
    RestBackend(RestConnection rest, RestCatalogConfig config, DefaultLocations defaultLocations)
    {
        this.rest = rest;
        this.directory = new RestDirectory(rest, config);
        this.defaultLocations = defaultLocations;
    }

    @Override
    public Directory directory()
    {
        return directory;
    }

    @Override
    public TableEntry table(ConnectorSession session, ObjectName name)
    {
        Function<String, Origin> origin = location -> new Origin(session.getQueryId(), session.getSource().orElse(""), name.namespace(), name.name(), location);
        Optional<Function<String, Origin>> vending = directory.config().isVendedCredentialsEnabled() ? Optional.of(origin) : Optional.empty();
        return new RestTable(rest.client(), rest.context(session), rest.identifier(name), vending, () -> defaultLocation(session, name));
    }

    @Override
    public void registerTable(ConnectorSession session, ObjectName name, TableMetadata metadata)
    {
        rest.client().registerTable(rest.context(session), rest.identifier(name), metadata.metadataFileLocation());
    }

    @Override
    public Optional<ViewMetadata> loadView(ConnectorSession session, ObjectName name)
    {
        try {
            return Optional.of(view(session, name).current());
        }
        catch (NoSuchViewException | NoSuchNamespaceException _) {
            return Optional.empty();
        }
    }

    @Override
    public void createView(ConnectorSession session, ObjectName name, ViewDefinition definition)
    {
        rest.client().buildView(rest.context(session), rest.identifier(name))
                .withSchema(definition.schema())
                .withQuery(ViewDefinition.DIALECT, definition.sql())
                .withDefaultCatalog(definition.defaultCatalog().orElse(null))
                .withDefaultNamespace(definition.defaultNamespace())
                .withLocation(definition.location().or(() -> defaultLocation(session, name)).orElse(null))
                .withProperties(definition.properties())
                .create();
    }

    @Override
    public void commitView(ConnectorSession session, ObjectName name, ViewMetadata base, ViewMetadata updated)
    {
        view(session, name).commit(base, updated);
    }

    private ViewOperations view(ConnectorSession session, ObjectName name)
    {
        return ((BaseView) rest.client().loadView(rest.context(session), rest.identifier(name))).operations();
    }

    /// Empty leaves the choice to the server.
    private Optional<String> defaultLocation(ConnectorSession session, ObjectName name)
    {
        return directory.namespaceProperties(session, name.namespace())
                .map(properties -> properties.get(SeracCatalog.LOCATION))
                .map(folder -> defaultLocations.within(folder, name.name()));
    }
}
