package io.serac.plugin.hive;

import io.serac.catalog.HiveMetastoreServer;
import io.serac.catalog.Service;
import io.serac.catalog.TemporaryFolderTest;
import io.trino.Session;
import io.trino.plugin.hive.HivePlugin;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.model.StorageDescriptor;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import static io.serac.plugin.TestingLake.lake;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/// Trino's Hive connector writes the Hive tables. Each metastore has the catalogs `x_hive`, `x_serac` and `x_bundled`.
public class TestHiveTablesService
        extends TemporaryFolderTest
{
    private static final String ROWS = """
            SELECT id, CAST(ROW(id, ARRAY['x']) AS row(n integer, tags array(varchar))) AS detail, MAP(ARRAY[VARCHAR 'k'], ARRAY[1.25]) AS prices, CAST(city AS varchar) AS city, day
            FROM (VALUES (1, 'a/b=c', DATE '2026-01-01'), (2, 'a/b=c', DATE '2026-01-02'), (3, NULL, DATE '2026-01-02')) AS t(id, city, day)""";

    private String glueAddress;

    @BeforeClass
    public void start()
            throws Exception
    {
        Service moto = closeLater(Service.moto(root));
        int port = HiveMetastoreServer.start(root, this::closeLater);
        lake().runner().installPlugin(new HivePlugin());
        createCatalogs("thrift", "hive_metastore", Map.of("hive.metastore.uri", "thrift://127.0.0.1:" + port, "hive.metastore.thrift.client.read-timeout", "60s"));
        glueAddress = moto.awaitAddress();
        createCatalogs("glue", "glue", Map.of(
                "hive.metastore.glue.endpoint-url", glueAddress,
                "hive.metastore.glue.region", "us-east-1",
                "hive.metastore.glue.aws-access-key", "dummy",
                "hive.metastore.glue.aws-secret-key", "dummy",
                "hive.metastore.glue.partitions-segments", "1"));
    }

    @DataProvider
    public Object[][] tables()
    {
        return new Object[][] {{"parquet"}, {"orc"}, {"avro"}};
    }

    @Test(dataProvider = "tables")
    public void testMigrate(String format)
    {
        String table = "moved_" + format;
        createHiveTable(table, "format = '%s', partitioned_by = ARRAY['city', 'day']".formatted(format));

        String serac = "thrift_serac";
        rows(serac, "CALL system.migrate('db', '%s')".formatted(table));
        assertThat(rows(serac, "TABLE " + table)).containsExactlyInAnyOrderElementsOf(lake().rows(ROWS));
        assertThat(rows("thrift_bundled", "TABLE " + table)).containsExactlyInAnyOrderElementsOf(lake().rows(ROWS));
        // Hive's files lie outside the folder that Iceberg writes to
        assertThat(rows(serac, "SELECT count(*) FROM \"%s$files\" WHERE file_path NOT LIKE '%%/data/%%'".formatted(table))).containsExactly(List.of(3L));

        rows(serac, "INSERT INTO %s (id, city) VALUES (4, 'd')".formatted(table));
        assertThat(rows(serac, "SELECT count(*) FROM " + table)).containsExactly(List.of(4L));
        assertThatThrownBy(() -> rows(serac, "CALL system.migrate('db', '%s')".formatted(table))).hasMessageContaining("already an Iceberg table");
    }

    /// moto lacks the statistics calls that the Hive connector makes, so the records are written directly.
    @Test
    public void testMigrateInGlue()
    {
        String folder = "file://" + root.resolve("far");
        createHiveTable("far", "format = 'parquet', external_location = '%s'".formatted(folder));
        StorageDescriptor storage = StorageDescriptor.builder()
                .columns(column -> column.name("id").type("int"))
                .serdeInfo(serde -> serde.serializationLibrary("org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe"))
                .location("file://" + root.resolve("near"))
                .build();
        try (GlueClient glue = GlueClient.builder()
                .endpointOverride(URI.create(glueAddress))
                .region(Region.US_EAST_1)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("dummy", "dummy")))
                .httpClientBuilder(ApacheHttpClient.builder())
                .build()) {
            glue.createTable(request -> request.databaseName("db")
                    .tableInput(table -> table.name("near").tableType("EXTERNAL_TABLE").storageDescriptor(storage).partitionKeys(column -> column.name("p").type("int"))));
            glue.createPartition(request -> request.databaseName("db").tableName("near")
                    .partitionInput(partition -> partition.values("7").storageDescriptor(storage.toBuilder().location(folder).build())));
        }
        rows("glue_serac", "CALL system.migrate('db', 'near')");
        for (String catalog : List.of("glue_serac", "glue_bundled")) {
            assertThat(rows(catalog, "TABLE near")).containsExactlyInAnyOrder(List.of(1, 7), List.of(2, 7), List.of(3, 7));
        }
    }

    @Test
    public void testMigrateUnpartitioned()
    {
        createHiveTable("flat", "format = 'parquet'");
        rows("thrift_serac", "CALL system.migrate('db', 'flat')");
        assertThat(rows("thrift_serac", "TABLE flat")).containsExactlyInAnyOrderElementsOf(lake().rows(ROWS));
    }

    @Test
    public void testAddFilesFromTable()
    {
        createHiveTable("origin", "format = 'parquet', partitioned_by = ARRAY['city', 'day']");
        rows("thrift_serac", "CREATE TABLE target WITH (partitioning = ARRAY['day', 'city']) AS " + ROWS + " WITH NO DATA");
        String add = "ALTER TABLE target EXECUTE add_files_from_table('db', 'origin', MAP(ARRAY['day'], ARRAY['2026-01-02']))";
        assertThat(rows("thrift_serac", add)).containsExactly(List.of("added_data_files", 2L));
        assertThat(rows("thrift_serac", "TABLE target")).containsExactlyInAnyOrderElementsOf(lake().rows(ROWS + " WHERE id > 1"));
        assertThatThrownBy(() -> rows("thrift_serac", add)).hasMessageContaining("File already exists");

        rows("thrift_serac", "CREATE TABLE other AS " + ROWS + " WITH NO DATA");
        assertThatThrownBy(() -> rows("thrift_serac", add.replace("target", "other"))).hasMessageContaining("is partitioned by [city, day]");
    }

    @Test
    public void testTableThatStaysInHive()
    {
        rows("thrift_hive", "CREATE TABLE plain WITH (format = 'textfile', partitioned_by = ARRAY['p']) AS SELECT 1 AS id, 2 AS p");
        assertThatThrownBy(() -> rows("thrift_serac", "CALL system.migrate('db', 'plain')")).hasMessageContaining("LazySimpleSerDe");
        assertThatThrownBy(() -> rows("thrift_serac", "CALL system.migrate('db', 'absent')")).hasMessageContaining("not found");
        assertThatThrownBy(() -> rows("thrift_serac", "TABLE plain")).hasMessageContaining("Not an Iceberg table");

        Session redirected = Session.builder(in("thrift_serac")).setCatalogSessionProperty("thrift_serac", "hive_catalog_name", "thrift_hive").build();
        assertThat((String) lake().rows(redirected, "SHOW CREATE TABLE plain").getFirst().getFirst()).contains("thrift_hive.db.plain", "TEXTFILE");
        assertThat(lake().rows(redirected, "TABLE \"plain$partitions\"")).containsExactly(List.of(2));
        lake().rows(redirected, "CREATE TABLE native AS SELECT 3 AS id");
        assertThat(lake().rows(redirected, "SELECT record_count FROM \"native$files\"")).containsExactly(List.of(1L));
    }

    private void createCatalogs(String metastore, String type, Map<String, String> connection)
            throws IOException
    {
        Map<String, String> iceberg = new HashMap<>(connection);
        iceberg.putAll(Map.of("fs.local.enabled", "true", "local.location", "/"));
        Map<String, String> hive = new HashMap<>(iceberg);
        hive.putAll(Map.of(
                "hive.metastore", metastore,
                "hive.non-managed-table-writes-enabled", "true",
                "hive.collect-column-statistics-on-write", "false",
                "hive.temporary-staging-directory-enabled", "false"));
        iceberg.put("iceberg.catalog.type", type);
        lake().runner().createCatalog(metastore + "_hive", "hive", hive);
        lake().runner().createCatalog(metastore + "_serac", "serac", iceberg);
        lake().runner().createCatalog(metastore + "_bundled", "iceberg", iceberg);
        rows(metastore + "_serac", "CREATE SCHEMA db WITH (location = 'file://%s')".formatted(Files.createDirectory(root.resolve(metastore))));
    }

    private static void createHiveTable(String table, String properties)
    {
        rows("thrift_hive", "CREATE TABLE %s WITH (%s) AS %s".formatted(table, properties, ROWS));
    }

    private static List<List<Object>> rows(String catalog, String sql)
    {
        return lake().rows(in(catalog), sql);
    }

    private static Session in(String catalog)
    {
        return Session.builder(lake().runner().getDefaultSession()).setCatalog(catalog).build();
    }
}
