package io.serac.plugin.hive;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.serac.catalog.HiveMetastoreServer;
import io.serac.catalog.Service;
import io.serac.catalog.TemporaryFolderTest;
import io.serac.plugin.LocalFileIo;
import io.serac.plugin.compatibility.SqlNames;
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
import software.amazon.awssdk.services.glue.model.Column;
import software.amazon.awssdk.services.glue.model.StorageDescriptor;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import static io.serac.plugin.TestingLake.lake;
import static java.util.function.Predicate.not;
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

    @Test
    public void testMigrateInGlue()
    {
        createInGlue("near", "file", true);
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

        Session redirected = redirected("thrift");
        assertThat((String) lake().rows(redirected, "SHOW CREATE TABLE plain").getFirst().getFirst()).contains("thrift_hive.db.plain", "TEXTFILE");
        assertThat(lake().rows(redirected, "TABLE \"plain$partitions\"")).containsExactly(List.of(2));
        lake().rows(redirected, "CREATE TABLE native AS SELECT 3 AS id");
        assertThat(lake().rows(redirected, "SELECT record_count FROM \"native$files\"")).containsExactly(List.of(1L));
    }

    /// Trino's local file system lists every file as `local://`, and the Hive connector skips those that it does not find under the table's location.
    /// Only Glue takes a location of that scheme.
    @Test
    public void testRedirectedSelect()
    {
        createInGlue("redirected", "local", false);
        rows("glue_serac", "CREATE TABLE joined AS SELECT 2 AS id");
        assertThat(lake().rows(redirected("glue"), "TABLE redirected")).containsExactlyInAnyOrder(List.of(1), List.of(2), List.of(3));
        assertThat(lake().rows(redirected("glue"), "SELECT * FROM redirected JOIN joined USING (id)")).containsExactly(List.of(2));
    }

    @Test
    public void testRedirectedTablesAreListed()
    {
        rows("thrift_serac", "CREATE SCHEMA mixed WITH (location = 'file://%s')".formatted(root.resolve("thrift")));
        rows("thrift_hive", "CREATE TABLE mixed.old COMMENT 'kept' AS SELECT 1 AS id");
        rows("thrift_serac", "CREATE TABLE mixed.new AS SELECT 2 AS id");
        assertThat(rows("thrift_serac", "SHOW TABLES FROM mixed")).containsExactly(List.of("new"));
        Session redirected = redirected("thrift");
        assertThat(lake().rows(redirected, "SHOW TABLES FROM mixed")).containsExactly(List.of("new"), List.of("old"));
        assertThat(lake().rows(redirected, "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = 'mixed'"))
                .containsExactlyInAnyOrder(List.of("new", "id"), List.of("old", "id"));
        assertThat(lake().rows(redirected, "SELECT comment FROM system.metadata.table_comments WHERE catalog_name = 'thrift_serac' AND schema_name = 'mixed'")).contains(List.of("kept"));
    }

    @Test
    public void testSchemaOwner()
    {
        rows("thrift_serac", "CREATE SCHEMA owned AUTHORIZATION ann WITH (location = 'file://%s')".formatted(root.resolve("thrift")));
        assertThat(rows("thrift_bundled", "SHOW CREATE SCHEMA owned").toString()).contains("AUTHORIZATION USER ann");
        rows("thrift_serac", "ALTER SCHEMA owned SET AUTHORIZATION bob");
        assertThat(rows("thrift_serac", "SHOW CREATE SCHEMA owned").toString()).contains("AUTHORIZATION USER bob");
        assertThatThrownBy(() -> rows("glue_serac", "ALTER SCHEMA db SET AUTHORIZATION bob")).hasMessageContaining("only a Hive metastore keeps");
    }

    @Test
    public void testBundledNames()
    {
        for (String metastore : List.of("thrift", "glue")) {
            assertThat(SqlNames.of(metastore + "_bundled")).filteredOn(not(SqlNames.of(metastore + "_serac")::contains)).isEmpty();
        }
    }

    @DataProvider
    public Object[][] viewMakers()
    {
        return Lists.cartesianProduct(List.of("thrift", "glue"), List.of("serac", "bundled"), List.of("", "_unhidden")).stream().map(List::toArray).toArray(Object[][]::new);
    }

    @Test(dataProvider = "viewMakers")
    public void testSharedMaterializedView(String metastore, String maker, String variant)
    {
        String serac = metastore + "_serac";
        String bundled = metastore + "_bundled";
        String view = "shared_" + maker + variant;
        String create = """
                CREATE OR REPLACE MATERIALIZED VIEW %s GRACE PERIOD INTERVAL '0' SECOND WHEN STALE FAIL COMMENT 'both' WITH (partitioning = ARRAY['k'])
                AS SELECT k * %s AS k, TIME '01:02:03+04:00' AS zoned FROM %1$s_source""";
        rows(serac, "CREATE TABLE %s_source AS SELECT 0 AS k".formatted(view));
        rows(metastore + "_" + maker + variant, create.formatted(view, 1));
        assertThat(rows(serac, "SHOW TABLES FROM stores")).hasSize(variant.isEmpty() ? 0 : 1);

        // Serac does not build on a refresh that it did not do
        List<String> refreshers = List.of(serac, bundled, serac, serac);
        List<Long> written = List.of(2L, 1L, 4L, 1L);
        for (int step = 1; step <= refreshers.size(); step++) {
            rows(serac, "INSERT INTO %s_source VALUES %s".formatted(view, step));
            for (String reader : List.of(serac, bundled)) {
                assertThatThrownBy(() -> rows(reader, "TABLE " + view)).hasMessageContaining("is stale");
            }
            assertThat(rows(refreshers.get(step - 1), "REFRESH MATERIALIZED VIEW " + view)).containsExactly(List.of(written.get(step - 1)));
            for (String reader : List.of(serac, bundled)) {
                assertThat(rows(reader, "SELECT count(*), max(k), CAST(max(zoned) AS varchar) FROM " + view)).containsExactly(List.of(step + 1L, step, "01:02:03+04:00"));
            }
        }

        rows(serac, "COMMENT ON COLUMN %s.k IS 'key'".formatted(view));
        assertThat(rows(bundled, "DESCRIBE " + view)).contains(List.of("k", "integer", "", "key"));
        assertThat(rows(serac, "SELECT count(*) FROM %s, \"%1$s$partitions\"".formatted(view))).containsExactly(List.of(25L));
        for (String replacer : List.of(serac, bundled)) {
            String other = replacer.equals(serac) ? bundled : serac;
            rows(replacer + variant, create.formatted(view, replacer.length()));
            assertThatThrownBy(() -> rows(other, "TABLE " + view)).hasMessageContaining("is stale");
            rows(other, "REFRESH MATERIALIZED VIEW " + view);
            assertThat(rows(replacer, "SELECT max(k) FROM " + view)).containsExactly(List.of(4 * replacer.length()));
        }

        rows(serac, "ALTER MATERIALIZED VIEW %s RENAME TO %1$s_moved".formatted(view));
        for (String reader : List.of(serac, bundled)) {
            assertThat(rows(reader, "SELECT name, freshness, comment FROM system.metadata.materialized_views WHERE catalog_name = '%s'".formatted(reader)))
                    .containsExactly(List.of(view + "_moved", "FRESH", "both"));
        }
        rows(serac, "DROP MATERIALIZED VIEW %s_moved".formatted(view));
        assertThat(rows(serac, "SHOW TABLES FROM stores")).isEmpty();
        assertThat(rows(bundled, "SHOW TABLES LIKE '%s_moved'".formatted(view))).isEmpty();
    }

    @Test
    public void testFilesOfAHiddenStorageTable()
    {
        String catalog = "thrift_tidy";
        rows(catalog, "CREATE SCHEMA tidy WITH (location = 'file://%s')".formatted(root.resolve("thrift")));
        rows(catalog, "CREATE MATERIALIZED VIEW tidy.dice AS SELECT random() AS k");
        List<Path> files = new ArrayList<>();
        for (int refresh = 0; refresh < 2; refresh++) {
            rows(catalog, "REFRESH MATERIALIZED VIEW tidy.dice");
            files.add(LocalFileIo.path((String) rows(catalog, "SELECT file_path FROM tidy.\"dice$files\"").getFirst().getFirst()));
        }
        assertThatThrownBy(() -> rows(catalog, "DROP TABLE tidy.\"dice$materialized_view_storage\"")).hasMessageContaining("not found");
        assertThat(files).map(file -> Files.exists(file)).containsExactly(false, true);
        rows(catalog, "DROP SCHEMA tidy CASCADE");
        assertThat(files.getLast()).doesNotExist();
    }

    private void createCatalogs(String metastore, String type, Map<String, String> connection)
            throws IOException
    {
        Map<String, String> iceberg = new HashMap<>(connection);
        iceberg.putAll(Map.of("fs.local.enabled", "true", "local.location", "/"));
        Map<String, String> hive = new HashMap<>(iceberg);
        hive.putAll(Map.of(
                "hive.metastore", metastore,
                "hive.table-statistics-enabled", "false",
                "hive.non-managed-table-writes-enabled", "true",
                "hive.collect-column-statistics-on-write", "false",
                "hive.temporary-staging-directory-enabled", "false"));
        iceberg.put("iceberg.catalog.type", type);
        lake().runner().createCatalog(metastore + "_hive", "hive", hive);
        lake().runner().createCatalog(metastore + "_serac", "serac", iceberg);
        lake().runner().createCatalog(metastore + "_bundled", "iceberg", iceberg);
        lake().runner().createCatalog(metastore + "_tidy", "serac", ImmutableMap.<String, String>builder()
                .putAll(iceberg)
                .put("serac.drop-table.purge", "true")
                .put("iceberg.materialized-views.refresh-snapshot-retention-period", "0s")
                .buildOrThrow());
        iceberg.putAll(Map.of("iceberg.materialized-views.hide-storage-table", "false", "iceberg.materialized-views.storage-schema", "stores"));
        lake().runner().createCatalog(metastore + "_serac_unhidden", "serac", iceberg);
        lake().runner().createCatalog(metastore + "_bundled_unhidden", "iceberg", iceberg);
        Path folder = Files.createDirectory(root.resolve(metastore));
        for (String schema : List.of("db", "stores")) {
            rows(metastore + "_serac", "CREATE SCHEMA %s WITH (location = 'file://%s')".formatted(schema, folder));
        }
    }

    /// moto lacks the statistics calls that the Hive connector makes, so the records are written directly.
    ///
    /// @param partitioned whether the rows lie in a partition `p = 7`
    private void createInGlue(String name, String scheme, boolean partitioned)
    {
        Path folder = root.resolve(name + "_files");
        createHiveTable(name + "_files", "format = 'parquet', external_location = 'file://%s'".formatted(folder));
        StorageDescriptor storage = StorageDescriptor.builder()
                .columns(column -> column.name("id").type("int"))
                .inputFormat("org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat")
                .outputFormat("org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat")
                .serdeInfo(serde -> serde.serializationLibrary("org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe"))
                .location(scheme + "://" + (partitioned ? root.resolve(name) : folder))
                .build();
        List<Column> keys = partitioned ? List.of(Column.builder().name("p").type("int").build()) : List.of();
        try (GlueClient glue = GlueClient.builder()
                .endpointOverride(URI.create(glueAddress))
                .region(Region.US_EAST_1)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("dummy", "dummy")))
                .httpClientBuilder(ApacheHttpClient.builder())
                .build()) {
            glue.createTable(request -> request.databaseName("db")
                    .tableInput(table -> table.name(name).tableType("EXTERNAL_TABLE").storageDescriptor(storage).partitionKeys(keys)));
            if (partitioned) {
                glue.createPartition(request -> request.databaseName("db").tableName(name)
                        .partitionInput(partition -> partition.values("7").storageDescriptor(storage.toBuilder().location(scheme + "://" + folder).build())));
            }
        }
    }

    private static void createHiveTable(String table, String properties)
    {
        rows("thrift_hive", "CREATE TABLE %s WITH (%s) AS %s".formatted(table, properties, ROWS));
    }

    private static List<List<Object>> rows(String catalog, String sql)
    {
        return lake().rows(in(catalog), sql);
    }

    private static Session redirected(String metastore)
    {
        return Session.builder(in(metastore + "_serac")).setCatalogSessionProperty(metastore + "_serac", "hive_catalog_name", metastore + "_hive").build();
    }

    private static Session in(String catalog)
    {
        return Session.builder(lake().runner().getDefaultSession()).setCatalog(catalog).build();
    }
}
