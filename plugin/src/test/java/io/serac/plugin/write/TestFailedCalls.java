package io.serac.plugin.write;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import io.airlift.log.Logger;
import io.airlift.units.Duration;
import io.serac.plugin.write.Faults.Call;
import io.serac.plugin.write.Faults.Kind;
import io.trino.testing.QueryFailedException;
import org.assertj.core.api.SoftAssertions;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

import static io.trino.testing.assertions.Assert.assertEventually;
import static org.assertj.core.api.Assertions.assertThat;

/// Fails each call that a statement makes to storage or to the catalog, in each way.
public class TestFailedCalls
{
    private static final Logger log = Logger.get(TestFailedCalls.class);
    /// One in so many faults is tried, and all those of the catalog's swap.
    private static final int STRIDE = Integer.getInteger("serac.stride", 11);

    private static final String OVERWRITE = "INSERT INTO $table VALUES (9, 0)";
    private static final String EXPIRE = "ALTER TABLE $table EXECUTE expire_snapshots(retention_threshold => '0s')";

    private int combinations;

    @DataProvider
    public static Object[][] statements()
    {
        return new Object[][] {
                {0, "CREATE TABLE $table WITH (location = '$location') AS SELECT 1 k"},
                {0, "CREATE TABLE $table (k integer) WITH (location = '$location')"},
                {2, "CREATE OR REPLACE TABLE $table AS SELECT 1 k"},
                {2, "INSERT INTO $table VALUES (7, 0)"},
                {2, OVERWRITE},
                {1, "UPDATE $table SET k = 8 WHERE k = 1"},
                {2, "UPDATE $table SET k = 8 WHERE k = 1"},
                {3, "MERGE INTO $table t USING (VALUES 1, 7) s(k) ON t.k = s.k WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (s.k, 0)"},
                {2, "DELETE FROM $table WHERE p = 0"},
                {2, "ALTER TABLE $table EXECUTE optimize"},
                {2, "ALTER TABLE $table EXECUTE optimize_manifests"},
                {2, "ALTER TABLE $table ADD COLUMN extra date"},
                {2, "ANALYZE $table"},
                {2, EXPIRE},
                {2, "CREATE BRANCH side IN TABLE $table"},
        };
    }

    @Test(dataProvider = "statements")
    public void tableIsWhollyBeforeOrAfter(int formatVersion, String template)
            throws IOException
    {
        Specimen specimen = new Specimen(formatVersion);
        String sql = specimen.sql(template);
        Map<String, String> properties = template.equals(OVERWRITE) ? Map.of("insert_existing_partitions_behavior", "OVERWRITE") : Map.of();
        Faults clean = Faults.none();
        clean.execute("faulty", sql, properties);
        assertThat(specimen.isUnchanged()).isFalse();
        List<Object> after = specimen.state();

        SoftAssertions softly = new SoftAssertions();
        Multiset<String> outcomes = TreeMultiset.create();
        for (int index = 0; index < clean.calls().size(); index++) {
            Call call = clean.calls().get(index);
            for (Kind kind : call.changes() ? EnumSet.allOf(Kind.class) : EnumSet.of(Kind.REFUSED)) {
                if (combinations++ % STRIDE != 0 && !call.name().equals("executeUpdate")) {
                    continue;
                }
                specimen.reset();
                String outcome = "succeeded";
                String description = "%s of %s".formatted(kind, call);
                try {
                    new Faults(index, kind).execute("faulty", sql, properties);
                }
                catch (QueryFailedException e) {
                    outcome = Specimen.errorName(e);
                    description += ": " + e.getMessage();
                    softly.assertThat(outcome).as(description).startsWith(kind == Kind.CANCELLED ? "ADMINISTRATIVELY_KILLED" : "ICEBERG_");
                }
                outcomes.add(outcome);
                boolean unknown = outcome.equals("ICEBERG_COMMIT_STATE_UNKNOWN");
                if (outcome.equals("succeeded") || !specimen.isUnchanged()) {
                    softly.assertThat(specimen.state()).as(description).isEqualTo(after);
                    // Expiry deletes files after its commit
                    softly.assertThat(outcome.equals("succeeded") || unknown || kind == Kind.CANCELLED || template.equals(EXPIRE)).as("may have committed: " + description).isTrue();
                }
                else if (!unknown && kind != Kind.OUTAGE) {
                    softly.assertThatCode(() -> assertEventually(new Duration(10, TimeUnit.SECONDS), () -> assertThat(specimen.newFiles()).isEmpty())).as(description).doesNotThrowAnyException();
                }
            }
        }
        log.info("%s faults in %s calls of %s: %s", outcomes.size(), clean.calls().size(), sql, outcomes);
        softly.assertAll();
    }

    /// The engine starts the statement again, or gives up, after a failure between the snapshot and its statistics.
    @Test
    public void retryDoublesNoRow()
            throws IOException
    {
        Specimen specimen = new Specimen(2);
        String sql = specimen.sql("INSERT INTO $table VALUES (11, 0), (12, 0), (13, 0), (14, 0)");
        Map<String, String> retries = Map.of("retry_policy", "QUERY", "retry_initial_delay", "1ms");
        Faults clean = Faults.none();
        clean.execute("faulty", sql, retries);
        List<Object> after = specimen.state();
        assertThat(clean.calls()).anyMatch(call -> call.changes() && call.subject().endsWith(".stats"));
        for (int index = 0; index < clean.calls().size(); index++) {
            if (clean.calls().get(index).changes()) {
                specimen.reset();
                try {
                    new Faults(index, Kind.TIMED_OUT).execute("faulty", sql, retries);
                    assertThat(specimen.state()).isEqualTo(after);
                }
                catch (QueryFailedException e) {
                    assertThat(specimen.isUnchanged()).as(e.getMessage()).isTrue();
                }
            }
        }
    }

    @Test
    public void smallInsertReadsNoFile()
    {
        Readers.run("CREATE TABLE trickle AS SELECT k FROM UNNEST(sequence(1, 100)) t(k)");
        Faults.none().execute("watched", "INSERT INTO trickle VALUES 101", Map.of());
        Faults second = Faults.none();
        second.execute("watched", "INSERT INTO trickle VALUES 102", Map.of());
        assertThat(second.calls()).filteredOn(call -> !call.name().equals("close")).extracting(call -> call.name() + " " + com.google.common.io.Files.getFileExtension(call.subject()))
                .containsExactly("executeQuery ", "create parquet", "executeQuery ", "create avro", "create avro", "createOrOverwrite json", "executeUpdate ");
    }
}
