package io.serac.plugin;

import io.trino.Session;
import io.trino.plugin.tpch.TpchPlugin;
import io.trino.testing.BaseConnectorTest;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.MaterializedResult;
import io.trino.testing.QueryRunner;
import io.trino.testing.TestingConnectorBehavior;
import io.trino.testing.sql.TestTable;
import org.junit.jupiter.api.Test;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

import static io.trino.spi.type.VarcharType.VARCHAR;
import static io.trino.testing.QueryAssertions.copyTpchTables;
import static io.trino.testing.TestingSession.testSessionBuilder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/// Trino's contract for connectors, on three nodes. Each override says how Iceberg differs from what the suite assumes.
public class TestSeracConnectorTest
        extends BaseConnectorTest
{
    private static final String VERSION_3 = " WITH (format_version = 3)";

    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        QueryRunner runner = DistributedQueryRunner.builder(testSessionBuilder().setCatalog("lake").setSchema("tpch").build()).setWorkerCount(2).build();
        runner.installPlugin(new TpchPlugin());
        runner.installPlugin(new SeracPlugin());
        runner.createCatalog("tpch", "tpch");
        runner.createCatalog("lake", "serac", TestingLake.catalogProperties(Files.createTempDirectory(Path.of("target").toAbsolutePath(), "contract")));
        runner.execute("CREATE SCHEMA tpch");
        copyTpchTables(runner, "tpch", "tiny", REQUIRED_TPCH_TABLES);
        return runner;
    }

    @Override
    protected boolean hasBehavior(TestingConnectorBehavior behavior)
    {
        return switch (behavior) {
            case SUPPORTS_CREATE_OR_REPLACE_TABLE, SUPPORTS_REPORTING_WRITTEN_BYTES -> true;
            // Other snapshots and branches would have no value for the column, so it needs a default
            case SUPPORTS_ADD_COLUMN_NOT_NULL_CONSTRAINT -> false;
            // The connector uses them to read less, and Trino still applies them
            case SUPPORTS_LIMIT_PUSHDOWN, SUPPORTS_TOPN_PUSHDOWN -> false;
            // A view stays in the schema of its storage table
            case SUPPORTS_RENAME_MATERIALIZED_VIEW_ACROSS_SCHEMAS -> false;
            default -> super.hasBehavior(behavior);
        };
    }

    /// Defaults came with format version 3.
    @Override
    protected TestTable newTrinoTable(String namePrefix, String definition, List<String> rows)
    {
        return super.newTrinoTable(namePrefix, namePrefix.contains("default") ? definition + VERSION_3 : definition, rows);
    }

    @Override
    protected void createTableForWrites(String createTable, String tableName, Optional<String> primaryKey, OptionalInt updateCount)
    {
        super.createTableForWrites(createTable.contains(" DEFAULT ") ? createTable + VERSION_3 : createTable, tableName, primaryKey, updateCount);
    }

    @Override
    protected TestTable createTableWithDefaultColumns()
    {
        return newTrinoTable("test_defaults", "(col_required bigint NOT NULL, col_nullable bigint, col_default bigint DEFAULT 43, col_nonnull_default bigint DEFAULT 42 NOT NULL, col_required2 bigint NOT NULL)");
    }

    /// Iceberg's strings have no length.
    @Override
    protected MaterializedResult getDescribeOrdersResult()
    {
        MaterializedResult.Builder result = MaterializedResult.resultBuilder(getSession(), VARCHAR, VARCHAR, VARCHAR, VARCHAR);
        super.getDescribeOrdersResult().forEach(row -> result.row(row.getField(0), ((String) row.getField(1)).replaceAll("\\(\\d+\\)", ""), "", ""));
        return result.build();
    }

    @Test
    @Override
    public void testShowCreateTable()
    {
        assertThat((String) computeScalar("SHOW CREATE TABLE region")).matches("""
                \\QCREATE TABLE lake.tpch.region (
                   regionkey bigint,
                   name varchar,
                   comment varchar
                )
                WITH (
                   compression_codec = 'ZSTD',
                   format = 'PARQUET',
                   format_version = 2,
                   location = '\\Efile:.*/tpch/region-\\w+'
                \\)""");
    }

    /// A char is stored as a varchar, without its padding.
    @Test
    @Override
    public void testCharVarcharComparison()
    {
        try (TestTable table = newTrinoTable("test_char", "(k, v) AS VALUES (1, CAST(NULL AS char(3))), (2, CAST('   ' AS char(3))), (3, CAST('x  ' AS char(3)))")) {
            assertQuery("SELECT k, v FROM %s WHERE v IN ('', 'x')".formatted(table.getName()), "VALUES (2, ''), (3, 'x')");
            assertQueryReturnsEmptyResult("SELECT k FROM %s WHERE v = 'x '".formatted(table.getName()));
        }
    }

    /// Iceberg finds fields by name, in any letter case, so such a table cannot be created.
    @Test
    @Override
    public void testDropRowFieldWhenDuplicates()
    {
        assertThatThrownBy(super::testDropRowFieldWhenDuplicates).hasMessage("Field name 'a' specified more than once");
    }

    /// As [#testDropRowFieldWhenDuplicates].
    @Test
    @Override
    public void testDropAmbiguousRowFieldCaseSensitivity()
    {
        assertThatThrownBy(super::testDropAmbiguousRowFieldCaseSensitivity).hasMessage("Field name 'some_field' specified more than once");
    }

    /// Iceberg never changes a map's keys.
    @Test
    @Override
    public void testSetFieldMapKeyType()
    {
        assertThatThrownBy(super::testSetFieldMapKeyType).hasMessageContaining("Cannot alter map keys");
    }

    /// As [#testSetFieldMapKeyType].
    @Test
    @Override
    public void testSetNestedFieldMapKeyType()
    {
        assertThatThrownBy(super::testSetNestedFieldMapKeyType).hasMessageContaining("Cannot alter map keys");
    }

    @Override
    protected Optional<SetColumnTypeSetup> filterSetColumnTypesDataProvider(SetColumnTypeSetup setup)
    {
        return switch (setup.sourceColumnType() + " -> " + setup.newColumnType()) {
            // Accepted, but the column stays a varchar without a length
            case "varchar(100) -> varchar(50)" -> Optional.empty();
            // Iceberg only widens, has none of these target types, and never changes a map's keys
            case "tinyint -> smallint", "bigint -> integer", "bigint -> smallint", "bigint -> tinyint", "decimal(5,3) -> decimal(5,2)",
                 "time(6) -> time(3)", "timestamp(6) -> timestamp(3)", "char(25) -> char(20)", "varchar -> char(20)",
                 "map(integer, varchar) -> map(bigint, varchar)" -> Optional.of(setup.asUnsupported());
            // The instant is stored, not the zone
            case "timestamp(3) with time zone -> timestamp(6) with time zone" -> Optional.of(setup.withNewValueLiteral("TIMESTAMP '2020-02-12 14:03:00.123000 UTC'"));
            default -> Optional.of(setup);
        };
    }

    @Override
    protected Optional<SetColumnTypeSetup> filterSetFieldTypesDataProvider(SetColumnTypeSetup setup)
    {
        return filterSetColumnTypesDataProvider(setup);
    }

    @Override
    protected void verifySetColumnTypeFailurePermissible(Throwable e)
    {
        assertThat(e).hasMessageMatching("Cannot change the type of column .*|Type not supported for Iceberg: .*");
    }

    @Override
    protected void verifySetFieldTypeFailurePermissible(Throwable e)
    {
        verifySetColumnTypeFailurePermissible(e);
    }

    @Override
    protected void verifyVersionedQueryFailurePermissible(Exception e)
    {
        assertThat(e).hasMessageMatching("Unsupported type for .*version: .*|No version history table .*|Table .* has no snapshot with ID .*|Cannot find snapshot with reference name: .*");
    }

    @Override
    protected void verifyConcurrentUpdateFailurePermissible(Exception e)
    {
        assertThat(e).hasMessageContaining("because of a concurrent change; retry the statement");
    }

    @Override
    protected String errorMessageForInsertIntoNotNullColumn(String columnName)
    {
        return "NULL value not allowed for NOT NULL column: " + columnName;
    }

    /// The suite's files are so small that the request for the footer fetches all of them.
    @Override
    protected boolean supportsPhysicalPushdown()
    {
        return false;
    }

    @Override
    protected Session withoutSmallFileThreshold(Session session)
    {
        return session;
    }
}
