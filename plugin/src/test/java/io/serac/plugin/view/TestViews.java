package io.serac.plugin.view;

import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.view.View;
import org.testng.annotations.Test;

import static io.serac.common.SeracErrorCode.ICEBERG_UNSUPPORTED_VIEW_DIALECT;
import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.ddl.Statements.assertBothRead;
import static io.serac.plugin.ddl.Statements.assertFails;
import static io.serac.plugin.ddl.Statements.iceberg;
import static io.serac.plugin.ddl.Statements.lines;
import static io.serac.plugin.ddl.Statements.run;
import static io.serac.plugin.ddl.Statements.runBundled;
import static org.assertj.core.api.Assertions.assertThat;

public class TestViews
{
    @Test
    public void testBothConnectorsReadEachOthersViews()
    {
        runBundled("CREATE TABLE view_base AS SELECT 1 AS k", "CREATE VIEW view_theirs COMMENT 'theirs' SECURITY INVOKER AS SELECT k + 1 AS k FROM view_base");
        run("CREATE SCHEMA view_other", "CREATE VIEW view_other.ours COMMENT 'ours' AS SELECT k, 'abc' AS text FROM view_theirs", "COMMENT ON COLUMN view_other.ours.k IS 'key'");
        assertBothRead("SELECT * FROM view_other.ours", "2|abc");
        assertBothRead("SELECT comment FROM information_schema.columns WHERE table_schema = 'view_other'", "key", "null");
        assertThat((String) lake().value("SHOW CREATE VIEW view_theirs")).contains("COMMENT 'theirs' SECURITY INVOKER");
        assertThat(lake().rows(lake().bundled(), "SHOW CREATE VIEW view_other.ours").toString()).contains("COMMENT 'ours' SECURITY DEFINER");
    }

    @Test
    public void testLocation()
    {
        String location = "file://" + lake().root().resolve("view-home");
        run("CREATE VIEW view_placed WITH (location = '%s') AS SELECT 1 AS x".formatted(location));
        assertThat(iceberg().loadView(TableIdentifier.of("db", "view_placed")).location()).isEqualTo(location);
        assertThat((String) lake().value("SHOW CREATE VIEW view_placed")).contains("location = '%s'".formatted(location));
    }

    @Test
    public void testTypesThatIcebergLacks()
    {
        run("CREATE VIEW view_typed AS SELECT TINYINT '1' AS a, JSON '[]' AS b, TIMESTAMP '2020-01-01 00:00:00.123' AS c, ROW(1, 'x') AS d", "COMMENT ON COLUMN view_typed.a IS 'small'");
        assertThat(lines("SELECT typeof(a), typeof(b), typeof(c), typeof(d) FROM view_typed")).containsExactly("tinyint|json|timestamp(3)|row(integer, varchar(1))");
        runBundled("CREATE OR REPLACE VIEW view_typed AS SELECT DATE '2020-01-01' AS a");
        assertBothRead("SELECT * FROM view_typed", "2020-01-01");
    }

    @Test
    public void testOtherDialects()
    {
        Schema schema = new Schema(Types.NestedField.optional(1, "x", Types.IntegerType.get()));
        iceberg().buildView(TableIdentifier.of("db", "view_spark")).withSchema(schema).withDefaultNamespace(Namespace.of("db")).withQuery("spark", "SELECT 1 x").create();
        View both = iceberg().buildView(TableIdentifier.of("db", "view_both"))
                .withSchema(schema)
                .withDefaultNamespace(Namespace.of("db"))
                .withQuery("spark", "SELECT 1 x")
                .withQuery("Trino", "SELECT 2 x")
                .create();
        assertFails("SELECT * FROM view_spark", ICEBERG_UNSUPPORTED_VIEW_DIALECT, "'spark'");
        assertThat(lines("SELECT table_name FROM information_schema.views WHERE table_schema = 'db'")).contains("view_both").doesNotContain("view_spark");
        run("COMMENT ON COLUMN view_both.x IS 'note'", "DROP VIEW view_spark");
        assertThat(lines("SELECT * FROM view_both")).containsExactly("2");
        assertThat(iceberg().loadView(TableIdentifier.of("db", "view_both")).currentVersion().representations()).isEqualTo(both.currentVersion().representations());
        assertThat(lines("SHOW TABLES")).contains("view_both").doesNotContain("view_spark");
    }
}
