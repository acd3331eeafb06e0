package io.serac.plugin.ddl;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.serac.plugin.LocalFileIo;
import io.serac.plugin.TestingLake;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.types.Types;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;

import static io.serac.common.SeracErrorCode.ICEBERG_LIMIT_EXCEEDED;
import static io.serac.common.SeracErrorCode.ICEBERG_MISSING_METADATA;
import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.ddl.Statements.assertBothRead;
import static io.serac.plugin.ddl.Statements.assertFails;
import static io.serac.plugin.ddl.Statements.lines;
import static io.serac.plugin.ddl.Statements.load;
import static io.serac.plugin.ddl.Statements.run;
import static io.serac.plugin.ddl.Statements.runBundled;
import static io.trino.spi.StandardErrorCode.COLUMN_NOT_FOUND;
import static io.trino.spi.StandardErrorCode.INVALID_DEFAULT_COLUMN_VALUE;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

public class TestTableDefinition
{
    @Test
    public void testSameAsBundledConnector()
    {
        String definition = """
                (a tinyint NOT NULL COMMENT 'first', b char(2), c decimal(30, 4), d time(3), e timestamp(0), f timestamp(9) with time zone, g uuid, h varbinary,
                 i array(row("X" smallint, y map(varchar(3), double))), "j k" row(l date, m real))
                COMMENT 'all kinds'
                WITH (partitioning = ARRAY['a', 'truncate(b, 1)', 'hour(e)', 'bucket(g, 7)', 'year("j k.l")'], sorted_by = ARRAY['c DESC', 'd NULLS LAST'],
                      compression_codec = 'GZIP', max_commit_retry = 3, max_previous_versions = 9, delete_after_commit_enabled = true, target_max_file_size = '3MB',
                      parquet_writer_row_group_size = '1MB', parquet_bloom_filter_columns = ARRAY['B'], object_store_layout_enabled = true)""";
        run("CREATE TABLE def_ours " + definition);
        runBundled("CREATE TABLE def_theirs " + definition);
        Table ours = load("def_ours");
        Table theirs = load("def_theirs");
        assertThat(ours.schema().asStruct()).isEqualTo(theirs.schema().asStruct());
        assertThat(ours.spec()).isEqualTo(theirs.spec());
        assertThat(ours.sortOrder()).isEqualTo(theirs.sortOrder());
        assertThat(Maps.transformValues(ours.properties(), value -> value.toLowerCase(ENGLISH))).isEqualTo(Maps.transformValues(theirs.properties(), value -> value.toLowerCase(ENGLISH)));
        assertThat(ours.snapshots()).hasSameSizeAs(theirs.snapshots());
    }

    @Test
    public void testShowCreateTableRecreatesIt()
    {
        run("""
                CREATE TABLE def_shown (id bigint NOT NULL, "a""b" varchar DEFAULT 'it''s', at timestamp(9) COMMENT 'when', s row(x integer)) COMMENT 'c'
                WITH (format_version = 3, partitioning = ARRAY['DAYS(at)', 'hours(AT)', 'Bucket(4, `a"b`)', 's.x'], sorted_by = ARRAY['truncate(10, id) desc nulls first'],
                      identifier_fields = ARRAY['ID'], target_max_file_size = '1234567B', data_location = 'file:///tmp/unused', parquet_bloom_filter_columns = ARRAY['id'],
                      extra_properties = MAP(ARRAY['Owner=Team', 'write.metadata.metrics.column.ID', 'write.parquet.compression-codec'], ARRAY['a''b', 'full', 'lz4']))""");
        Table before = load("def_shown");
        String shown = (String) lake().value("SHOW CREATE TABLE def_shown");
        run("DROP TABLE def_shown", shown);
        Table after = load("def_shown");
        assertThat(lake().value("SHOW CREATE TABLE def_shown")).isEqualTo(shown);
        assertThat(after.schema().sameSchema(before.schema())).isTrue();
        assertThat(after.schema().identifierFieldNames()).containsExactly("id");
        assertThat(after.spec()).isEqualTo(before.spec());
        assertThat(after.sortOrder()).isEqualTo(before.sortOrder());
        assertThat(after.location()).isEqualTo(before.location());
        assertThat(after.properties()).isEqualTo(before.properties()).containsEntry("Owner=Team", "a'b").containsEntry("write.metadata.metrics.column.id", "full");
    }

