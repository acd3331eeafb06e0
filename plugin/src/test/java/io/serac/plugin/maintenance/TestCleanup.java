package io.serac.plugin.maintenance;

import com.google.common.util.concurrent.Uninterruptibles;
import io.serac.plugin.read.ForeignTable;
import io.trino.Session;
import io.trino.spi.security.Identity;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.maintenance.Meanwhile.meanwhile;
import static io.serac.plugin.maintenance.Upkeep.EXPIRE;
import static io.serac.plugin.maintenance.Upkeep.ORPHANS;
import static io.serac.plugin.maintenance.Upkeep.age;
import static io.serac.plugin.maintenance.Upkeep.execute;
import static io.serac.plugin.maintenance.Upkeep.filesIn;
import static io.serac.plugin.maintenance.Upkeep.folder;
import static io.serac.plugin.maintenance.Upkeep.rows;
import static io.serac.plugin.maintenance.Upkeep.run;
import static io.serac.plugin.maintenance.Upkeep.table;
import static io.serac.plugin.read.ForeignTable.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

public class TestCleanup
{
    @Test
    public void testExpiryDeletesWhatOnlyExpiredSnapshotsNeed()
    {
        run("CREATE TABLE clean_expire AS SELECT 1 AS k",
                "ALTER TABLE clean_expire EXECUTE create_tag('first')",
                "INSERT INTO clean_expire VALUES 2",
                "CREATE BRANCH side IN TABLE clean_expire",
                "INSERT INTO clean_expire VALUES 3",
                "TRUNCATE TABLE clean_expire");
        assertThat(execute("clean_expire", "expire_snapshots")).containsEntry("expired_snapshots_count", 0L);

        List<Path> before = filesIn(folder("clean_expire"));
        Map<Object, Object> planned = execute("clean_expire", "expire_snapshots(older_than => current_timestamp, dry_run => true)");
        assertThat(filesIn(folder("clean_expire"))).hasSameElementsAs(before);
        assertThat(execute("clean_expire", EXPIRE)).isEqualTo(planned).containsEntry("expired_snapshots_count", 1L).containsEntry("deleted_data_files_count", 1L);
        assertThat(filesIn(folder("clean_expire").resolve("data"))).hasSize(2);
        assertThat(rows("SELECT * FROM clean_expire FOR VERSION AS OF 'first'")).containsExactly("1");
        assertThat(rows("SELECT * FROM clean_expire FOR VERSION AS OF 'side'")).containsExactlyInAnyOrder("1", "2");
    }

    @Test
    public void testExpiredTagKeepsSharedFilesAndStatisticsSurvive()
    {
        run("CREATE TABLE clean_tag WITH (partitioning = ARRAY['k']) AS SELECT * FROM (VALUES 1, 2) t(k)");
        Table table = table("clean_tag");
        table.manageSnapshots().createTag("brief", table.currentSnapshot().snapshotId()).setMaxRefAgeMs("brief", 1).commit();
        run("DELETE FROM clean_tag WHERE k = 1");
        assertThat(execute("clean_tag", EXPIRE)).containsEntry("deleted_data_files_count", 1L).containsEntry("deleted_statistics_files_count", 0L);
        assertThat(rows("SELECT * FROM clean_tag")).containsExactly("2");
        assertThat(table("clean_tag").statisticsFiles()).extracting(StatisticsFile::snapshotId).containsExactly(table("clean_tag").currentSnapshot().snapshotId());
    }

    @Test
    public void testExpiryAfterOverwriteKeepsEveryRef()
    {
        run("CREATE TABLE clean_refs AS SELECT 1 AS k",
                "ALTER TABLE clean_refs EXECUTE create_tag('first')",
                "INSERT INTO clean_refs VALUES 2",
                "CREATE BRANCH side IN TABLE clean_refs",
                "INSERT INTO clean_refs@side VALUES 3");
        lake().rows(lake().session("insert_existing_partitions_behavior", "OVERWRITE"), "INSERT INTO clean_refs VALUES 4");
        assertThat(execute("clean_refs", EXPIRE)).containsEntry("expired_snapshots_count", 1L).containsEntry("deleted_data_files_count", 0L);
        Map.of("first", 1L, "side", 6L, "main", 4L).forEach((ref, sum) ->
                assertThat(lake().rows(lake().bundled(), "SELECT sum(k) FROM clean_refs FOR VERSION AS OF '%s'".formatted(ref))).containsExactly(List.of(sum)));
    }

