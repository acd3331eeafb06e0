package io.serac.plugin.maintenance;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.serac.plugin.read.ForeignTable;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.types.Types.NestedField;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import static io.serac.plugin.maintenance.ModelTable.GROUP;
import static io.serac.plugin.maintenance.ModelTable.ID;

/// Changes a table and its model alike.
final class RandomSteps
{
    private static final String MAIN = "main";

    private final ModelTable model;
    private final Table table;
    private final Random random;
    private long counter;

    RandomSteps(ModelTable model, Random random)
    {
        this.model = model;
        this.table = model.table();
        this.random = random;
    }

    /// @return whether files may have been deleted, so that old snapshots need another look
    boolean next()
    {
        int choice = random.nextInt(24);
        String branch = random.nextInt(3) > 0 ? MAIN : pick(refs(SnapshotRef::isBranch));
        switch (choice) {
            case 0, 1, 2, 3, 4 -> insert(branch);
            case 5, 6 -> delete(branch);
            case 7 -> update(branch);
            case 8 -> merge(branch);
            case 9 -> deleteByKey();
            case 10 -> evolveSchema();
            case 11, 12 -> evolveLayout();
            case 13, 14 -> changeRefs();
            case 15, 16, 17, 18 -> optimize();
            case 19 -> keepRows("ALTER TABLE $t EXECUTE " + pick(List.of("optimize_manifests", "rewrite_manifests", "ttl(1)", "ttl(0, true)")));
            case 20 -> changeHistory();
            case 21, 22 -> keepRows("ALTER TABLE $t EXECUTE expire_snapshots('0s', %s, %s)".formatted(1 + random.nextInt(3), random.nextBoolean()));
            default -> removeOrphans();
        }
        return choice >= 21;
    }

    private void insert(String branch)
    {
        List<Map<Integer, Long>> added = Stream.generate(this::newRow).limit(1 + random.nextInt(8)).toList();
        model.run("INSERT INTO $t@%s VALUES %s".formatted(branch, added.stream().map(this::values).collect(Collectors.joining(", "))));
        model.expect(branch, Stream.concat(model.rows(branch).stream(), added.stream()).toList());
    }

    private void delete(String branch)
    {
        long value = random.nextInt(4);
        boolean byGroup = random.nextInt(3) == 0;
        model.run("DELETE FROM $t@%s WHERE %s = %s".formatted(branch, byGroup ? "grp" : "id % 4", value));
        model.expect(branch, model.rows(branch).stream().filter(row -> !Objects.equals(byGroup ? row.get(GROUP) : (Long) (row.get(ID) % 4), value)).toList());
    }

    private void update(String branch)
    {
        long remainder = random.nextInt(3);
        long group = random.nextInt(4);
        model.run("UPDATE $t@%s SET grp = %s WHERE id %% 3 = %s".formatted(branch, group, remainder));
        model.expect(branch, model.rows(branch).stream().map(row -> row.get(ID) % 3 == remainder ? withGroup(row, group) : row).toList());
    }

    private void merge(String branch)
    {
        long oldId = model.rows(branch).isEmpty() ? -1 : pick(model.rows(branch)).get(ID);
        Map<Integer, Long> added = newRow();
        model.run("MERGE INTO $t@%s t USING (VALUES %s, %s) s(id) ON t.id = s.id WHEN MATCHED THEN UPDATE SET grp = 9 WHEN NOT MATCHED AND s.id >= 0 THEN INSERT VALUES %s"
                .formatted(branch, oldId, added.get(ID), values(added)));
        model.expect(branch, Stream.concat(model.rows(branch).stream().map(row -> row.get(ID) == oldId ? withGroup(row, 9) : row), Stream.of(added)).toList());
    }

    /// As Flink does.
    private void deleteByKey()
    {
        PartitionSpec spec = table.specs().get(0);
        if (TableUtil.formatVersion(table) > 1 && spec != null && !model.rows(MAIN).isEmpty()) {
            long id = pick(model.rows(MAIN)).get(ID);
            model.log().add("-- equality delete of " + id);
            new ForeignTable(model.name(), table).deleteKeys(DataFiles.builder(spec).withPath("scope.parquet").withFileSizeInBytes(1).withRecordCount(1).build(), "id", id);
            model.expect(MAIN, model.rows(MAIN).stream().filter(row -> row.get(ID) != id).toList());
        }
    }

    private void evolveSchema()
    {
        List<String> free = table.schema().columns().stream()
                .filter(column -> column.fieldId() > GROUP && table.spec().getFieldsBySourceId(column.fieldId()).isEmpty())
                .map(NestedField::name)
                .toList();
        keepRows("ALTER TABLE $t " + switch (free.isEmpty() ? 0 : random.nextInt(4)) {
            case 0 -> "ADD COLUMN c%s bigint".formatted(counter++);
            case 1 -> "DROP COLUMN " + pick(free);
            case 2 -> "RENAME COLUMN %s TO c%s".formatted(pick(free), counter++);
            default -> "EXECUTE move_column('%s')".formatted(pick(free));
        });
    }

