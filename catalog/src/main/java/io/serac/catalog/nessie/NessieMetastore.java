package io.serac.catalog.nessie;

import com.google.inject.Inject;
import io.serac.catalog.CatalogErrors;
import io.serac.catalog.backend.CommitRejectedException;
import io.serac.catalog.backend.DefaultLocations;
import io.serac.catalog.backend.Listed;
import io.serac.catalog.backend.Metastore;
import io.serac.catalog.backend.ObjectKind;
import io.serac.catalog.backend.ObjectName;
import io.serac.catalog.backend.StoredMetadata;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import jakarta.annotation.PreDestroy;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.jspecify.annotations.Nullable;
import org.projectnessie.client.NessieClientBuilder;
import org.projectnessie.client.NessieConfigConstants;
import org.projectnessie.client.api.NessieApiV2;
import org.projectnessie.client.http.HttpClientException;
import org.projectnessie.client.rest.NessieServiceException;
import org.projectnessie.error.NessieBadRequestException;
import org.projectnessie.error.NessieConflictException;
import org.projectnessie.error.NessieForbiddenException;
import org.projectnessie.error.NessieNotFoundException;
import org.projectnessie.model.Branch;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.EntriesResponse;
import org.projectnessie.model.GetMultipleContentsResponse;
import org.projectnessie.model.IcebergContent;
import org.projectnessie.model.IcebergTable;
import org.projectnessie.model.IcebergView;
import org.projectnessie.model.Namespace;
import org.projectnessie.model.Operation;
import org.projectnessie.model.Reference;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

import static io.serac.common.SeracErrorCode.ICEBERG_CATALOG_ERROR;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Objects.requireNonNull;

