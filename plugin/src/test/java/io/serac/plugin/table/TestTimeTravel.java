package io.serac.plugin.table;

import io.serac.plugin.read.ForeignTable;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.Types.IntegerType;
import org.apache.iceberg.types.Types.StringType;
import org.testng.annotations.Test;

import java.time.Instant;
import java.util.List;

import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.read.ForeignTable.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

public class TestTimeTravel
{
    @Test
    public void testBranchShowsTheTablesSchemaAndTagItsOwn()
    {
        ForeignTable table = ForeignTable.create("refs", 2, optional(1, "k", IntegerType.get()), optional(2, "old", StringType.get()));
        table.append(row(1, "o"));
        long snapshot = table.table().currentSnapshot().snapshotId();
        table.table().manageSnapshots().createTag("tag", snapshot).createBranch("branch", snapshot).commit();
        table.table().updateSchema().deleteColumn("old").addColumn("fresh", StringType.get()).commit();
        table.append(row(2, "f"));

        assertThat(lake().rows("SELECT * FROM refs FOR VERSION AS OF 'tag' WHERE old = 'o'")).containsExactly(row(1, "o"));
        assertThat(lake().rows("SELECT * FROM refs FOR VERSION AS OF " + snapshot)).containsExactly(row(1, "o"));
        assertThat(lake().rows("SELECT * FROM refs FOR VERSION AS OF 'branch' WHERE fresh IS NULL")).containsExactly(row(1, null));
        assertThatThrownBy(() -> lake().rows("SELECT * FROM refs FOR VERSION AS OF 'nowhere'")).hasMessageContaining("nowhere");
        assertThatThrownBy(() -> lake().rows("SELECT * FROM refs FOR VERSION AS OF 12345")).hasMessageContaining("no snapshot with ID 12345");
    }

    @Test
    public void testTimestampFollowsTheLog()
            throws InterruptedException
    {
        ForeignTable table = ForeignTable.create("rolled_back", 2, optional(1, "k", IntegerType.get()));
        table.append(row(1));
        Snapshot first = table.table().currentSnapshot();
        // The log's times are in milliseconds, and must differ
        Thread.sleep(2);
        table.append(row(2));
        long second = table.table().currentSnapshot().timestampMillis();
        Thread.sleep(2);
        table.table().manageSnapshots().rollbackTo(first.snapshotId()).commit();
        table.table().newAppend().appendFile(table.write(List.of(row(3))).getFirst()).toBranch("side").commit();

        assertThat(table.column("SELECT k FROM %s")).containsExactly(1);
        assertThat(table.column("SELECT k FROM %s " + asOf(second))).containsExactly(1, 2);
        assertThat(table.column("SELECT k FROM %s " + asOf(table.table().history().getLast().timestampMillis()))).containsExactly(1);
        assertThatThrownBy(() -> table.column("SELECT k FROM %s " + asOf(first.timestampMillis() - 1))).hasMessageContaining("No version history");
    }

    private static String asOf(long epochMillis)
    {
        return "FOR TIMESTAMP AS OF from_iso8601_timestamp('%s')".formatted(Instant.ofEpochMilli(epochMillis));
    }
}
