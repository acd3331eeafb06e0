package io.serac.plugin.compatibility;

import com.google.common.collect.Maps;
import io.serac.plugin.TestingLake;
import io.trino.Session;
import org.testng.annotations.Test;

import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import java.util.Properties;

import static io.serac.plugin.TestingLake.lake;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/// Starts both connectors on the same catalog files.
public class TestCatalogFiles
{
    @Test
    public void testTunedCatalog()
            throws IOException
    {
        Session serac = start("tuned", """
                iceberg.compression-codec=SNAPPY
                hive.target-max-file-size=512MB
                iceberg.split-manager-threads=4
                iceberg.writer-sort-buffer-size=32MB
                iceberg.bucket-execution=false
                fs.memory-cache.ttl=10m
                parquet.max-read-block-size=8MB
                parquet.writer.block-size=64kB
                hive.orc.writer.writer-identification=TRINO
                """);
        String rows = "AS SELECT * FROM tpch.tiny.lineitem";
        lake().rows(serac, "CREATE TABLE tuned_small " + rows);
        lake().rows(serac, "CREATE TABLE tuned_own WITH (parquet_writer_row_group_size = '64MB') " + rows);
        assertThat((long) lake().value("SELECT max(cardinality(split_offsets)) FROM \"tuned_small$files\"")).isGreaterThan(2);
        assertThat(lake().value("SELECT max(cardinality(split_offsets)) FROM \"tuned_own$files\"")).isEqualTo(1L);
        assertThat(lake().value("SELECT count(comment) FROM tuned_bundled.db.tuned_small")).isEqualTo(60175L);
    }

    @Test
    public void testCatalogsCodecServesTablesThatNameNone()
            throws IOException
    {
        Session serac = start("uncompressed", "iceberg.compression-codec=NONE");
        lake().rows(lake().bundled(), "CREATE TABLE no_codec (text varchar)");
        String insert = "INSERT INTO no_codec VALUES rpad('', 100000, 'a')";
        lake().rows(insert);
        lake().rows(serac, insert);
        assertThat(lake().rows("SELECT file_size_in_bytes > 100000 FROM \"no_codec$files\" ORDER BY file_sequence_number")).containsExactly(List.of(false), List.of(true));
    }

    @Test
    public void testSessionProperties()
    {
        lake().rows(lake().session("orc_max_buffer_size", "1MB"), "CREATE TABLE pages_usual AS SELECT custkey FROM tpch.tiny.orders");
        lake().rows(lake().session("parquet_writer_page_value_count", "10"), "CREATE TABLE pages_small AS SELECT custkey FROM tpch.tiny.orders");
        assertThat((long) lake().value("SELECT sum(file_size_in_bytes) FROM \"pages_small$files\""))
                .isGreaterThan(2 * (long) lake().value("SELECT sum(file_size_in_bytes) FROM \"pages_usual$files\""));
        assertThatThrownBy(() -> lake().rows("SET SESSION lake.parquet_writer_page_size = '0B'")).hasMessageContaining("must be positive");
    }

    @Test
    public void testRefusals()
    {
        assertThatThrownBy(() -> create("encrypted", "serac", "iceberg.encryption.kms-type=AWS")).hasStackTraceContaining("iceberg.encryption.kms-type (Serac does not support table encryption)");
        assertThatThrownBy(() -> create("misspelled", "serac", "iceberg.split-manger-threads=1")).hasStackTraceContaining("'iceberg.split-manger-threads' was not used");
        assertThatThrownBy(() -> BundledSettings.obeyed("lake", Map.of("iceberg.encryption.kms-type", "hush")))
                .hasMessageContaining("kms-type")
                .hasMessageNotContaining("hush");
    }

    @Test
    public void testReadOnlySecurity()
            throws IOException
    {
        Session serac = start("frozen", "iceberg.security=read-only");
        lake().rows("CREATE TABLE frozen AS SELECT 1 AS k");
        assertThat(lake().rows(serac, "TABLE frozen")).containsExactly(List.of(1));
        for (String sql : List.of("INSERT INTO frozen VALUES 2", "DROP TABLE frozen", "ALTER TABLE frozen EXECUTE optimize", "CALL system.unregister_table('db', 'frozen')")) {
            assertThatThrownBy(() -> lake().rows(serac, sql)).as(sql).hasMessageStartingWith("Access Denied");
        }
    }

    @Test
    public void testSystemSecurity()
            throws IOException
    {
        Session serac = start("delegated", "iceberg.security=system");
        lake().rows(serac, "CREATE TABLE delegated AS SELECT 1 AS k");
        // Grants go to the server, which keeps none here, and not to the connector
        String grant = "GRANT SELECT ON delegated TO ann";
        assertThatThrownBy(() -> lake().rows(serac, grant)).hasMessageContaining("does not support permission management");
        assertThatThrownBy(() -> lake().rows(grant)).hasMessageContaining("This connector does not support");
    }

    @Test
    public void testWhatNeedsOtherCatalogsAndStores()
    {
        lake().rows("CREATE TABLE on_disk AS SELECT 1 AS k");
        Map<String, String> refusals = Map.of(
                "ALTER TABLE on_disk EXECUTE archive_files(storage_type => 'Archive')", "Storage classes exist only on S3",
                "ALTER TABLE on_disk EXECUTE restore_files", "Storage classes exist only on S3",
                "SELECT * FROM TABLE(system.check_archive_status('db', 'on_disk'))", "Storage classes exist only on S3",
                "ALTER TABLE on_disk EXECUTE add_files_from_table('db', 'other')", "This catalog does not support add_files_from_table procedure",
                "CALL system.migrate('db', 'on_disk')", "Procedure not registered");
        refusals.forEach((sql, message) -> assertThatThrownBy(() -> lake().rows(sql)).hasMessageContaining(message));
    }

    private static Session start(String catalog, String file)
            throws IOException
    {
        create(catalog + "_bundled", "iceberg", file);
        create(catalog, "serac", file);
        return Session.builder(lake().runner().getDefaultSession()).setCatalog(catalog).build();
    }

    private static void create(String catalog, String connector, String file)
            throws IOException
    {
        Properties properties = new Properties();
        properties.putAll(TestingLake.catalogProperties(lake().root()));
        properties.load(new StringReader(file));
        lake().runner().createCatalog(catalog, connector, Maps.fromProperties(properties));
    }
}
