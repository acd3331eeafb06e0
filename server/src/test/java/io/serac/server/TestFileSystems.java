package io.serac.server;

import com.google.common.io.MoreFiles;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import java.util.Map;

import static io.serac.server.SharedServerTest.TIME_LIMIT;
import static io.serac.server.Sql.execute;
import static io.serac.server.Sql.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/// The zip leaves out jars that Trino's file systems declare, so each of them must be seen to work without.
@Test(timeOut = TIME_LIMIT)
public class TestFileSystems
        extends PackagedServerTest
{
    private RefusingStore store;

    @BeforeClass(timeOut = TIME_LIMIT)
    public void start()
            throws Exception
    {
        createFolder();
        store = closer.register(new RefusingStore(folder));
        startServer(store.jvmOptions());
    }

    public void testDiskCache()
            throws IOException, SQLException
    {
        Path cache = Files.createDirectory(folder.resolve("cache"));
        createCatalog("cached", "file://" + folder.resolve("cached"), Map.of(
                "fs.local.enabled", "true",
                "local.location", "/",
                "fs.cache.enabled", "true",
                "fs.cache.directories", cache.toString(),
                "fs.cache.max-sizes", "100MB"));
        assertWritesAndReads("cached");
        assertThat(MoreFiles.fileTraverser().breadthFirst(cache)).anyMatch(Files::isRegularFile);
    }

    public void testS3()
            throws SQLException
    {
        assertReachesStore("s3", "s3://on-s3", "authorization: aws4-hmac-sha256 credential=dummy/", Map.of(
                "fs.s3.enabled", "true",
                "s3.endpoint", store.address(),
                "s3.path-style-access", "true",
                "s3.region", "us-east-1",
                "s3.aws-access-key", "dummy",
                "s3.aws-secret-key", "dummy"));
    }

    public void testGcs()
            throws Exception
    {
        String key = """
                {"type": "service_account", "client_id": "1", "client_email": "trino@example.com", "private_key_id": "1", "token_uri": "%s/token",
                 "private_key": "-----BEGIN PRIVATE KEY-----\\n%s\\n-----END PRIVATE KEY-----"}
                """.formatted(store.address(), Base64.getEncoder().encodeToString(KeyPairGenerator.getInstance("RSA").generateKeyPair().getPrivate().getEncoded()));
        assertReachesStore("gcs", "gs://on-gcs", "authorization: bearer ", Map.of("fs.gcs.enabled", "true", "gcs.endpoint", store.address(), "gcs.project-id", "dummy", "gcs.json-key", key));
    }

    public void testAzure()
            throws SQLException
    {
        assertReachesStore("azure", "wasbs://on-azure@" + RefusingStore.AZURE_HOST, "authorization: sharedkey account:", Map.of(
                "fs.azure.enabled", "true",
                "azure.endpoint", "localhost",
                "azure.auth-type", "ACCESS_KEY",
                "azure.access-key", "ZHVtbXk="));
    }

    public void testVendedCredentialsReachTasksAndNoReader()
            throws Exception
    {
        // Long expired, so that each use has to renew them
        String settings = "\"s3.secret-access-key\": \"hush\", \"s3.session-token-expires-at-ms\": \"1\"";
        createCatalog("vending", "", Map.of(
                "iceberg.catalog.type", "rest",
                "iceberg.rest-catalog.uri", RestCatalogServer.start("file://" + folder.resolve("vending"), settings, closer),
                "iceberg.rest-catalog.vended-credentials-enabled", "true",
                "fs.local.enabled", "true",
                "local.location", "/"));
        assertWritesAndReads("vending");
        for (String sql : List.of("EXPLAIN ANALYZE VERBOSE TABLE %s", "EXPLAIN (FORMAT JSON) TABLE %s", "SHOW CREATE TABLE %s", "TABLE vending.db.\"parquet$properties\"")) {
            assertThat(query(connection, sql.formatted("vending.db.parquet"))).isNotEmpty().noneMatch(row -> row.contains("hush"));
        }
        // The REST client, which holds the secret, does write to this log
        assertThat(folder.resolve("data/server.log")).content().contains("org.apache.iceberg.rest.").doesNotContain("hush");
    }

    private void assertReachesStore(String catalog, String warehouse, String login, Map<String, String> settings)
            throws SQLException
    {
        createCatalog(catalog, warehouse, settings);
        assertThatThrownBy(() -> execute(connection, "CREATE TABLE %s.db.refused AS SELECT 1 AS n".formatted(catalog))).hasMessageContainingAll(warehouse, "403");
        assertThat(store.requests()).anyMatch(request -> request.contains("/on-" + catalog) && request.contains(login));
    }
}