    @Test
    public void testRetentionHasMinimum()
    {
        run("CREATE TABLE clean_minimum (k integer)");
        for (String procedure : List.of("expire_snapshots", "remove_orphan_files")) {
            for (String argument : List.of("retention_threshold => '1h'", "older_than => current_date")) {
                assertThatThrownBy(() -> lake().rows("ALTER TABLE clean_minimum EXECUTE %s(%s)".formatted(procedure, argument))).hasMessageContaining("minimum retention");
            }
            assertThatThrownBy(() -> execute("clean_minimum", procedure + "(older_than => TIMESTAMP '2999-01-01 00:00')")).hasMessageContaining("future");
        }
    }

    @Test
    public void testNothingIsDeletedWithoutGarbageCollection()
    {
        run("CREATE TABLE clean_gc WITH (extra_properties = MAP(ARRAY['gc.enabled'], ARRAY['false'])) AS SELECT 1 AS k", "TRUNCATE TABLE clean_gc");
        Path folder = folder("clean_gc");
        run("CREATE TABLE clean_borrower (k integer)", "ALTER TABLE clean_borrower EXECUTE add_files('file://%s/data', 'PARQUET')".formatted(folder));
        List<Path> files = filesIn(folder);
        assertAllRefuse("clean_gc", "gc.enabled");

        run("CREATE TABLE clean_dropped AS SELECT 1 AS k");
        Path dropped = folder("clean_dropped");
        Session purging = Upkeep.catalog("clean_purging", Map.of("serac.drop-table.purge", "true"));
        lake().rows(purging, "DROP TABLE clean_gc");
        lake().rows(purging, "DROP TABLE clean_dropped");
        assertThat(filesIn(folder)).hasSameElementsAs(files);
        assertThat(filesIn(dropped)).isEmpty();
        assertThat(rows("SELECT * FROM clean_borrower")).containsExactly("1");
    }

    @Test
    public void testMovedTableIsLeftAlone()
            throws IOException
    {
        run("CREATE TABLE clean_original AS SELECT 1 AS k");
        Path original = folder("clean_original");
        Path copy = lake().root().resolve("clean_copy");
        for (Path file : filesIn(original)) {
            Files.copy(file, Files.createDirectories(copy.resolve(original.relativize(file.getParent()))).resolve(file.getFileName()));
        }
        run("CALL system.register_table('db', 'clean_moved', 'file://%s')".formatted(copy));
        assertAllRefuse("clean_moved", "clean_moved");
        assertThat(filesIn(copy)).hasSameSizeAs(filesIn(original));
    }

    @Test
    public void testImportedFilesStay()
    {
        DataFile imported = foreignTable("clean_source").append(row(1L));
        ForeignTable importer = foreignTable("clean_importer");
        importer.table().newAppend().appendFile(imported).commit();
        run("TRUNCATE TABLE clean_importer");
        assertThat(execute("clean_importer", EXPIRE)).containsEntry("deleted_data_files_count", 0L);

        table("clean_importer").newAppend().appendFile(imported).commit();
        Path folder = folder("clean_importer");
        run("CALL system.purge_table('db', 'clean_importer')");
        assertThat(filesIn(folder)).isEmpty();
        assertThat(rows("SELECT * FROM clean_source")).containsExactly("1");
    }

