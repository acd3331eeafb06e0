package io.serac.plugin.ddl;

import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.testng.annotations.Test;

import java.util.stream.Stream;

import static io.serac.plugin.ddl.Statements.assertBothRead;
import static io.serac.plugin.ddl.Statements.assertFails;
import static io.serac.plugin.ddl.Statements.lines;
import static io.serac.plugin.ddl.Statements.load;
import static io.serac.plugin.ddl.Statements.run;
import static io.serac.plugin.ddl.Statements.runBundled;
import static io.trino.spi.StandardErrorCode.COLUMN_NOT_FOUND;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;

public class TestSchemaEvolution
{
    @Test
    public void testValuesFollowTheirFields()
    {
        runBundled("CREATE TABLE evo_ids AS SELECT CAST(ROW(3, 4) AS row(w integer, h integer)) AS dim, 'x' AS note, 7 AS n");
        run(
                "ALTER TABLE evo_ids RENAME COLUMN dim.w TO width",
                "ALTER TABLE evo_ids DROP COLUMN note",
                "ALTER TABLE evo_ids ADD COLUMN note varchar FIRST",
                "ALTER TABLE evo_ids ALTER COLUMN dim.h SET DATA TYPE bigint",
                "ALTER TABLE evo_ids EXECUTE move_column(name => 'N', after => 'note')",
                "ALTER TABLE evo_ids EXECUTE move_column(name => 'dim.width', after => 'h')");
        assertBothRead("SELECT *, dim.width FROM evo_ids", "null|7|[4, 3]|3");
        run("ALTER TABLE evo_ids ALTER COLUMN dim SET DATA TYPE row(width bigint, depth date)", "ALTER TABLE evo_ids EXECUTE move_column('dim')");
        assertBothRead("SELECT * FROM evo_ids", "[3, null]|null|7");
    }

    @Test
    public void testNamesInOtherLetterCase()
    {
        run("CREATE TABLE evo_case (a integer, s row(\"Id\" integer, z date))");
        load("evo_case").updateSchema().renameColumn("a", "Alpha").renameColumn("s", "Struct").commit();
        run(
                "ALTER TABLE evo_case ADD COLUMN b date AFTER alpha",
                "ALTER TABLE evo_case ADD COLUMN struct.c date",
                "ALTER TABLE evo_case ALTER COLUMN struct.id SET DATA TYPE bigint",
                "COMMENT ON COLUMN evo_case.alpha IS 'note'",
                "ALTER TABLE evo_case SET PROPERTIES partitioning = ARRAY['alpha', 'struct.id']");
        assertThat(load("evo_case").schema().idToName().values()).containsExactlyInAnyOrder("Alpha", "b", "Struct", "Struct.Id", "Struct.z", "Struct.c");
        assertThat(load("evo_case").spec().fields()).extracting(PartitionField::name).containsExactly("Alpha", "Struct.Id");
    }

    @Test
    public void testDefaultsOfNewColumns()
    {
        runBundled("CREATE TABLE evo_default WITH (format_version = 3) AS SELECT 1 AS k");
        run("ALTER TABLE evo_default ADD COLUMN tier varchar DEFAULT 'basic' NOT NULL", "ALTER TABLE evo_default ALTER COLUMN tier SET DEFAULT 'gold'");
        runBundled("INSERT INTO evo_default (k) VALUES 2");
        run("ALTER TABLE evo_default ALTER COLUMN tier DROP DEFAULT", "ALTER TABLE evo_default ALTER COLUMN tier DROP NOT NULL");
        runBundled("INSERT INTO evo_default (k) VALUES 3");
        assertBothRead("SELECT * FROM evo_default", "1|basic", "2|gold", "3|null");
    }