    @Test
    public void testLikeGetsItsOwnFolders()
    {
        run(
                """
                CREATE TABLE def_model (x integer) WITH (partitioning = ARRAY['x'], data_location = 'file://%1$s/model-data',
                    extra_properties = MAP(ARRAY['write.metadata.path', 'team'], ARRAY['file://%1$s/model-metadata', 'blue']))""".formatted(lake().root()),
                "CREATE TABLE def_copy (LIKE def_model INCLUDING PROPERTIES, y date)");
        Table copy = load("def_copy");
        assertThat(copy.location()).isNotEqualTo(load("def_model").location());
        assertThat(copy.properties()).containsEntry("team", "blue").doesNotContainKeys("write.data.path", "write.metadata.path");
        assertThat(copy.spec().fields()).extracting(PartitionField::name).containsExactly("x");
    }

    @Test
    public void testReplaceKeepsHistoryButNotTheDefinition()
    {
        runBundled("CREATE TABLE def_replaced COMMENT 'old' WITH (partitioning = ARRAY['x'], parquet_bloom_filter_columns = ARRAY['x'], max_commit_retry = 9) AS SELECT 1 AS x");
        long first = load("def_replaced").currentSnapshot().snapshotId();
        run("CREATE OR REPLACE TABLE def_replaced (y varchar)");
        assertBothRead("SELECT y FROM def_replaced");
        assertThat(lines("SELECT x FROM def_replaced FOR VERSION AS OF " + first)).containsExactly("1");
        assertThat(load("def_replaced").properties()).containsOnlyKeys("write.format.default", "write.parquet.compression-codec");
    }

    @Test
    public void testDropKeepsFilesAndNeedsNoMetadata()
            throws IOException
    {
        runBundled("CREATE TABLE def_dropped AS SELECT 1 AS x");
        String location = load("def_dropped").location();
        run("DROP TABLE def_dropped", "CALL system.register_table('db', 'def_back', '%s')".formatted(location));
        assertBothRead("SELECT x FROM def_back", "1");

        // Only now, as register_table loads every table, and so would cache this one's metadata
        runBundled("CREATE TABLE def_broken (x integer)");
        Files.delete(LocalFileIo.path(((BaseTable) load("def_broken")).operations().current().metadataFileLocation()));
        assertFails("SELECT * FROM def_broken", ICEBERG_MISSING_METADATA, "metadata.json");
        assertFails("ALTER TABLE def_broken ADD COLUMN y date", ICEBERG_MISSING_METADATA, "metadata.json");
        assertThat(lines("SELECT table_name FROM information_schema.columns WHERE table_schema = 'db'")).contains("def_back").doesNotContain("def_broken");
        assertThat(lines("SELECT table_name FROM system.metadata.table_comments WHERE catalog_name = 'lake' AND schema_name = 'db'")).contains("def_back");
        run("ALTER TABLE def_broken RENAME TO def_doomed", "DROP TABLE def_doomed");
        assertThat(lines("SHOW TABLES")).doesNotContain("def_broken", "def_doomed");
    }