    @Test
    public void testNestedTablesSurvive()
            throws IOException
    {
        run("CREATE TABLE clean_outer AS SELECT 1 AS k");
        Path outer = folder("clean_outer");
        run("CREATE TABLE clean_inner WITH (location = 'file:%s/data/inner') AS SELECT 2 AS k".formatted(outer),
                "CREATE TABLE clean_guest WITH (data_location = 'local://%s/guest') AS SELECT 3 AS k".formatted(outer),
                "CREATE TABLE clean_unlisted WITH (location = 'file://%s/unlisted') AS SELECT 4 AS k".formatted(outer),
                "CALL system.unregister_table('db', 'clean_unlisted')");
        Path orphan = Files.writeString(outer.resolve("data/orphan"), "stray");
        age(outer);

        assertThat(execute("clean_outer", "remove_orphan_files(dry_run => true)")).containsEntry("deleted_files_count", 1L).containsEntry("deleted_bytes", 5L);
        assertThat(orphan).exists();
        assertThat(execute("clean_outer", ORPHANS)).containsEntry("deleted_files_count", 1L);
        assertThat(orphan).doesNotExist();
        run("CALL system.purge_table('db', 'clean_outer')", "CALL system.register_table('db', 'clean_unlisted', 'file://%s/unlisted')".formatted(outer));
        assertThat(rows("SELECT * FROM clean_inner, clean_guest, clean_unlisted")).containsExactly("2|3|4");
    }

