package io.serac.plugin.materialized;

import io.serac.catalog.TemporaryFolderTest;
import io.serac.catalog.rest.RestServer;
import io.serac.plugin.LocalFileIo;
import org.testng.annotations.Test;

import java.nio.file.Path;
import java.util.Map;

import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.ddl.Statements.assertFails;
import static io.serac.plugin.ddl.Statements.lines;
import static io.serac.plugin.ddl.Statements.run;
import static io.trino.spi.StandardErrorCode.VIEW_IS_STALE;
import static org.assertj.core.api.Assertions.assertThat;

public class TestRestViewsService
        extends TemporaryFolderTest
{
    @Test
    public void testMaterializedView()
            throws Exception
    {
        lake().runner().createCatalog("rest_views", "serac", Map.of(
                "iceberg.catalog.type", "rest",
                "iceberg.rest-catalog.uri", RestServer.start(closeLater(lake().iceberg()), this::closeLater),
                "serac.drop-table.purge", "true",
                "serac.cleanup.check-other-tables", "false",
                "fs.local.enabled", "true",
                "local.location", "/"));
        String create = "CREATE OR REPLACE MATERIALIZED VIEW rest_views.served.scaled GRACE PERIOD INTERVAL '0' SECOND WHEN STALE FAIL AS SELECT k * %s AS k FROM rest_views.served.source";
        String refresh = "REFRESH MATERIALIZED VIEW rest_views.served.scaled";
        run("CREATE SCHEMA rest_views.served", "CREATE TABLE rest_views.served.source AS SELECT 1 AS k", create.formatted(2), refresh, "INSERT INTO rest_views.served.source VALUES 2");
        assertFails("TABLE rest_views.served.scaled", VIEW_IS_STALE, "is stale");
        assertThat(lines(refresh)).containsExactly("1");
        assertThat(lines("TABLE rest_views.served.scaled")).containsExactlyInAnyOrder("2", "4");

        run(create.formatted(3), refresh, "COMMENT ON COLUMN rest_views.served.scaled.k IS 'key'", "ALTER MATERIALIZED VIEW rest_views.served.scaled RENAME TO rest_views.served.tripled");
        assertThat(lines("TABLE rest_views.served.tripled")).containsExactlyInAnyOrder("3", "6");
        assertThat(lines("SELECT name, freshness FROM system.metadata.materialized_views WHERE catalog_name = 'rest_views' AND schema_name = 'served'")).containsExactly("tripled|FRESH");

        Path file = LocalFileIo.path(lines("SELECT file_path FROM rest_views.served.\"tripled$files\"").getFirst());
        assertThat(file).exists();
        run("DROP MATERIALIZED VIEW rest_views.served.tripled");
        assertThat(lines("SHOW TABLES FROM rest_views.served")).containsExactly("source");
        assertThat(file).doesNotExist();
    }
}
