package io.serac.plugin.maintenance;

import org.apache.iceberg.Table;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

/// A table, and the rows that each of its snapshots should have. A row maps field ids to values.
final class ModelTable
{
    static final int ID = 1;
    static final int GROUP = 2;

    private final String name;
    private final Table table;
    private final Map<Long, List<Map<Integer, Long>>> snapshots = new HashMap<>();
    private final Map<String, List<Map<Integer, Long>>> refs = new TreeMap<>();
    private final List<String> log = new ArrayList<>();

    ModelTable(String name, int formatVersion)
    {
        this.name = name;
        Upkeep.run("CREATE TABLE %s (id bigint, grp bigint, c bigint) WITH (format_version = %s)".formatted(name, formatVersion));
        table = Upkeep.table(name);
        expect("main", List.of());
    }

    String name()
    {
        return name;
    }

    Table table()
    {
        return table;
    }

    List<String> log()
    {
        return log;
    }

    List<Map<Integer, Long>> rows(long snapshotId)
    {
        return requireNonNull(snapshots.get(snapshotId), "no step explains this snapshot");
    }

    List<Map<Integer, Long>> rows(String ref)
    {
        return requireNonNull(refs.get(ref));
    }

    /// @param sql has `$t` for the table
    void run(String sql)
    {
        log.add(sql);
        Upkeep.run(sql.replace("$t", name));
        table.refresh();
    }

    /// Notes what a ref holds now. If it points to a known snapshot, that must have held the same.
    void expect(String ref, List<Map<Integer, Long>> rows)
    {
        refs.put(ref, rows);
        assertThat(snapshots.computeIfAbsent(table.snapshot(ref).snapshotId(), _ -> rows)).containsExactlyInAnyOrderElementsOf(rows);
        assertThat(table.refs()).containsOnlyKeys(refs.keySet());
        refs.forEach((other, held) -> assertThat(rows(table.snapshot(other).snapshotId())).as(other).containsExactlyInAnyOrderElementsOf(held));
    }

    void forget(String ref)
    {
        refs.remove(ref);
    }
}