    @Test
    public void testTableThatMovesInIsNoticed()
            throws IOException
    {
        run("CREATE TABLE clean_host AS SELECT 1 AS k", "CREATE TABLE clean_lodger AS SELECT 2 AS k");
        Path host = folder("clean_host");
        assertThat(execute("clean_host", ORPHANS)).containsEntry("deleted_files_count", 0L);

        run("ALTER TABLE clean_lodger SET PROPERTIES data_location = 'file://%s/lodger'".formatted(host), "INSERT INTO clean_lodger VALUES 3");
        age(host);
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThat(execute("clean_host", ORPHANS)).containsEntry("deleted_files_count", 0L);
        }
        assertThat(rows("SELECT * FROM clean_lodger ORDER BY k")).containsExactly("2", "3");
    }

    @Test
    public void testTablesThatShareFolderSurvive()
            throws IOException
    {
        ForeignTable first = foreignTable("clean_first");
        first.append(row(1L));
        run("CALL system.register_table('db', 'clean_twin', '%s')".formatted(first.table().location()), "TRUNCATE TABLE clean_first");
        assertThat(execute("clean_first", EXPIRE)).containsEntry("expired_snapshots_count", 1L).containsEntry("deleted_data_files_count", 0L);
        assertThatThrownBy(() -> execute("clean_first", ORPHANS)).hasMessageContaining("shares its folder");
        run("CALL system.purge_table('db', 'clean_first')");
        assertThat(rows("SELECT * FROM clean_twin")).containsExactly("1");

        Table other = lake().iceberg().buildTable(org.apache.iceberg.catalog.TableIdentifier.of("db", "clean_other"), first.table().schema()).withLocation(first.table().location()).create();
        DataFile file = new ForeignTable("clean_other", other).append(row(2L));
        run("CALL system.unregister_table('db', 'clean_other')");
        age(folder("clean_twin"));
        assertThatThrownBy(() -> execute("clean_twin", ORPHANS)).hasMessageContaining("also holds another table");
        run("CALL system.purge_table('db', 'clean_twin')");
        assertThat(other.currentSnapshot().addedDataFiles(other.io())).hasSize(1);
        assertThat(other.io().newInputFile(file.location()).exists()).isTrue();
    }

    @Test
    public void testSpellingOfPathsDoesNotMatter()
            throws IOException
    {
        ForeignTable table = foreignTable("clean_spelling");
        for (String start : List.of("/", "file:/", "local:///", "file://localhost/")) {
            DataFile file = table.write(List.of(row(1L))).getFirst();
            String path = start + file.location().substring("file:///".length()).replace("/data/", "//data/");
            table.table().newAppend().appendFile(DataFiles.builder(table.table().spec()).copy(file).withPath(path).build()).commit();
        }
        table.write(List.of(row(5L)));
        age(folder("clean_spelling"));
        assertThat(execute("clean_spelling", ORPHANS)).containsEntry("deleted_files_count", 1L);
        assertThat(filesIn(folder("clean_spelling").resolve("data"))).hasSize(4);
        run("TRUNCATE TABLE clean_spelling");
        assertThat(execute("clean_spelling", EXPIRE)).containsEntry("deleted_data_files_count", 4L);
    }

    @Test
    public void testRunningInsertKeepsItsFiles()
    {
        run("CREATE TABLE clean_running (text varchar) WITH (target_max_file_size = '50kB')");
        Path folder = folder("clean_running");
        AtomicReference<Map<Object, Object>> figures = new AtomicReference<>();
        String lastRow = meanwhile("name", () -> {
            for (int attempt = 0; attempt < 600 && filesIn(folder).stream().noneMatch(file -> file.toString().endsWith(".parquet")); attempt++) {
                Uninterruptibles.sleepUninterruptibly(100, TimeUnit.MILLISECONDS);
            }
            figures.set(execute("clean_running", ORPHANS));
        });
        lake().rows("INSERT INTO clean_running SELECT l.comment FROM tpch.tiny.lineitem l UNION ALL SELECT %s FROM tpch.tiny.region WHERE regionkey = 0".formatted(lastRow));
        assertThat((long) figures.get().get("scanned_files_count")).isGreaterThan((long) figures.get().get("active_files_count"));
        assertThat(figures.get()).containsEntry("deleted_files_count", 0L);
        assertThat(rows("SELECT count_if(length(text) > 0) FROM clean_running")).containsExactly("60176");
    }

    @Test
    public void testMissingManifestStopsOrphanRemoval()
            throws IOException
    {
        ForeignTable table = foreignTable("clean_damaged");
        DataFile file = table.append(row(1L));
        age(folder("clean_damaged"));
        table.table().io().deleteFile(table.table().currentSnapshot().allManifests(table.table().io()).getFirst().path());
        assertThatThrownBy(() -> execute("clean_damaged", ORPHANS)).hasMessageContaining(".avro");
        assertThat(table.table().io().newInputFile(file.location()).exists()).isTrue();
    }

    @Test
    public void testReaderCannotMaintain()
            throws IOException
    {
        run("CREATE TABLE clean_guarded AS SELECT 1 AS k");
        Path rules = Files.writeString(lake().root().resolve("maintenance-rules.json"), "{\"schemas\": [], \"tables\": [{\"privileges\": [\"SELECT\"]}], \"procedures\": [{\"privileges\": [\"EXECUTE\"]}]}");
        Session reader = Session.builder(Upkeep.catalog("clean_guarded", Map.of("iceberg.security", "file", "security.config-file", rules.toString())))
                .setIdentity(Identity.ofUser("reader"))
                .build();
        Stream.concat(
                        Stream.of("optimize", "rewrite_manifests", "expire_snapshots", "remove_orphan_files", "ttl(0)", "set_current_snapshot(1)", "rollback_to_timestamp(now())")
                                .map(call -> "ALTER TABLE clean_guarded EXECUTE " + call),
                        Stream.of("CALL system.purge_table('db', 'clean_guarded')", "CALL system.rollback_to_snapshot('db', 'clean_guarded', 1)"))
                .forEach(sql -> assertThatThrownBy(() -> lake().rows(reader, sql)).as(sql).hasMessageStartingWith("Access Denied"));
    }

    private static void assertAllRefuse(String table, String reason)
    {
        assertThatThrownBy(() -> execute(table, EXPIRE)).hasMessageContaining(reason);
        assertThatThrownBy(() -> execute(table, ORPHANS)).hasMessageContaining(reason);
        assertThatThrownBy(() -> run("CALL system.purge_table('db', '%s')".formatted(table))).hasMessageContaining(reason);
    }

    static ForeignTable foreignTable(String name)
    {
        return ForeignTable.create(name, 2, Types.NestedField.optional(1, "k", Types.LongType.get()));
    }
}
