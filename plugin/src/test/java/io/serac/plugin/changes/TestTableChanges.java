package io.serac.plugin.changes;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import io.serac.plugin.read.ForeignTable;
import io.trino.Session;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.read.ForeignTable.row;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

public class TestTableChanges
{
    private static final Schema SCHEMA = new Schema(
            NestedField.optional(1, "k", Types.LongType.get()),
            NestedField.optional(2, "Shop", Types.StringType.get()),
            NestedField.optional(3, "note", Types.StringType.get()));

    @DataProvider
    public Object[][] seeds()
    {
        return IntStream.range(0, Integer.getInteger("seeds", 6)).mapToObj(seed -> new Object[] {seed}).toArray(Object[][]::new);
    }

    @Test(dataProvider = "seeds")
    public void testEqualsTheDifferenceOfConsecutiveSnapshots(int seed)
            throws IOException
    {
        RandomHistory history = new RandomHistory(seed);
        Table table = history.table.table();
        long start = table.currentSnapshot().snapshotId();
        List<List<Object>> expected = new ArrayList<>();
        Multiset<List<Object>> before = history.liveRows();
        int ordinal = 0;
        for (int step = 0; step < 14; step++) {
            history.commit();
            Multiset<List<Object>> after = history.liveRows();
            Snapshot snapshot = table.currentSnapshot();
            for (Map.Entry<String, Multiset<List<Object>>> side : Map.of("insert", Multisets.difference(after, before), "delete", Multisets.difference(before, after)).entrySet()) {
                for (List<Object> row : side.getValue()) {
                    expected.add(row(row.get(0), row.get(1), row.get(2), side.getKey(), snapshot.snapshotId(), ordinal));
                }
            }
            ordinal += snapshot.operation().equals(DataOperations.REPLACE) ? 0 : 1;
            before = after;
        }

        String changes = changes(history.table, start);
        for (Session session : List.of(lake().runner().getDefaultSession(), lake().session("max_split_size", "200B"))) {
            assertThat(lake().rows(session, "SELECT k, shop, note, _change_type, _change_version_id, _change_ordinal FROM " + changes)).containsExactlyInAnyOrderElementsOf(expected);
        }
        assertThat(lake().value("SELECT count(*) FROM " + changes)).isEqualTo((long) expected.size());
    }

    @Test
    public void testAppendsMatchTheBundledConnector()
    {
        ForeignTable table = ForeignTable.create("changes_appends", SCHEMA, PartitionSpec.builderFor(SCHEMA).identity("Shop").build(), 1);
        DataFile first = table.append(row(1L, "a", "x"));
        long start = table.table().currentSnapshot().snapshotId();
        table.append(row(2L, "a", null), row(3L, "b", "y"));
        table.table().newDelete().deleteFile(first).commit();
        String sql = "SELECT * FROM " + changes(table, start);
        assertThat(lake().rows(sql)).hasSize(3).containsExactlyInAnyOrderElementsOf(lake().rows(lake().bundled(), sql));
        assertThat(lake().rows("EXPLAIN ANALYZE " + sql).toString()).contains("changes of db.changes_appends");
    }

    @Test
    public void testCarriedRowsOfEveryKindOfValue()
    {
        String values = """
                SELECT n, CAST(n AS real) AS r, nan() AS d, n > 1 AS b, CAST(n AS decimal(30, 1)) AS wide, TIMESTAMP '2026-01-01 00:00:00.000001 UTC' AS at,
                    MAP(ARRAY['k'], ARRAY[ARRAY[n, NULL]]) AS m, CAST(ROW(n, ARRAY[%s]) AS ROW(a bigint, b array(varchar))) AS s
                FROM UNNEST(sequence(1, 3)) t(n)""";
        lake().rows(lake().bundled(), "CREATE TABLE changes_types AS " + values.formatted("'ab', 'c'"));
        lake().rows(lake().bundled(), "INSERT INTO changes_types " + values.formatted("if(n = 2, 'a', 'ab'), if(n = 2, 'bc', 'c')"));
        ForeignTable table = new ForeignTable("changes_types", lake().iceberg().loadTable(TableIdentifier.of("db", "changes_types")));
        Table iceberg = table.table();
        DataFile second = getOnlyElement(SnapshotChanges.builderFor(iceberg).build().addedDataFiles());
        iceberg.newDelete().deleteFile(second).commit();
        long start = iceberg.currentSnapshot().snapshotId();
        iceberg.newOverwrite().overwriteByRowFilter(Expressions.alwaysTrue()).addFile(second).commit();
        assertThat(lake().rows("SELECT _change_type, n, s.b FROM %s ORDER BY 1".formatted(changes(table, start))))
                .containsExactly(row("delete", 2L, List.of("ab", "c")), row("insert", 2L, List.of("a", "bc")));
    }

