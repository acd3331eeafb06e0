package io.serac.plugin.materialized;

import io.serac.plugin.LocalFileIo;
import io.serac.plugin.TestingLake;
import io.trino.Session;
import org.apache.iceberg.catalog.TableIdentifier;
import org.testng.annotations.Test;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;

import static io.serac.common.SeracErrorCode.ICEBERG_COMMIT_ERROR;
import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.ddl.Statements.assertFails;
import static io.serac.plugin.ddl.Statements.iceberg;
import static io.serac.plugin.ddl.Statements.lines;
import static io.serac.plugin.ddl.Statements.load;
import static io.serac.plugin.ddl.Statements.run;
import static io.serac.plugin.maintenance.Meanwhile.meanwhile;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.VIEW_IS_STALE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/// A view made by [#strict] is read from its storage or not at all, so a wrong verdict on its freshness shows.
public class TestMaterializedViews
{
    @Test
    public void testOnlyAppendsAreRefreshedIncrementally()
    {
        run("CREATE TABLE mv_log (k integer)", "INSERT INTO mv_log VALUES 1, 2, -1");
        strict("mv_positive", "SELECT k * 10 AS k FROM mv_log WHERE k > 0");
        assertThat(refresh("mv_positive")).isZero();

        run("INSERT INTO mv_log VALUES 3, -3", "ALTER TABLE mv_log EXECUTE optimize", "INSERT INTO mv_log VALUES 4");
        assertStale("mv_positive");
        assertThat(refresh("mv_positive")).isEqualTo(2);
        assertThat(lines("TABLE mv_positive")).containsExactlyInAnyOrder("10", "20", "30", "40");

        run("DELETE FROM mv_log WHERE k = 1", "INSERT INTO mv_log VALUES 5");
        assertThat(refresh("mv_positive")).isEqualTo(4);
        long kept = load("mv_log").currentSnapshot().parentId();
        run("ALTER TABLE mv_log EXECUTE rollback_to_snapshot(%s)".formatted(kept), "INSERT INTO mv_log VALUES 6");
        assertThat(refresh("mv_positive")).isEqualTo(4);
        run("INSERT INTO mv_log VALUES 7");
        assertThat(lake().rows(lake().session("incremental_refresh_enabled", "false"), "REFRESH MATERIALIZED VIEW mv_positive")).containsExactly(List.of(5L));
        assertThat(lines("TABLE mv_positive")).containsExactlyInAnyOrder("20", "30", "40", "60", "70");
        assertThat(lines("SELECT operation FROM \"mv_positive$snapshots\" ORDER BY committed_at DESC LIMIT 4")).containsExactly("overwrite", "overwrite", "overwrite", "append");
    }

    @Test
    public void testAppendsThatMergeManifests()
    {
        run("CREATE TABLE mv_merged WITH (extra_properties = MAP(ARRAY['commit.manifest.min-count-to-merge'], ARRAY['2'])) AS SELECT 1 AS k");
        strict("mv_merged_copy", "TABLE mv_merged");
        run("INSERT INTO mv_merged VALUES 2", "INSERT INTO mv_merged VALUES 3");
        assertThat(lines("SELECT existing_data_files_count FROM \"mv_merged$manifests\"")).containsExactly("2");
        assertThat(refresh("mv_merged_copy")).isEqualTo(2);
        assertThat(lines("TABLE mv_merged_copy")).containsExactlyInAnyOrder("1", "2", "3");
    }

    @Test
    public void testHiddenColumnsFollowCompaction()
    {
        run("CREATE TABLE mv_filed AS SELECT 1 AS k", "INSERT INTO mv_filed VALUES 2");
        strict("mv_paths", "SELECT k, \"$path\" AS path FROM mv_filed");
        run("ALTER TABLE mv_filed EXECUTE optimize", "REFRESH MATERIALIZED VIEW mv_paths");
        assertThat(lines("TABLE mv_paths")).containsExactlyInAnyOrderElementsOf(lines("SELECT k, \"$path\" FROM mv_filed"));
    }