    @Test
    public void testDefaults()
    {
        Map<String, String> literals = ImmutableMap.<String, String>builder()
                .put("boolean DEFAULT TRUE", "true")
                .put("integer DEFAULT -0x1F", "-31")
                .put("bigint DEFAULT 5_000_000_000", "5000000000")
                .put("real DEFAULT REAL '0.1'", "REAL '0.1'")
                .put("double DEFAULT 1e-7", "DOUBLE '1.0E-7'")
                .put("decimal(5, 2) DEFAULT 1.5", "DECIMAL '1.50'")
                .put("varchar DEFAULT U&'é''\\000A'", "'é''\n'")
                .put("varbinary DEFAULT X'0a ff'", "X'0AFF'")
                .put("uuid DEFAULT UUID 'c4000000-0000-0000-0000-000000000001'", "UUID 'c4000000-0000-0000-0000-000000000001'")
                .put("date DEFAULT DATE '1969-1-2'", "DATE '1969-01-02'")
                .put("time(6) DEFAULT TIME '01:02'", "TIME '01:02:00.000000'")
                .put("timestamp(6) DEFAULT TIMESTAMP '1969-12-31 23:59:59.5'", "TIMESTAMP '1969-12-31 23:59:59.500000'")
                .put("timestamp(9) DEFAULT TIMESTAMP '2001-02-03 04:05:06.123456789'", "TIMESTAMP '2001-02-03 04:05:06.123456789'")
                .put("timestamp(6) with time zone DEFAULT TIMESTAMP '2001-02-03 09:00 Asia/Tokyo'", "TIMESTAMP '2001-02-03 00:00:00.000000 UTC'")
                .put("date DEFAULT NULL", "null")
                .buildOrThrow();
        run("CREATE TABLE def_defaults (%s) WITH (format_version = 3)".formatted(Streams.mapWithIndex(literals.keySet().stream(), (text, index) -> "c" + index + " " + text).collect(joining(", "))));
        assertThat(lines("SELECT column_default FROM information_schema.columns WHERE table_schema = 'db' AND table_name = 'def_defaults' ORDER BY ordinal_position"))
                .containsExactlyElementsOf(literals.values());
        assertThat(load("def_defaults").schema().findType("c12")).isEqualTo(Types.TimestampNanoType.withoutZone());
        assertFails("ALTER TABLE def_defaults ALTER COLUMN c4 SET DEFAULT DOUBLE 'NaN'", INVALID_DEFAULT_COLUMN_VALUE, "c4");
        assertFails("CREATE TABLE def_bad (x integer DEFAULT 1)", NOT_SUPPORTED, "format version");
    }

    @Test
    public void testPropertiesAreSetMergedAndUnset()
    {
        run(
                "CREATE TABLE def_tuned (x integer NOT NULL, y date) WITH (format_version = 1, max_commit_retry = 5, extra_properties = MAP(ARRAY['a', 'b'], ARRAY['1', '2']))",
                "ALTER TABLE def_tuned SET PROPERTIES format = 'ORC', compression_codec = 'GZIP', orc_bloom_filter_columns = ARRAY['X', 'y'], max_commit_retry = DEFAULT",
                "ALTER TABLE def_tuned SET PROPERTIES format_version = 2, sorted_by = ARRAY['y'], identifier_fields = ARRAY['x'], extra_properties = MAP(ARRAY['c'], ARRAY['3'])",
                "COMMENT ON TABLE def_tuned IS 'note'");
        assertThat(lines("ALTER TABLE def_tuned EXECUTE unset_properties(keys => ARRAY['a', 'absent'])")).containsExactly("removed_properties_count|1");
        Table table = load("def_tuned");
        assertThat(table.properties()).isEqualTo(Map.of(
                "b", "2",
                "c", "3",
                "comment", "note",
                "write.format.default", "ORC",
                "write.orc.compression-codec", "zlib",
                "write.orc.bloom.filter.columns", "x,y",
                "write.parquet.compression-codec", "zstd"));
        assertThat(TableUtil.formatVersion(table)).isEqualTo(2);
        assertThat(table.sortOrder().isSorted()).isTrue();
        assertThat(table.schema().identifierFieldNames()).containsExactly("x");
        assertFails("ALTER TABLE def_tuned SET PROPERTIES format_version = 1", INVALID_TABLE_PROPERTY, "downgrade");
        assertFails("ALTER TABLE def_tuned SET PROPERTIES location = 'file:///x'", NOT_SUPPORTED, "location");
        run("ALTER TABLE def_tuned SET PROPERTIES sorted_by = DEFAULT, identifier_fields = DEFAULT");
        assertThat(load("def_tuned").sortOrder().isSorted()).isFalse();
        assertThat(load("def_tuned").schema().identifierFieldIds()).isEmpty();
    }