    @Test
    public void testRowsHaveTheEndSnapshotsColumns()
    {
        ForeignTable table = ForeignTable.create("changes_evolved", SCHEMA, PartitionSpec.unpartitioned(), 2);
        DataFile file = table.append(row(1L, "a", "x"), row(2L, "a", "y"));
        long start = table.table().currentSnapshot().snapshotId();
        table.deleteKeys(file, "note", "x");
        table.table().updateSchema().deleteColumn("note").renameColumn("k", "id").addColumn("extra", Types.IntegerType.get()).commit();
        table.append(row(3L, "b", 7));
        assertThat(lake().rows("SELECT id, extra, _change_type FROM %s ORDER BY 1".formatted(changes(table, start)))).containsExactly(row(1L, null, "delete"), row(3L, 7, "insert"));
    }

    @Test
    public void testAncestorsAndMistakes()
    {
        ForeignTable table = ForeignTable.create("changes_ancestors", SCHEMA, PartitionSpec.unpartitioned(), 2);
        assertThat(lake().rows("SELECT * FROM TABLE(system.ancestors_of('db', 'changes_ancestors'))")).isEmpty();
        List<Long> ids = new ArrayList<>();
        for (long key = 0; key < 3; key++) {
            table.append(row(key, "a", "x"));
            ids.add(table.table().currentSnapshot().snapshotId());
        }
        table.table().manageSnapshots().rollbackTo(ids.get(1)).commit();
        assertThat(lake().rows("SELECT snapshot_id FROM TABLE(system.ancestors_of('DB', 'Changes_Ancestors'))")).containsExactly(row(ids.get(1)), row(ids.get(0)));
        assertThat(lake().rows("SELECT * FROM TABLE(system.ancestors_of('db', 'changes_ancestors', %s))".formatted(ids.get(2))))
                .containsExactlyInAnyOrderElementsOf(lake().rows("SELECT snapshot_id, committed_at FROM \"changes_ancestors$snapshots\""));

        Map.of(
                "ancestors_of('db', 'changes_ancestors', 5)", "has no snapshot with ID 5",
                "ancestors_of('db', 'changes_absent')", "changes_absent",
                "ancestors_of('db', '')", "TABLE_NAME of ancestors_of may not be empty",
                "table_changes('db', 'changes_ancestors', NULL, 5)", "START_SNAPSHOT_ID of table_changes may not be null",
                "table_changes('db', 'changes_ancestors', %s, 5)".formatted(ids.get(0)), "has no snapshot with ID 5",
                "table_changes('db', 'changes_ancestors', %s, %s)".formatted(ids.get(2), ids.get(0)), "is not a parent ancestor")
                .forEach((call, message) -> assertThatThrownBy(() -> lake().rows("SELECT * FROM TABLE(system.%s)".formatted(call))).hasMessageContaining(message));
    }

    private static String changes(ForeignTable table, long start)
    {
        return "TABLE(system.table_changes('db', '%s', %s, %s))".formatted(table.name(), start, table.table().currentSnapshot().snapshotId());
    }

    /// Commits of every kind, over so few distinct rows that duplicates and rewrites of the same row are common.
    private static final class RandomHistory
    {
        private final Random random;
        private final int formatVersion;
        private final ForeignTable table;
        private final Map<DataFile, List<List<Object>>> files = new LinkedHashMap<>();
        private final Map<DataFile, SortedSet<Long>> deletedPositions = new HashMap<>();
        private final Map<DataFile, DeleteFile> vectors = new HashMap<>();