    @Test
    public void testRefreshStopsAtTheSnapshotThatTheQueryNames()
    {
        run("CREATE TABLE mv_timeline AS SELECT 10 AS k");
        run("CREATE MATERIALIZED VIEW mv_pinned AS SELECT * FROM mv_timeline FOR VERSION AS OF " + load("mv_timeline").currentSnapshot().snapshotId());
        run("REFRESH MATERIALIZED VIEW mv_pinned", "INSERT INTO mv_timeline VALUES 20", "REFRESH MATERIALIZED VIEW mv_pinned", "REFRESH MATERIALIZED VIEW mv_pinned");
        assertThat(lines("TABLE " + storage("mv_pinned"))).containsExactly("10");
    }

    @Test
    public void testViewOfABranch()
    {
        run("CREATE TABLE mv_branched AS SELECT 1 AS k", "CREATE BRANCH side IN TABLE mv_branched");
        strict("mv_side", "SELECT * FROM mv_branched FOR VERSION AS OF 'side'");
        run("INSERT INTO mv_branched@side VALUES 2");
        assertStale("mv_side");
        assertThat(refresh("mv_side")).isEqualTo(1);
        run("INSERT INTO mv_branched VALUES 3");
        assertThat(lines("TABLE mv_side")).containsExactlyInAnyOrder("1", "2");
    }

    @Test
    public void testChangesThatMakeNoSnapshot()
    {
        run("CREATE TABLE mv_shaped AS SELECT 1 AS k, 2 AS v", "CREATE VIEW mv_between AS SELECT k, v FROM mv_shaped");
        strict("mv_top", "TABLE mv_between");
        run("ALTER TABLE mv_shaped ADD COLUMN other integer", "COMMENT ON COLUMN mv_top.k IS 'key'", "COMMENT ON VIEW mv_between IS 'note'");
        assertThat(lines("TABLE mv_top")).containsExactly("1|2");

        run("ALTER TABLE mv_shaped DROP COLUMN v", "ALTER TABLE mv_shaped ADD COLUMN v integer");
        assertStale("mv_top");
        refresh("mv_top");
        assertThat(lines("TABLE mv_top")).containsExactly("1|null");

        run("CREATE OR REPLACE VIEW mv_between AS SELECT k + 1 AS k, v FROM mv_shaped");
        assertStale("mv_top");
        refresh("mv_top");
        assertThat(lines("TABLE mv_top")).containsExactly("2|null");
    }

    @Test
    public void testViewOfAMaterializedView()
    {
        run("CREATE TABLE mv_ground AS SELECT 1 AS k", "CREATE MATERIALIZED VIEW mv_lower GRACE PERIOD INTERVAL '0' SECOND AS TABLE mv_ground", "REFRESH MATERIALIZED VIEW mv_lower");
        strict("mv_upper", "TABLE mv_lower");
        assertThat(lines("TABLE mv_upper")).containsExactly("1");
        run("INSERT INTO mv_ground VALUES 2");
        assertStale("mv_upper");
        refresh("mv_upper");
        assertThat(lines("TABLE mv_upper")).containsExactlyInAnyOrder("1", "2");
    }

    @Test
    public void testSourcesThatCannotBeTracked()
    {
        run("CREATE TABLE mv_dice AS SELECT 1 AS k", "CREATE VIEW mv_clock AS SELECT current_date AS day FROM mv_dice");
        Map<String, String> queries = Map.of(
                "mv_random", "SELECT k + random() AS k FROM mv_dice",
                "mv_recent", "SELECT k FROM mv_dice WHERE year(now()) > k",
                "mv_dated", "TABLE mv_clock",
                "mv_ancestral", "SELECT max(snapshot_id) AS k FROM mv_dice, TABLE(system.ancestors_of('db', 'mv_dice'))",
                "mv_foreign", "SELECT count(*) AS k FROM tpch.tiny.region",
                "mv_inspecting", "SELECT count(*) AS k FROM \"mv_dice$files\"",
                "mv_generated", "SELECT * FROM TABLE(sequence(1, 1))");
        queries.forEach((view, query) -> {
            strict(view, query);
            assertThat(lines("SELECT freshness FROM system.metadata.materialized_views WHERE catalog_name = 'lake' AND schema_name = 'db' AND name = '%s'".formatted(view))).as(view).containsExactly("UNKNOWN");
            assertThat(refresh(view)).isEqualTo(1);
            assertThat(lines("TABLE " + storage(view))).hasSize(1);
        });
    }

