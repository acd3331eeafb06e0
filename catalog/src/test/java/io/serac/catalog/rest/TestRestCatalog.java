package io.serac.catalog.rest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.airlift.json.JsonCodec;
import io.serac.catalog.CatalogContract;
import io.serac.catalog.CatalogTable;
import io.serac.catalog.Interposer;
import io.serac.catalog.Interposer.Request;
import io.serac.catalog.Interposer.Response;
import io.serac.catalog.Storage;
import io.serac.catalog.StorageFactory;
import io.serac.catalog.TestingCatalog;
import io.serac.catalog.VendedCredentials;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.filesystem.local.LocalFileSystemFactory;
import io.trino.filesystem.s3.S3FileSystemConstants;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.util.JsonUtil;
import org.testng.annotations.Test;

import java.io.IOException;
import java.net.URI;
import java.util.Base64;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

import static com.google.common.base.Preconditions.checkState;
import static io.serac.catalog.TestingCatalog.append;
import static io.serac.catalog.TestingCatalog.assertFails;
import static io.serac.catalog.TestingCatalog.definition;
import static io.serac.catalog.TestingCatalog.with;
import static io.serac.catalog.TestingSession.SESSION;
import static io.serac.common.SeracErrorCode.ICEBERG_CATALOG_ERROR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/// Runs against Iceberg's own REST server. That accepts anyone and vends nothing, so an [Interposer] adds both.
public class TestRestCatalog
        extends CatalogContract
{
    private static final String URI = "iceberg.rest-catalog.uri";

    private String address;

    @Override
    protected Map<String, String> start()
            throws Exception
    {
        Storage storage = new StorageFactory(new LocalFileSystemFactory(root), Optional.empty(), Optional.empty()).create(SESSION, "file:///");
        JdbcCatalog backing = closeLater(new JdbcCatalog(_ -> storage.fileIo(), null, true));
        backing.initialize("lake", Map.of("uri", "jdbc:sqlite:" + root.resolve("catalog.db"), "warehouse", "file:///warehouse", "jdbc.schema-version", "V1", "clients", "1"));
        address = RestServer.start(backing, this::closeLater);
        return Map.of("iceberg.catalog.type", "rest", URI, address);
    }

    @Override
    protected Set<Feature> features()
    {
        return EnumSet.of(Feature.VIEWS, Feature.FREE_LOCATIONS, Feature.MIXED_CASE);
    }

    @Test
    public void testNestedNamespaces()
    {
        TestingCatalog nested = newServer(with(properties, "iceberg.rest-catalog.nested-namespace-enabled", "true"));
        String child = nested.newSchema() + ".child";
        nested.catalog().createNamespace(SESSION, child, Optional.empty());
        SchemaTableName name = new SchemaTableName(child, "history");
        assertThat(nested.catalog().loadTable(SESSION, name)).isEmpty();
        append(nested.create(name).table(), 1);
        assertThat(nested.catalog().listTables(SESSION, Optional.empty())).contains(name);
        assertThat(catalog.listNamespaces(SESSION)).doesNotContain(child);
    }

    @Test
    public void testPagedListings()
            throws IOException
    {
        String schema = server.newSchema();
        List<SchemaTableName> names = Stream.of("a", "b", "c", "d", "e").map(table -> server.create(new SchemaTableName(schema, table)).name()).toList();
        List<String> pages = new CopyOnWriteArrayList<>();
        TestingCatalog paged = newServer(through((request, rest) -> {
            if (!request.target().contains("pageToken")) {
                return rest.apply(request);
            }
            pages.add(request.target());
            return rest.apply(new Request(request.method(), request.target() + "&pageSize=2", request.headers(), request.body()));
        }));
        assertThat(paged.catalog().listTables(SESSION, Optional.of(schema))).containsExactlyInAnyOrderElementsOf(names);
        assertThat(pages).hasSize(3);
    }

    @Test
    public void testOAuth2()
            throws IOException
    {
        List<String> bearers = new CopyOnWriteArrayList<>();
        Map<String, String> secured = with(through((request, rest) -> {
            if (request.target().endsWith("/oauth/tokens")) {
                return request.body().contains("wrong") ? new Response(401, "{\"error\": \"invalid_client\"}") : rest.apply(request);
            }
            String bearer = request.headers().getOrDefault("authorization", "wrong");
            bearers.add(bearer);
            return bearer.contains("wrong") ? new Response(401, "{\"error\": {\"message\": \"who?\", \"type\": \"NotAuthorizedException\", \"code\": 401}}") : rest.apply(request);
        }), "iceberg.rest-catalog.security", "OAUTH2");
        Map<String, String> trusted = with(secured, "iceberg.rest-catalog.oauth2.credential", "serac:right");

        newServer(trusted).newSchema();
        assertThat(bearers).containsOnly("Bearer client-credentials-token:sub=serac");

        newServer(with(trusted, "iceberg.rest-catalog.session", "USER")).newSchema();
        assertNamesUser(bearers.getLast());

        assertNamesSetting(with(secured, "iceberg.rest-catalog.oauth2.credential", "serac:wrong-secret"), "oauth2.credential");
        assertNamesSetting(with(secured, "iceberg.rest-catalog.oauth2.token", "wrong-secret"), "token");
        assertNamesSetting(URI, "http://127.0.0.1:" + closedPort(), URI);
    }

    @Test
    public void testVendedCredentials()
            throws IOException
    {
        Map<String, String> vending = with(through((request, rest) -> {
            Response response = rest.apply(request);
            if (!response.body().contains("\"metadata\":") || !"vended-credentials".equals(request.headers().get("x-iceberg-access-delegation"))) {
                return response;
            }
            ObjectNode table = JsonUtil.parse(response.body(), ObjectNode.class::cast);
            table.putObject("config").put("s3.access-key-id", "general").put("s3.session-token", "session");
            Map.of("file:///warehouse/", "narrow", "file:///", "wide", "file:///warehouse/another/place", "other").forEach((prefix, key) ->
                    table.withArray("storage-credentials").addObject().put("prefix", prefix).putObject("config").put("s3.access-key-id", key).put("s3.secret-access-key", "hidden"));
            return new Response(response.status(), table.toString());
        }), "iceberg.rest-catalog.vended-credentials-enabled", "true");
        List<Map<String, String>> used = new CopyOnWriteArrayList<>();
        TestingCatalog vended = recording(vending, used);

        SchemaTableName name = server.newName();
        Transaction create = vended.catalog().createTable(SESSION, name, definition(Map.of()));
        assertThat(CatalogTable.stagedBy(create).credentials()).isPresent();
        append(create.table(), 1);
        create.commitTransaction();
        CatalogTable table = vended.load(name);
        used.clear();
        onWorker(vended, table).fileSystem();

        assertThat(used).containsOnly(Map.of(
                S3FileSystemConstants.EXTRA_CREDENTIALS_ACCESS_KEY_PROPERTY, "narrow",
                S3FileSystemConstants.EXTRA_CREDENTIALS_SECRET_KEY_PROPERTY, "hidden",
                S3FileSystemConstants.EXTRA_CREDENTIALS_SESSION_TOKEN_PROPERTY, "session"));
        assertThat(table.credentials().toString()).doesNotContain("hidden");
    }

    @Test
    public void testWorkerRenewsCredentialsAsTheUser()
            throws IOException
    {
        for (boolean endpoint : List.of(true, false)) {
            SchemaTableName name = server.create(server.newName()).name();
            AtomicBoolean first = new AtomicBoolean(true);
            AtomicBoolean down = new AtomicBoolean();
            List<Request> renewals = new CopyOnWriteArrayList<>();
            Map<String, String> settings = new HashMap<>(through((request, rest) -> {
                boolean atEndpoint = request.target().equals("/v1/fresh");
                if (!atEndpoint && !(request.method().equals("GET") && request.target().contains("/tables/orders"))) {
                    return rest.apply(request);
                }
                if (down.get()) {
                    return new Response(403, "");
                }
                ObjectNode answer = JsonUtil.parse(atEndpoint ? "{}" : rest.apply(request).body(), ObjectNode.class::cast);
                ObjectNode keys = answer.withArray("storage-credentials").addObject().put("prefix", "file:///").putObject("config");
                keys.put("s3.access-key-id", first.get() ? "old" : "new").put("s3.session-token-expires-at-ms", first.get() ? "1" : "99999999999999");
                if (!first.get()) {
                    renewals.add(request);
                }
                else if (endpoint) {
                    answer.putObject("config").put("client.refresh-credentials-endpoint", "v1/fresh");
                }
                return new Response(200, answer.toString());
            }));
            Map.of("vended-credentials-enabled", "true", "security", "OAUTH2", "oauth2.credential", "serac:right", "session", "USER")
                    .forEach((key, value) -> settings.put("iceberg.rest-catalog." + key, value));
            CatalogTable table = newServer(settings).load(name);
            first.set(false);

            List<Map<String, String>> used = new CopyOnWriteArrayList<>();
            TestingCatalog worker = recording(settings, used);
            List<Storage> tasks = List.of(onWorker(worker, table), onWorker(worker, table));
            down.set(true);
            assertFails(ICEBERG_CATALOG_ERROR, tasks.getFirst()::fileSystem).hasMessageContaining("Cannot renew the storage credentials of table " + name);
            down.set(false);
            tasks.forEach(Storage::fileSystem);
            assertThat(used).hasSize(2).containsOnly(Map.of(S3FileSystemConstants.EXTRA_CREDENTIALS_ACCESS_KEY_PROPERTY, "new"));
            assertThat(renewals).hasSize(1);
            assertThat(renewals.getFirst().target().equals("/v1/fresh")).isEqualTo(endpoint);
            assertNamesUser(renewals.getFirst().headers().get("authorization"));
        }
    }

    @Test
    public void testLostAnswerDeletesNothing()
            throws IOException
    {
        for (boolean hangUp : List.of(false, true)) {
            SchemaTableName name = server.newName();
            TestingCatalog unlucky = newServer(through((request, rest) -> {
                Response response = rest.apply(request);
                if (!request.method().equals("POST") || !request.target().endsWith("/tables/orders")) {
                    return response;
                }
                checkState(!hangUp, "closes the connection");
                return new Response(504, "");
            }));
            Transaction create = unlucky.catalog().createTable(SESSION, name, definition(Map.of()));
            append(create.table(), 1);
            assertThatThrownBy(create::commitTransaction).isInstanceOf(CommitStateUnknownException.class);
            assertThat(server.rows(name)).isEqualTo(1);
        }
    }

    private static void assertNamesUser(String bearer)
    {
        assertThat(new String(Base64.getUrlDecoder().decode(bearer.split("\\.", -1)[1]), UTF_8)).contains("\"sub\":\"user\"");
    }

    private static Storage onWorker(TestingCatalog worker, CatalogTable table)
    {
        JsonCodec<VendedCredentials> codec = JsonCodec.jsonCodec(VendedCredentials.class);
        VendedCredentials sent = codec.fromJson(codec.toJson((VendedCredentials) table.credentials().orElseThrow()));
        return worker.get(StorageFactory.class).create(SESSION.getIdentity(), table.storageHandle(), Optional.of(sent));
    }

    /// A server that notes the credentials with which it reaches storage.
    private TestingCatalog recording(Map<String, String> settings, List<Map<String, String>> used)
    {
        return closeLater(new TestingCatalog(settings, binder -> binder.bind(TrinoFileSystemFactory.class).toInstance(identity -> {
            used.add(identity.getExtraCredentials());
            return new LocalFileSystemFactory(root).create(identity);
        })));
    }

    private Map<String, String> through(Interposer.Rule rule)
            throws IOException
    {
        return with(properties, URI, closeLater(new Interposer(address, rule)).address());
    }
}
