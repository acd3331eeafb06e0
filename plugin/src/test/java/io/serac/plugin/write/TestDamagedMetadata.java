package io.serac.plugin.write;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import com.google.common.primitives.Bytes;
import io.airlift.log.Logger;
import io.serac.planner.summary.ScanStatistics;
import io.serac.plugin.LocalFileIo;
import io.trino.testing.QueryFailedException;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.assertj.core.api.SoftAssertions;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import static java.util.Objects.requireNonNull;
import static org.apache.avro.file.DataFileConstants.SYNC_SIZE;

/// A statement that meets a damaged file names it and changes nothing. One that does not need the file works as if it were sound.
public class TestDamagedMetadata
{
    private static final Logger log = Logger.get(TestDamagedMetadata.class);
    /// One in so many combinations is tried.
    private static final int STRIDE = Integer.getInteger("serac.stride", 11);

    private static final String EXPIRE = "ALTER TABLE $table EXECUTE expire_snapshots(retention_threshold => '0s')";

    private enum Damage
    {
        MISSING, EMPTY, HALVED, CUT_AT_BLOCK, OVERWRITTEN;

        void apply(Path file)
                throws IOException
        {
            byte[] bytes = Files.readAllBytes(file);
            switch (this) {
                case MISSING -> Files.delete(file);
                case EMPTY -> Files.write(file, new byte[0]);
                case HALVED -> Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
                // An Avro header ends with the marker that each block ends with
                case CUT_AT_BLOCK -> Files.write(file, Arrays.copyOf(bytes, file.toString().endsWith(".avro")
                        ? Bytes.indexOf(bytes, Arrays.copyOfRange(bytes, bytes.length - SYNC_SIZE, bytes.length)) + SYNC_SIZE
                        : bytes.length - 1));
                case OVERWRITTEN -> {
                    Arrays.fill(bytes, file.toString().endsWith(".avro") ? bytes.length - 100 : 8, bytes.length - SYNC_SIZE, (byte) 0xFF);
                    Files.write(file, bytes);
                }
            }
        }
    }

    private final Map<Integer, Specimen> specimens = new HashMap<>();
    private int combinations;

    @DataProvider
    public static Object[][] statements()
    {
        return new Object[][] {
                {2, "SELECT * FROM $table ORDER BY k"},
                {3, "SELECT count(*) FROM $table"},
                {2, "SELECT count(*) FROM \"$table$all_files\""},
                {2, "INSERT INTO $table VALUES (7, 0)"},
                {2, "UPDATE $table SET k = 8 WHERE k = 1"},
                {3, "DELETE FROM $table WHERE k = 1"},
                {2, "DELETE FROM $table WHERE p = 0"},
                {2, "TRUNCATE TABLE $table"},
                {3, "ALTER TABLE $table EXECUTE optimize"},
                {2, "ALTER TABLE $table EXECUTE optimize_manifests"},
                {2, "ALTER TABLE $table EXECUTE ttl(0)"},
                {2, "ANALYZE $table"},
                {2, EXPIRE},
                {2, "ALTER TABLE $table EXECUTE remove_orphan_files(retention_threshold => '0s')"},
                {2, "CALL system.purge_table('db', '$table')"},
        };
    }

    @Test(dataProvider = "statements")
    public void namesTheFileOrDoesNotNeedIt(int formatVersion, String template)
            throws IOException
    {
        if (!specimens.containsKey(formatVersion)) {
            specimens.put(formatVersion, new Specimen(formatVersion));
        }
        Specimen specimen = requireNonNull(specimens.get(formatVersion));
        specimen.reset();
        List<Path> victims = victims(specimen);
        String sql = specimen.sql(template);
        List<?> answer = answer(sql);
        List<Object> after = specimen.state();

        SoftAssertions softly = new SoftAssertions();
        Multiset<String> outcomes = TreeMultiset.create();
        for (Path file : victims) {
            for (Damage damage : Damage.values()) {
                if (combinations++ % STRIDE != 0) {
                    continue;
                }
                specimen.reset();
                damage.apply(file);
                String description = damage + " " + file.getFileName();
                try {
                    List<?> given = answer(sql);
                    specimen.restore(file);
                    softly.assertThat(given).as(description).isEqualTo(answer);
                    softly.assertThat(specimen.state()).as(description).isEqualTo(after);
                    outcomes.add("succeeded");
                }
                catch (QueryFailedException e) {
                    specimen.restore(file);
                    outcomes.add(Specimen.errorName(e));
                    softly.assertThat(Specimen.errorName(e)).as(description).startsWith("ICEBERG_");
                    softly.assertThat(e.getMessage()).as(description).contains(file.getFileName().toString());
                    softly.assertThat(specimen.lostFiles()).as(description).isEmpty();
                    // Expiry looks for what the remaining snapshots need after its commit
                    softly.assertThat(specimen.isUnchanged() || (template.equals(EXPIRE) && specimen.state().equals(after))).as(description).isTrue();
                }
            }
        }
        log.info("%s damaged files under %s: %s", outcomes.size(), sql, outcomes);
        softly.assertAll();
    }

    /// The figures of a procedure count files, and so may differ.
    private static List<?> answer(String sql)
    {
        List<?> rows = Faults.none().execute("faulty", sql, Map.of()).getMaterializedRows();
        return sql.startsWith("ALTER") ? List.of() : rows;
    }

    private static List<Path> victims(Specimen specimen)
    {
        Table table = specimen.table();
        Snapshot snapshot = table.currentSnapshot();
        return Stream.of(
                        specimen.currentMetadataFile().orElseThrow(),
                        snapshot.manifestListLocation(),
                        table.snapshot(snapshot.parentId()).manifestListLocation(),
                        snapshot.dataManifests(table.io()).getFirst().path(),
                        snapshot.deleteManifests(table.io()).getFirst().path(),
                        Readers.rows(specimen.sql("SELECT file_path FROM \"$table$delete_files\"")).getFirst(),
                        ScanStatistics.statisticsFile(((BaseTable) table).operations().current(), snapshot.snapshotId()).orElseThrow().path())
                .map(LocalFileIo::path)
                .toList();
    }
}