    @Test
    public void testStorageChangedByHand()
    {
        run("CREATE TABLE mv_plain AS SELECT 1 AS k");
        strict("mv_touched", "TABLE mv_plain");
        run("INSERT INTO mv_plain VALUES 2", "REFRESH MATERIALIZED VIEW mv_touched", "ALTER TABLE %s EXECUTE optimize".formatted(storage("mv_touched")));
        assertThat(lines("SELECT count(*), count(DISTINCT k) FROM mv_touched, \"mv_touched$files\"")).containsExactly("2|2");
        run("INSERT INTO %s VALUES 9".formatted(storage("mv_touched")));
        assertStale("mv_touched");
        assertThat(refresh("mv_touched")).isEqualTo(2);

        run("DROP TABLE " + storage("mv_touched"));
        assertStale("mv_touched");
        run("DROP MATERIALIZED VIEW mv_touched");
        assertThat(lines("SHOW TABLES")).doesNotContain("mv_touched");
    }

    @Test
    public void testRacesWithARefresh()
    {
        AtomicReference<Runnable> interference = new AtomicReference<>(() -> {});
        // Only the row "late" runs it
        String value = meanwhile("k", () -> interference.get().run());
        run("CREATE TABLE mv_raced AS SELECT 'early' AS k");
        strict("mv_racing", "SELECT IF(k = 'late', %s, k) AS k FROM mv_raced".formatted(value));
        run("INSERT INTO mv_raced VALUES 'late'");
        interference.set(() -> refresh("mv_racing"));
        assertFails("REFRESH MATERIALIZED VIEW mv_racing", ICEBERG_COMMIT_ERROR, "have changed");
        assertThat(lines("TABLE mv_racing")).containsExactlyInAnyOrder("early", "late");

        String replacing = meanwhile("k", () -> run("CREATE OR REPLACE MATERIALIZED VIEW mv_racing AS SELECT upper(k) AS k FROM mv_raced"));
        run("CREATE OR REPLACE MATERIALIZED VIEW mv_racing AS SELECT %s AS k FROM mv_raced".formatted(replacing));
        assertFails("REFRESH MATERIALIZED VIEW mv_racing", ICEBERG_COMMIT_ERROR, "was replaced");
        assertThat(lines("TABLE mv_racing")).containsExactlyInAnyOrder("EARLY", "LATE");

        strict("mv_overtaken", "SELECT %s AS k FROM mv_raced".formatted(meanwhile("k", () -> run("INSERT INTO mv_raced VALUES 'last'"))));
        assertStale("mv_overtaken");
        assertThat(refresh("mv_overtaken")).isEqualTo(1);
    }

    @Test
    public void testRefreshFromAnotherSchema()
    {
        run("CREATE SCHEMA mv_elsewhere", "CREATE TABLE mv_twin AS SELECT 1 AS k", "CREATE TABLE mv_elsewhere.mv_twin AS SELECT 2 AS k");
        run("CREATE MATERIALIZED VIEW mv_unqualified AS TABLE mv_twin", "CREATE MATERIALIZED VIEW mv_qualified AS TABLE mv_elsewhere.mv_twin", "REFRESH MATERIALIZED VIEW mv_qualified");
        Session elsewhere = Session.builder(lake().runner().getDefaultSession()).setSchema("mv_elsewhere").build();
        assertThatThrownBy(() -> lake().rows(elsewhere, "REFRESH MATERIALIZED VIEW db.mv_unqualified")).hasMessageContaining("Run USE db first");
        assertThat(lines("SELECT * FROM mv_unqualified, mv_qualified")).containsExactly("1|2");
    }