    private void evolveLayout()
    {
        String mode = "'%s'".formatted(TableUtil.formatVersion(table) == 1 || random.nextBoolean() ? "copy-on-write" : "merge-on-read");
        keepRows("ALTER TABLE $t SET PROPERTIES " + pick(List.of(
                "partitioning = ARRAY[]",
                "partitioning = ARRAY['grp']",
                "partitioning = ARRAY['grp', 'bucket(id, 2)']",
                "partitioning = ARRAY['truncate(id, 32)']",
                "partitioning = ARRAY['%s']".formatted(pick(table.schema().columns().stream().filter(column -> column.fieldId() != ID).toList()).name()),
                "sorted_by = ARRAY['%s']".formatted(pick(List.of("id DESC", "grp"))),
                "extra_properties = MAP(ARRAY['write.delete.mode', 'write.update.mode', 'write.merge.mode'], repeat(%s, 3))".formatted(mode))));
    }

    private void changeRefs()
    {
        String ref = pick(List.of("side", "other", "tag"));
        boolean tag = ref.equals("tag");
        if (table.refs().containsKey(ref)) {
            model.forget(ref);
            keepRows(tag ? "ALTER TABLE $t EXECUTE drop_tag('tag')" : "DROP BRANCH %s IN TABLE $t".formatted(ref));
        }
        else {
            model.run(tag ? "ALTER TABLE $t EXECUTE create_tag('tag')" : "CREATE BRANCH %s IN TABLE $t".formatted(ref));
            model.expect(ref, model.rows(MAIN));
        }
    }

    private void optimize()
    {
        keepRows("ALTER TABLE $t EXECUTE %s%s".formatted(
                pick(List.of(
                        "optimize",
                        "rewrite_data_files(partial_progress => true)",
                        "optimize(rewrite_all => true)",
                        "optimize(file_size_threshold => '1B')",
                        "optimize(sort_order => 'grp DESC, id', target_file_size => '1kB')",
                        "optimize(sort_order => 'zorder(id, grp)')")),
                pick(List.of("", "", " WHERE grp = " + random.nextInt(4), " WHERE id > " + random.nextLong(counter + 1)))));
    }

    private void changeHistory()
    {
        if (random.nextInt(5) == 0) {
            model.run("ALTER TABLE $t EXECUTE ttl(0)");
            model.expect(MAIN, List.of());
        }
        else if (random.nextInt(3) == 0 && !table.history().isEmpty()) {
            HistoryEntry past = pick(table.history());
            model.run("ALTER TABLE $t EXECUTE rollback_to_timestamp(from_iso8601_timestamp('%s'))".formatted(Instant.ofEpochMilli(past.timestampMillis())));
            model.expect(MAIN, model.rows(past.snapshotId()));
        }
        else {
            long snapshotId = pick(Lists.newArrayList(table.snapshots())).snapshotId();
            model.run("ALTER TABLE $t EXECUTE %s(%s)".formatted(pick(List.of("rollback_to_snapshot", "set_current_snapshot")), snapshotId));
            model.expect(MAIN, model.rows(snapshotId));
        }
    }

    private void removeOrphans()
    {
        try {
            Upkeep.age(Upkeep.folder(model.name()));
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        keepRows("ALTER TABLE $t EXECUTE remove_orphan_files");
    }

    private void keepRows(String sql)
    {
        model.run(sql);
        model.expect(MAIN, model.rows(MAIN));
    }

    /// A missing field is null.
    private Map<Integer, Long> newRow()
    {
        Map<Integer, Long> row = new HashMap<>();
        table.schema().columns().stream().filter(_ -> random.nextInt(6) > 0).forEach(column -> row.put(column.fieldId(), random.nextLong(4)));
        row.put(ID, counter++);
        return row;
    }

    private String values(Map<Integer, Long> row)
    {
        return table.schema().columns().stream().map(column -> String.valueOf(row.get(column.fieldId()))).collect(Collectors.joining(", ", "(", ")"));
    }

    private List<String> refs(Predicate<SnapshotRef> kind)
    {
        return Maps.filterValues(table.refs(), kind::test).keySet().stream().sorted().toList();
    }

    private <T> T pick(List<T> choices)
    {
        return choices.get(random.nextInt(choices.size()));
    }

    private static Map<Integer, Long> withGroup(Map<Integer, Long> row, long group)
    {
        return ImmutableMap.<Integer, Long>builder().putAll(row).put(GROUP, group).buildKeepingLast();
    }
}