    @Test
    public void testMistakesAreNamed()
    {
        Map<String, String> mistakes = ImmutableMap.<String, String>builder()
                .put("partitioning = ARRAY['nowhere']", "nowhere")
                .put("partitioning = ARRAY['hour(d)']", "column 'd' of type date")
                .put("partitioning = ARRAY['bucket(x, 99999999999)']", "bucket")
                .put("partitioning = ARRAY['day(d']", "day(d")
                .put("partitioning = ARRAY['day(d)', 'days(d)']", "Duplicate")
                .put("partitioning = ARRAY['a.element']", "array")
                .put("partitioning = ARRAY[NULL]", "null")
                .put("sorted_by = ARRAY['x sideways']", "sideways")
                .put("identifier_fields = ARRAY['x']", "x")
                .put("format_version = 4", "format_version must be between 1 and 3")
                .put("max_previous_versions = 0", "max_previous_versions")
                .put("parquet_writer_row_group_size = '3GB'", "parquet_writer_row_group_size")
                .put("orc_bloom_filter_columns = ARRAY['x']", "orc_bloom_filter_columns")
                .put("data_location = 'relative'", "data_location")
                .put("extra_properties = MAP(ARRAY['write.location-provider.impl'], ARRAY['x'])", "location-provider")
                .put("extra_properties = MAP(ARRAY['uuid'], ARRAY['x'])", "uuid")
                .put("extra_properties = MAP(ARRAY['k'], ARRAY[NULL])", "'k'")
                .put("extra_properties = MAP(ARRAY['commit.retry.min-wait-ms'], ARRAY['soon'])", "soon")
                .put("extra_properties = MAP(ARRAY['write.merge.mode'], ARRAY['fast'])", "copy-on-write")
                .put("extra_properties = MAP(ARRAY['gc.enabled'], ARRAY['no'])", "gc.enabled")
                .put("extra_properties_entries = ARRAY[ARRAY['k']]", "key and a value")
                .buildOrThrow();
        run("CREATE TABLE def_plain (x integer, d date, a array(integer))");
        mistakes.forEach((property, text) -> {
            assertFails("CREATE TABLE def_bad (LIKE def_plain) WITH (%s)".formatted(property), INVALID_TABLE_PROPERTY, text);
            assertFails("ALTER TABLE def_plain SET PROPERTIES " + property, INVALID_TABLE_PROPERTY, text);
        });
        assertFails("CREATE TABLE def_bad (x integer) WITH (parquet_bloom_filter_columns = ARRAY['nowhere'])", COLUMN_NOT_FOUND, "nowhere");
        assertFails("CREATE TABLE def_bad (x json)", NOT_SUPPORTED, "column 'x'");
        assertFails("CREATE TABLE def_bad (x row(integer))", NOT_SUPPORTED, "column 'x'");
        assertFails("CREATE TABLE def_bad (x row(y date), \"x.y\" date)", INVALID_TABLE_PROPERTY, "x.y");
        assertFails("CREATE TABLE def_bad (x %sdate%s)".formatted("array(".repeat(65), ")".repeat(65)), ICEBERG_LIMIT_EXCEEDED, "'x'");
        assertThat(lines("SHOW TABLES")).doesNotContain("def_bad");
    }

    @Test
    public void testCatalogDefaults()
    {
        Map<String, String> properties = new HashMap<>(TestingLake.catalogProperties(lake().root()));
        properties.putAll(Map.of(
                "iceberg.file-format", "AVRO",
                "iceberg.format-version", "1",
                "iceberg.compression-codec", "NONE",
                "iceberg.max-commit-retry", "11",
                "iceberg.allowed-extra-properties", "team"));
        lake().runner().createCatalog("def_defaulted", "serac", properties);
        run("CREATE TABLE def_defaulted.db.def_configured (x integer) WITH (extra_properties = MAP(ARRAY['team'], ARRAY['red']))");
        assertThat(TableUtil.formatVersion(load("def_configured"))).isEqualTo(1);
        assertThat(load("def_configured").properties())
                .containsAllEntriesOf(Map.of("write.format.default", "AVRO", "write.avro.compression-codec", "uncompressed", "commit.retry.num-retries", "11", "team", "red"));
        assertFails("ALTER TABLE def_defaulted.db.def_configured SET PROPERTIES extra_properties = MAP(ARRAY['other'], ARRAY['1'])", INVALID_TABLE_PROPERTY, "[other]");
    }

    @Test
    public void testSchemas()
    {
        String location = "file://" + lake().root().resolve("placed");
        run("CREATE SCHEMA def_placed WITH (location = '%s')".formatted(location), "CREATE TABLE def_placed.t (x date)", "CREATE VIEW def_placed.v AS SELECT 1 AS x");
        assertThat((String) lake().value("SHOW CREATE SCHEMA def_placed")).contains("location = '%s'".formatted(location));
        assertThat((String) lake().value("SHOW CREATE TABLE def_placed.t")).contains("location = '%s/t".formatted(location));
        run("DROP SCHEMA def_placed CASCADE");
        assertThat(lines("SHOW SCHEMAS")).doesNotContain("def_placed");
    }
}