        RandomHistory(int seed)
        {
            random = new Random(seed * 7919L);
            formatVersion = 2 + seed % 2;
            table = ForeignTable.create("changes_random_" + seed, SCHEMA, seed % 3 == 0 ? PartitionSpec.unpartitioned() : PartitionSpec.builderFor(SCHEMA).identity("Shop").build(), formatVersion);
            AppendFiles append = table.table().newAppend();
            write(rows(20)).forEach(append::appendFile);
            append.commit();
        }

        /// As Iceberg's own reader sees them.
        Multiset<List<Object>> liveRows()
                throws IOException
        {
            try (CloseableIterable<Record> records = IcebergGenerics.read(table.table()).build()) {
                return LinkedHashMultiset.create(Iterables.transform(records, record -> row(record.get(0), record.get(1), record.get(2))));
            }
        }

        void commit()
                throws IOException
        {
            Table iceberg = table.table();
            if (random.nextInt(8) == 0) {
                boolean byShop = !iceberg.spec().identitySourceIds().isEmpty();
                (byShop ? iceberg.updateSpec().removeField("Shop") : iceberg.updateSpec().addField("Shop")).commit();
            }
            DataFile file = Iterables.get(files.keySet(), random.nextInt(files.size()));
            List<List<Object>> stored = requireNonNull(files.get(file));
            switch (random.nextInt(8)) {
                case 0 -> {
                    AppendFiles append = iceberg.newAppend();
                    write(rows(5)).forEach(append::appendFile);
                    append.commit();
                }
                case 1, 2 -> {
                    OverwriteFiles overwrite = iceberg.newOverwrite().deleteFile(file);
                    files.remove(file);
                    write(Stream.concat(stored.stream().filter(_ -> random.nextInt(4) > 0), rows(1).stream()).toList()).forEach(overwrite::addFile);
                    overwrite.commit();
                }
                case 3 -> {
                    RewriteFiles rewrite = iceberg.newRewrite().validateFromSnapshot(iceberg.currentSnapshot().snapshotId());
                    List<List<Object>> live = List.copyOf(liveRows());
                    files.keySet().forEach(rewrite::deleteFile);
                    files.clear();
                    write(live).forEach(rewrite::addFile);
                    rewrite.commit();
                }
                default -> {
                    RowDelta delta = iceberg.newRowDelta().validateFromSnapshot(iceberg.currentSnapshot().snapshotId());
                    if (random.nextBoolean()) {
                        delta.addDeletes(table.equalityDeletes(file, SCHEMA.select("k"), List.of(1), List.of(row(stored.getFirst().getFirst()))));
                    }
                    else {
                        deletePosition(delta, file);
                    }
                    write(random.nextBoolean() ? List.of() : List.of(stored.getFirst(), rows(1).getFirst())).forEach(delta::addRows);
                    delta.commit();
                }
            }
        }

        private void deletePosition(RowDelta delta, DataFile file)
        {
            long position = random.nextLong(file.recordCount());
            if (formatVersion == 2) {
                List<DataFile> targets = files.keySet().stream()
                        .filter(other -> other.specId() == file.specId() && other.partition().equals(file.partition()) && position < other.recordCount())
                        .filter(other -> other.equals(file) || random.nextBoolean())
                        .toList();
                delta.addDeletes(table.positionDeletes(targets, position));
                return;
            }
            SortedSet<Long> positions = deletedPositions.computeIfAbsent(file, _ -> new TreeSet<>());
            positions.add(position);
            DeleteFile vector = table.deletionVector(file, positions.stream().mapToLong(Long::longValue).toArray());
            Optional.ofNullable(vectors.put(file, vector)).ifPresent(delta::removeDeletes);
            delta.addDeletes(vector);
        }

        private List<List<Object>> rows(int count)
        {
            return Stream.generate(() -> row(random.nextLong(8), random.nextBoolean() ? "a" : "b", random.nextBoolean() ? "x" : null)).limit(count).toList();
        }

        private List<DataFile> write(List<List<Object>> rows)
        {
            List<DataFile> written = new ArrayList<>();
            rows.stream().collect(Collectors.groupingBy(row -> row.get(1))).values().forEach(group -> {
                written.add(getOnlyElement(table.write(group)));
                files.put(written.getLast(), group);
            });
            return written;
        }
    }
}
