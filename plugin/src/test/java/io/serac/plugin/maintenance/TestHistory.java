package io.serac.plugin.maintenance;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.util.JsonUtil;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

import static io.serac.plugin.maintenance.Upkeep.EXPIRE;
import static io.serac.plugin.maintenance.Upkeep.execute;
import static io.serac.plugin.maintenance.Upkeep.folder;
import static io.serac.plugin.maintenance.Upkeep.rows;
import static io.serac.plugin.maintenance.Upkeep.run;
import static io.serac.plugin.maintenance.Upkeep.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

public class TestHistory
{
    @Test
    public void testRollback()
    {
        run("CREATE TABLE history_back AS SELECT 1 AS k");
        Snapshot first = table("history_back").currentSnapshot();
        run("INSERT INTO history_back VALUES 2");
        long second = table("history_back").currentSnapshot().snapshotId();

        assertThat(execute("history_back", "rollback_to_timestamp(from_iso8601_timestamp('%s'))".formatted(Instant.ofEpochMilli(first.timestampMillis()))))
                .isEqualTo(Map.of("previous_snapshot_id", second, "current_snapshot_id", first.snapshotId()));
        execute("history_back", "set_current_snapshot(%s)".formatted(second));
        assertThat(rows("SELECT sum(k) FROM history_back")).containsExactly("3");
        run("CALL system.rollback_to_snapshot('db', 'history_back', %s)".formatted(first.snapshotId()));
        assertThat(rows("SELECT sum(k) FROM history_back")).containsExactly("1");

        assertThatThrownBy(() -> execute("history_back", "rollback_to_snapshot(123)")).hasMessageContaining("no snapshot with ID 123");
        assertThatThrownBy(() -> execute("history_back", "rollback_to_timestamp(DATE '2001-01-01')")).hasMessageContaining("2001-01-01");
    }

    @Test
    public void testTimeToLiveSeesThroughCompactionAndExpiry()
            throws IOException
    {
        for (boolean expire : List.of(false, true)) {
            String name = "history_ttl_" + expire;
            run("CREATE TABLE history_seed_%s WITH (partitioning = ARRAY['p']) AS SELECT * FROM (VALUES ('old', 1), ('appended', 2), ('thinned', 3), ('thinned', 4)) t(p, k)".formatted(expire));
            registerAged("history_seed_" + expire, name);
            run("INSERT INTO %s VALUES ('appended', 5), ('new', 6)".formatted(name), "DELETE FROM %s WHERE k = 4".formatted(name));
            execute(name, "optimize(rewrite_all => true)");
            if (expire) {
                execute(name, EXPIRE);
            }
            assertThat(execute(name, "ttl(31)")).containsEntry("deleted_partitions_count", 0L);
            assertThat(execute(name, "ttl(expire_after_days => 29, dry_run => true)")).isEqualTo(execute(name, "ttl(29)")).containsEntry("deleted_partitions_count", 1L);
            assertThat(rows("SELECT k FROM " + name)).containsExactlyInAnyOrder("2", "3", "5", "6");
        }
    }

    /// Renames a table, and dates its history a month back.
    private static void registerAged(String table, String newName)
            throws IOException
    {
        Path folder = folder(table);
        JsonNode metadata = JsonUtil.mapper().readTree(TableMetadataParser.toJson(((HasTableOperations) table(table)).operations().current()));
        metadata.findParents("timestamp-ms").forEach(dated -> ((ObjectNode) dated).put("timestamp-ms", dated.get("timestamp-ms").asLong() - TimeUnit.DAYS.toMillis(30)));
        Files.writeString(folder.resolve("metadata/00009-aged.metadata.json"), metadata.toString());
        run("CALL system.unregister_table('db', '%s')".formatted(table), "CALL system.register_table('db', '%s', 'file://%s', '00009-aged.metadata.json')".formatted(newName, folder));
    }
}
