package io.serac.plugin.write;

import io.serac.planner.schema.IcebergTypes;
import io.serac.planner.schema.Values;
import io.serac.plugin.write.statistics.DistinctSketch;
import io.trino.spi.block.Block;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import org.apache.datasketches.common.Family;
import org.apache.datasketches.theta.UpdatableThetaSketch;
import org.apache.iceberg.types.Conversions;
import org.testng.annotations.Test;

import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.write.Readers.count;
import static io.serac.plugin.write.Readers.run;
import static io.serac.plugin.write.Readers.table;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

public class TestDistinctCounts
{
    @Test
    public void sketchesValuesAsTheLibraryDoes()
    {
        for (Type type : RandomValues.TYPES) {
            for (int distinct : new int[] {50, 30_000}) {
                Random random = new Random(distinct);
                DistinctSketch sketch = new DistinctSketch(type);
                UpdatableThetaSketch expected = UpdatableThetaSketch.builder().setFamily(Family.ALPHA).build();
                for (int page = 0; page < 6; page++) {
                    Block block = RandomValues.block(type, random, 4000, distinct);
                    sketch.add(block);
                    for (int position = 0; position < block.getPositionCount(); position++) {
                        if (TypeUtils.readNativeValue(type, block, position) instanceof Object value) {
                            expected.update(Conversions.toByteBuffer(IcebergTypes.primitiveToIceberg(type).orElseThrow(), Values.toIceberg(type, value)));
                        }
                    }
                }
                assertThat(sketch.result().toByteArray()).as("%s", type).isEqualTo(expected.compact().toByteArray());
            }
        }
    }

    @Test
    public void sharesCountsWithTheBundledConnector()
    {
        run("CREATE TABLE counted AS SELECT n k, CAST(n % 10 AS varchar) s FROM UNNEST(sequence(1, 100)) t(n)");
        assertThat(counts("counted")).isEqualTo(Map.of(1, "100", 2, "10"));
        run("INSERT INTO bundled.db.counted SELECT k + 50, s FROM counted");
        assertThat(counts("counted")).isEqualTo(Map.of(1, "150", 2, "10"));
        long versions = count("SELECT count(*) FROM \"counted$metadata_log_entries\"");
        run("INSERT INTO counted VALUES (150, 'new'), (151, '1')");
        assertThat(counts("counted")).isEqualTo(Map.of(1, "151", 2, "11"));
        assertThat(count("SELECT count(*) FROM \"counted$metadata_log_entries\"")).isEqualTo(versions + 1);
    }

    @Test
    public void smallWritesShareAFileAndLoseNoValue()
    {
        run("CREATE TABLE dripped AS SELECT n k, n % 2 m FROM UNNEST(sequence(1, 110)) t(n)");
        IntStream.rangeClosed(111, 118).forEach(k -> run("INSERT INTO dripped VALUES (%s, 0)".formatted(k)));
        assertThat(table("dripped").statisticsFiles()).hasSize(1);
        run("INSERT INTO dripped VALUES (119, 0)");
        assertThat(counts("dripped")).isEqualTo(Map.of(1, "119", 2, "2"));

        run("INSERT INTO dripped VALUES (120, 0)", "TRUNCATE TABLE dripped", "INSERT INTO dripped VALUES (1, 1)", "INSERT INTO dripped VALUES (2, 1)");
        assertThat(counts("dripped")).isEqualTo(Map.of(1, "2", 2, "1"));
    }

    @Test
    public void analyzesAndForgets()
    {
        lake().rows(lake().session("collect_extended_statistics_on_write", "false"), "CREATE TABLE analyzed AS SELECT n k, n % 10 m, ARRAY[n] a FROM UNNEST(sequence(1, 100)) t(n)");
        run("INSERT INTO analyzed VALUES (101, 1, NULL)");
        assertThat(table("analyzed").statisticsFiles()).isEmpty();
        run("ANALYZE analyzed WITH (columns = ARRAY['M'])");
        assertThat(counts("analyzed")).isEqualTo(Map.of(2, "10"));
        run("DELETE FROM analyzed WHERE m = 0", "ANALYZE analyzed WITH (columns = ARRAY['k'])");
        assertThat(counts("analyzed")).isEqualTo(Map.of(1, "91", 2, "10"));
        run("ANALYZE analyzed");
        assertThat(counts("analyzed")).isEqualTo(Map.of(1, "91", 2, "9"));
        assertThatThrownBy(() -> run("ANALYZE analyzed WITH (columns = ARRAY['absent'])")).hasMessageContaining("absent");
        run("ALTER TABLE analyzed EXECUTE drop_extended_stats");
        assertThat(table("analyzed").statisticsFiles()).isEmpty();
    }

    private static Map<Integer, String> counts(String name)
    {
        long snapshotId = table(name).currentSnapshot().snapshotId();
        return table(name).statisticsFiles().stream()
                .filter(file -> file.snapshotId() == snapshotId)
                .flatMap(file -> file.blobMetadata().stream())
                .collect(toImmutableMap(blob -> blob.fields().getFirst(), blob -> requireNonNull(blob.properties().get("ndv"))));
    }
}