    @Test
    public void testDefinition()
    {
        run("CREATE SCHEMA mv_home", "CREATE TABLE mv_home.\"a,b=c\" AS SELECT TIMESTAMP '2026-01-02 03:04:05 UTC' AS at, 1 AS k");
        run("""
                CREATE MATERIALIZED VIEW mv_home.daily GRACE PERIOD INTERVAL '1' HOUR WHEN STALE FAIL COMMENT 'by day' WITH (format = 'ORC', partitioning = ARRAY['day(at)'])
                AS SELECT at, at AT TIME ZONE 'Asia/Tokyo' AS there, k FROM mv_home."a,b=c\"""");
        run("ALTER MATERIALIZED VIEW mv_home.daily SET PROPERTIES sorted_by = ARRAY['k']", "REFRESH MATERIALIZED VIEW mv_home.daily", "ALTER MATERIALIZED VIEW mv_home.daily RENAME TO mv_home.days");
        assertThat(lines("SELECT CAST(there AS varchar) FROM mv_home.days")).containsExactly("2026-01-02 12:04:05.000000 Asia/Tokyo");
        assertThat(lines("SELECT partition.at_day, file_format FROM mv_home.\"days$files\"")).containsExactly("2026-01-02|ORC");
        assertThat(lines("SELECT name, freshness, comment FROM system.metadata.materialized_views WHERE catalog_name = 'lake' AND schema_name = 'mv_home'")).containsExactly("days|FRESH|by day");
        assertThat(lines("SELECT table_name FROM information_schema.views WHERE table_schema = 'mv_home'")).isEmpty();
        // To other engines it is an ordinary view
        assertThat(lake().rows(lake().bundled(), "SELECT k FROM mv_home.days")).containsExactly(List.of(1));

        String definition = (String) lake().value("SHOW CREATE MATERIALIZED VIEW mv_home.days");
        assertThat(definition).contains("GRACE PERIOD INTERVAL '0 1:00:00' DAY TO SECOND", "WHEN STALE FAIL", "'day(at)'", "sorted_by", "storage_schema = 'mv_home'");
        run(definition.replace("CREATE", "CREATE OR REPLACE"));
        assertThat(lake().value("SHOW CREATE MATERIALIZED VIEW mv_home.days")).isEqualTo(definition);
        assertStale("mv_home.days");

        assertFails("CREATE MATERIALIZED VIEW mv_home.far WITH (storage_schema = 'db') AS SELECT 1 AS k", NOT_SUPPORTED, "needs a Hive metastore or Glue");
        assertFails("CREATE MATERIALIZED VIEW mv_home.odd WITH (partitioning = ARRAY['x']) AS SELECT 1 AS k", INVALID_TABLE_PROPERTY, "'x' not found");
        assertThatThrownBy(() -> run("CREATE OR REPLACE MATERIALIZED VIEW mv_home.\"a,b=c\" AS SELECT 1 AS k")).hasMessageContaining("already exists");
        assertThatThrownBy(() -> run("CREATE OR REPLACE VIEW mv_home.days AS SELECT 1 AS k")).hasMessageContaining("already exists");
        assertThat(lines("SHOW TABLES FROM mv_home")).hasSize(3);
        run("DROP SCHEMA mv_home CASCADE");
    }

    @Test
    public void testRefreshExpiresSnapshots()
    {
        Map<String, String> properties = new HashMap<>(TestingLake.catalogProperties(lake().root()));
        properties.put("iceberg.materialized-views.refresh-snapshot-retention-period", "0s");
        properties.put("serac.cleanup.check-other-tables", "false");
        lake().runner().createCatalog("forgetful", "serac", properties);
        run("CREATE MATERIALIZED VIEW forgetful.db.mv_brief AS SELECT random() AS k", "REFRESH MATERIALIZED VIEW forgetful.db.mv_brief");
        String first = (String) lake().value("SELECT file_path FROM \"mv_brief$files\"");
        run("REFRESH MATERIALIZED VIEW forgetful.db.mv_brief");
        assertThat(lines("SELECT count(*) FROM \"mv_brief$snapshots\", mv_brief")).containsExactly("1");
        assertThat(LocalFileIo.path(first)).doesNotExist();
    }

    private static void strict(String view, String query)
    {
        run("CREATE MATERIALIZED VIEW %s GRACE PERIOD INTERVAL '0' SECOND WHEN STALE FAIL AS %s".formatted(view, query));
        assertStale(view);
        refresh(view);
    }

    /// @return the rows written
    private static long refresh(String view)
    {
        return (long) lake().value("REFRESH MATERIALIZED VIEW " + view);
    }

    private static void assertStale(String view)
    {
        assertFails("TABLE " + view, VIEW_IS_STALE, "is stale");
    }

    private static String storage(String view)
    {
        return iceberg().loadView(TableIdentifier.of("db", view)).properties().get("serac.materialized-view.storage-table");
    }
}
