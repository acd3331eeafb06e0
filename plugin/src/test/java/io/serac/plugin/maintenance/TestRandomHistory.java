package io.serac.plugin.maintenance;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types.NestedField;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

import static io.serac.plugin.TestingLake.lake;
import static org.assertj.core.api.Assertions.assertThat;

/// Takes a table through random steps, and compares its snapshots with a model through Serac and through Iceberg's reader.
public class TestRandomHistory
{
    private static final int STEPS = Integer.getInteger("serac.history.steps", 100);
    private static final long SEED = Long.getLong("serac.history.seed", 1);

    @DataProvider
    public Object[][] formatVersions()
    {
        return new Object[][] {{1}, {2}, {3}};
    }

    @Test(dataProvider = "formatVersions")
    public void testSnapshotsMatchModel(int formatVersion)
            throws IOException
    {
        ModelTable model = new ModelTable("random_history_" + formatVersion, formatVersion);
        RandomSteps steps = new RandomSteps(model, new Random(SEED * 10 + formatVersion));
        Set<Long> checked = new HashSet<>();
        for (int step = 1; step <= STEPS; step++) {
            try {
                if (steps.next() || step == STEPS) {
                    checked.clear();
                }
                for (Snapshot snapshot : model.table().snapshots()) {
                    if (checked.add(snapshot.snapshotId())) {
                        check(model, snapshot);
                    }
                }
            }
            catch (RuntimeException | AssertionError e) {
                throw new AssertionError("%s, after:%n%s".formatted(e.getMessage(), String.join("\n", model.log())), e);
            }
        }
    }

    private static void check(ModelTable model, Snapshot snapshot)
            throws IOException
    {
        Schema schema = model.table().schemas().get(snapshot.schemaId());
        List<String> expected = model.rows(snapshot.snapshotId()).stream().map(row -> Upkeep.join(Lists.transform(schema.columns(), (NestedField column) -> row.get(column.fieldId())))).toList();
        assertThat(Lists.transform(lake().rows("SELECT * FROM %s FOR VERSION AS OF %s".formatted(model.name(), snapshot.snapshotId())), Upkeep::join))
                .as("Serac at %s", snapshot)
                .containsExactlyInAnyOrderElementsOf(expected);
        try (CloseableIterable<Record> records = IcebergGenerics.read(model.table()).useSnapshot(snapshot.snapshotId()).project(schema).build()) {
            assertThat(Streams.stream(records).map(row -> Upkeep.join(Lists.transform(schema.columns(), (NestedField column) -> row.getField(column.name())))))
                    .as("Iceberg at %s", snapshot)
                    .containsExactlyInAnyOrderElementsOf(expected);
        }
    }
}
