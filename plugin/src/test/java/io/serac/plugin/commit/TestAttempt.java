package io.serac.plugin.commit;

import io.serac.plugin.LocalFileIo;
import io.serac.plugin.commit.Attempt.LostRaceException;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

import static com.google.common.base.Preconditions.checkState;
import static io.serac.plugin.ddl.Statements.load;
import static io.serac.plugin.ddl.Statements.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

public class TestAttempt
{
    private static final DataFile FILE = DataFiles.builder(PartitionSpec.unpartitioned()).withPath("/unread.parquet").withFileSizeInBytes(1).withRecordCount(1).build();

    @Test
    public void testLostRaceIsNotReplayed()
            throws IOException
    {
        run("CREATE TABLE attempt_lost (k integer)");
        List<Path> before = manifests("attempt_lost");
        assertThatThrownBy(() -> attempt("attempt_lost", () -> load("attempt_lost").updateProperties().set("rival", "won").commit())).isInstanceOf(LostRaceException.class);
        assertThat(load("attempt_lost").snapshots()).hasSize(1);
        assertThat(manifests("attempt_lost")).isEqualTo(before);
    }

    @Test
    public void testFailedChangeLeavesNoManifests()
            throws IOException
    {
        run("CREATE TABLE attempt_failed (k integer)");
        List<Path> before = manifests("attempt_failed");
        assertThatThrownBy(() -> attempt("attempt_failed", () -> checkState(false, "refused"))).hasMessage("refused");
        assertThat(manifests("attempt_failed")).isEqualTo(before);
    }

    private static void attempt(String table, Runnable afterAppend)
    {
        Attempt.run(new SchemaTableName("db", table), ((BaseTable) load(table)).operations(), new KeptFiles(KeptFiles.newCache(0), table), transaction -> {
            transaction.newAppend().appendFile(FILE).commit();
            afterAppend.run();
            return true;
        });
    }

    private static List<Path> manifests(String table)
            throws IOException
    {
        try (Stream<Path> files = Files.walk(LocalFileIo.path(load(table).location()))) {
            return files.filter(file -> file.toString().endsWith(".avro")).sorted().toList();
        }
    }
}