/// Each change is a Nessie commit on top of the hash at which its key was read, and fails if the key has changed since.
public final class NessieMetastore
        implements Metastore
{
    private final NessieCatalogConfig config;
    private @Nullable NessieApiV2 client;

    private record Found(Reference at, Optional<Content> content) {}

    private interface Request<T>
    {
        T send(NessieApiV2 nessie)
                throws NessieNotFoundException;
    }

    @Inject
    public NessieMetastore(NessieCatalogConfig config)
    {
        this.config = config;
    }

    @PreDestroy
    public synchronized void close()
    {
        if (client != null) {
            client.close();
        }
    }

    @Override
    public Optional<String> defaultNamespaceLocation(String namespace)
    {
        return Optional.of(DefaultLocations.folder(config.getDefaultWarehouseDir(), namespace));
    }

    /// Other branches share a table's files, and only Nessie's own collector knows which are in use.
    @Override
    public Map<String, String> tableDefaults()
    {
        return Map.of(TableProperties.GC_ENABLED, "false");
    }

    @Override
    public List<String> listNamespaces(ConnectorSession session)
    {
        return names(Optional.empty(), Content.Type.NAMESPACE);
    }

    @Override
    public Optional<Map<String, String>> namespaceProperties(ConnectorSession session, String namespace)
    {
        return find(ContentKey.of(namespace), Content.Type.NAMESPACE).content().map(content -> ((Namespace) content).getProperties());
    }

    @Override
    public void createNamespace(ConnectorSession session, String namespace, Map<String, String> properties)
    {
        ContentKey key = ContentKey.of(namespace);
        change(session, find(key, Content.Type.NAMESPACE).at(), "Create namespace " + namespace, Operation.Put.of(key, Namespace.of(properties, namespace)));
    }

    @Override
    public void dropNamespace(ConnectorSession session, String namespace)
    {
        ContentKey key = ContentKey.of(namespace);
        change(session, find(key, Content.Type.NAMESPACE).at(), "Drop namespace " + namespace, Operation.Delete.of(key));
    }

    @Override
    public List<String> list(ConnectorSession session, String namespace, ObjectKind kind)
    {
        return names(Optional.of(namespace), type(kind));
    }

    @Override
    public List<Listed> listAll(ConnectorSession session, String namespace)
    {
        List<Content.Type> types = List.of(Content.Type.ICEBERG_TABLE, Content.Type.ICEBERG_VIEW);
        return entries(Optional.of(namespace), types, true).stream()
                .map(entry -> new Listed(
                        new ObjectName(namespace, entry.getName().getName()),
                        entry.getType().equals(Content.Type.ICEBERG_TABLE) ? ObjectKind.TABLE : ObjectKind.VIEW,
                        Optional.ofNullable(entry.getContent()).map(NessieMetastore::metadataLocation)))
                .toList();
    }

    @Override
    public void drop(ConnectorSession session, ObjectName name, ObjectKind kind)
    {
        change(session, existing(name, kind).at(), "Drop " + name, Operation.Delete.of(key(name)));
    }

    @Override
    public void rename(ConnectorSession session, ObjectName name, ObjectName newName, ObjectKind kind)
    {
        Found found = existing(name, kind);
        change(session, found.at(), "Rename %s to %s".formatted(name, newName), Operation.Delete.of(key(name)), Operation.Put.of(key(newName), found.content().orElseThrow()));
    }

    @Override
    public Optional<String> metadataLocation(ConnectorSession session, ObjectName name, ObjectKind kind)
    {
        return find(key(name), type(kind)).content().map(NessieMetastore::metadataLocation);
    }

    @Override
    public boolean swap(ConnectorSession session, ObjectName name, Optional<String> expected, StoredMetadata next)
    {
        Found found = CommitRejectedException.beforeCommit(name, () -> find(key(name), type(next.kind())));
        if (!found.content().map(NessieMetastore::metadataLocation).equals(expected)) {
            return false;
        }
        Content content = content(next, found.content().map(Content::getId).orElse(null));
        try {
            change(session, found.at(), (expected.isEmpty() ? "Create " : "Update ") + name, Operation.Put.of(key(name), content));
            return true;
        }
        catch (CommitFailedException _) {
            return false;
        }
        catch (NessieBadRequestException | NessieForbiddenException e) {
            throw new CommitRejectedException(CatalogErrors.translate("commit to", name, e));
        }
    }

    private static Content content(StoredMetadata stored, @Nullable String id)
    {
        return switch (stored) {
            case StoredMetadata.OfTable(String file, TableMetadata table) -> {
                long snapshot = Optional.ofNullable(table.currentSnapshot()).map(Snapshot::snapshotId).orElse(-1L);
                yield IcebergTable.of(file, snapshot, table.currentSchemaId(), table.defaultSpecId(), table.defaultSortOrderId(), id);
            }
            case StoredMetadata.OfView view -> IcebergView.of(id, view.file(), view.metadata().currentVersionId(), view.metadata().currentSchemaId());
        };
    }

    private List<String> names(Optional<String> namespace, Content.Type type)
    {
        return entries(namespace, List.of(type), false).stream().map(entry -> entry.getName().getName()).toList();
    }

    private List<EntriesResponse.Entry> entries(Optional<String> namespace, List<Content.Type> types, boolean withContent)
    {
        int depth = namespace.isPresent() ? 2 : 1;
        String typeNames = types.stream().map(Content.Type::name).collect(Collectors.joining("', '", "['", "']"));
        return send(nessie -> nessie.getEntries()
                .refName(config.getReference())
                .prefixKey(namespace.map(ContentKey::of).orElse(null))
                .filter("size(entry.keyElements) == %s && entry.contentType in %s".formatted(depth, typeNames))
                .withContent(withContent)
                .stream()
                .toList());
    }

    private Found existing(ObjectName name, ObjectKind kind)
    {
        Found found = find(key(name), type(kind));
        if (found.content().isEmpty()) {
            throw new NoSuchTableException("%s does not exist", name);
        }
        return found;
    }

    private Found find(ContentKey key, Content.Type type)
    {
        GetMultipleContentsResponse response = send(nessie -> nessie.getContent().refName(config.getReference()).key(key).getWithResponse());
        return new Found(requireNonNull(response.getEffectiveReference()), Optional.ofNullable(response.toContentsMap().get(key)).filter(content -> content.getType().equals(type)));
    }

    private void change(ConnectorSession session, Reference at, String message, Operation... operations)
    {
        if (!(at instanceof Branch branch)) {
            throw new CommitRejectedException(NOT_SUPPORTED, "Nothing can be changed, because iceberg.nessie-catalog.ref names a tag: " + at.getName());
        }
        CommitMeta description = CommitMeta.builder().author(session.getUser()).message(message).build();
        send(nessie -> {
            try {
                return nessie.commitMultipleOperations().branch(branch).commitMeta(description).operations(List.of(operations)).commit();
            }
            catch (NessieConflictException e) {
                throw new CommitFailedException(e, "%s", e.getMessage());
            }
        });
    }

    private <T> T send(Request<T> request)
    {
        try {
            return request.send(client());
        }
        catch (NessieNotFoundException e) {
            throw new CommitRejectedException(ICEBERG_CATALOG_ERROR, "Nessie has no such reference (check iceberg.nessie-catalog.ref): " + e.getMessage());
        }
        catch (HttpClientException | NessieServiceException e) {
            throw new TrinoException(ICEBERG_CATALOG_ERROR, "Cannot reach Nessie (check iceberg.nessie-catalog.uri and authentication.token): " + CatalogErrors.describe(e), e);
        }
    }

    private synchronized NessieApiV2 client()
    {
        if (client == null) {
            Map<String, String> settings = new HashMap<>();
            settings.put(NessieConfigConstants.CONF_NESSIE_URI, config.getUri());
            settings.put(NessieConfigConstants.CONF_READ_TIMEOUT, Long.toString(config.getReadTimeout().toMillis()));
            settings.put(NessieConfigConstants.CONF_CONNECT_TIMEOUT, Long.toString(config.getConnectionTimeout().toMillis()));
            settings.put(NessieConfigConstants.CONF_NESSIE_DISABLE_COMPRESSION, Boolean.toString(!config.isCompressionEnabled()));
            config.getAuthentication().ifPresent(type -> settings.put(NessieConfigConstants.CONF_NESSIE_AUTH_TYPE, type.name()));
            config.getToken().ifPresent(token -> settings.put(NessieConfigConstants.CONF_NESSIE_AUTH_TOKEN, token));
            client = NessieClientBuilder.createClientBuilder("JavaHttp", null).fromConfig(settings::get).build(NessieApiV2.class);
        }
        return client;
    }

    private static String metadataLocation(Content content)
    {
        return ((IcebergContent) content).getMetadataLocation();
    }

    private static ContentKey key(ObjectName name)
    {
        return ContentKey.of(name.namespace(), name.name());
    }

    private static Content.Type type(ObjectKind kind)
    {
        return kind == ObjectKind.TABLE ? Content.Type.ICEBERG_TABLE : Content.Type.ICEBERG_VIEW;
    }
}