    @Test
    public void testPropertiesFollowTheirColumns()
    {
        run(
                """
                CREATE TABLE evo_properties (a integer NOT NULL, b integer, s row(x integer)) WITH (parquet_bloom_filter_columns = ARRAY['a', 'b'], identifier_fields = ARRAY['a'],
                    extra_properties = MAP(ARRAY['write.metadata.metrics.column.s.x', 'write.parquet.bloom-filter-fpp.column.a'], ARRAY['none', '0.1']))""",
                "ALTER TABLE evo_properties RENAME COLUMN a TO c",
                "ALTER TABLE evo_properties RENAME COLUMN s TO t",
                "ALTER TABLE evo_properties DROP COLUMN b");
        assertThat(load("evo_properties").properties().keySet()).filteredOn(key -> key.contains(".column."))
                .containsExactlyInAnyOrder("write.parquet.bloom-filter-enabled.column.c", "write.parquet.bloom-filter-fpp.column.c", "write.metadata.metrics.column.t.x");
        assertThat(load("evo_properties").schema().identifierFieldNames()).containsExactly("c");
    }

    @Test
    public void testMappedNamesStayWithTheirFirstField()
    {
        run("CREATE TABLE evo_mapped (a integer, b integer, gone integer, s row(x integer))");
        Table table = load("evo_mapped");
        table.updateProperties().set(TableProperties.DEFAULT_NAME_MAPPING, NameMappingParser.toJson(MappingUtil.create(table.schema()))).commit();
        run(
                "ALTER TABLE evo_mapped RENAME COLUMN a TO spare",
                "ALTER TABLE evo_mapped RENAME COLUMN b TO a",
                "ALTER TABLE evo_mapped RENAME COLUMN spare TO b",
                "ALTER TABLE evo_mapped DROP COLUMN gone",
                "ALTER TABLE evo_mapped ADD COLUMN gone integer",
                "ALTER TABLE evo_mapped RENAME COLUMN s.x TO y",
                "ALTER TABLE evo_mapped ADD COLUMN fresh integer");
        NameMapping mapping = NameMappingParser.fromJson(load("evo_mapped").properties().get(TableProperties.DEFAULT_NAME_MAPPING));
        assertThat(Stream.of("a", "b", "gone", "s.x", "s.y", "fresh").map(name -> mapping.find(name).id())).containsExactly(1, 2, 3, 5, 5, 7);
    }

    @Test
    public void testRefusals()
    {
        run("""
                CREATE TABLE evo_refused (id bigint NOT NULL, p row(q date), o integer, m map(row(k integer), date))
                WITH (partitioning = ARRAY['p.q'], sorted_by = ARRAY['o'], identifier_fields = ARRAY['id'])""");
        assertFails("ALTER TABLE evo_refused DROP COLUMN id", NOT_SUPPORTED, "identifier_fields");
        assertFails("ALTER TABLE evo_refused DROP COLUMN p", NOT_SUPPORTED, "partitioned by 'p'");
        assertFails("ALTER TABLE evo_refused DROP COLUMN o", NOT_SUPPORTED, "sorted_by");
        assertFails("ALTER TABLE evo_refused ALTER COLUMN id DROP NOT NULL", NOT_SUPPORTED, "identifier");
        assertFails("ALTER TABLE evo_refused ALTER COLUMN id SET DATA TYPE integer", NOT_SUPPORTED, "id: long -> int");
        assertFails("ALTER TABLE evo_refused ALTER COLUMN o SET DATA TYPE array(integer)", NOT_SUPPORTED, "'o'");
        assertFails("ALTER TABLE evo_refused ALTER COLUMN m.key.k SET DATA TYPE bigint", NOT_SUPPORTED, "map keys");
        assertFails("ALTER TABLE evo_refused ADD COLUMN \"p.q\" date", NOT_SUPPORTED, "p.q");
        assertFails("ALTER TABLE evo_refused EXECUTE move_column(name => 'o', after => 'nowhere')", COLUMN_NOT_FOUND, "nowhere");
        assertFails("ALTER TABLE evo_refused EXECUTE move_column(name => 'o', after => 'p.q')", NOT_SUPPORTED, "different struct");
        assertThat(lines("SELECT count(*) FROM \"evo_refused$metadata_log_entries\"")).containsExactly("1");
    }
}
