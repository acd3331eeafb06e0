package io.serac.plugin.read;

import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.IntegerType;
import org.apache.iceberg.types.Types.LongType;
import org.apache.iceberg.types.Types.StringType;
import org.apache.iceberg.types.Types.StructType;
import org.testng.annotations.Test;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.read.ForeignTable.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

public class TestDeletes
{
    private static final Types.NestedField KEY = optional(1, "k", IntegerType.get());
    private static final Types.NestedField TAG = optional(2, "tag", StringType.get());

    @Test
    public void testNullKeyEqualsOnlyNull()
    {
        ForeignTable table = ForeignTable.create("null_keys", 2, KEY, TAG);
        DataFile file = table.append(row(1, "p"), row(2, "q"), row(3, null), row(null, "r"), row(0, "s"));
        table.deleteKeys(file, "tag", "p");
        assertThat(table.column("SELECT k FROM %s")).containsExactly(0, 2, 3, null);
        table.deleteKeys(file, "tag", (Object) null);
        table.deleteKeys(file, "k", (Object) null);
        assertThat(table.column("SELECT k FROM %s")).containsExactly(0, 2);
    }

    @Test
    public void testKeyColumnSinceDroppedOrWidened()
    {
        ForeignTable table = ForeignTable.create("changed_keys", 2, KEY, TAG);
        DataFile file = table.append(row(1, "a"), row(2, "b"), row(3, "c"));
        table.deleteKeys(file, "tag", "a");
        table.deleteKeys(file, "k", 3);
        table.table().updateSchema().deleteColumn("tag").updateColumn("k", LongType.get()).commit();
        table.append(row(9_000_000_000L), row(3L));
        assertThat(table.column("SELECT k FROM %s")).containsExactly(2L, 3L, 9_000_000_000L);
        assertThat(table.column("SELECT count(*) FROM %s")).containsExactly(3L);
    }

    @Test
    public void testScopeOfEqualityDeletes()
    {
        ForeignTable table = ForeignTable.create("delete_scopes", 2, KEY, TAG);
        DataFile unpartitioned = table.append(row(7, "none"));
        table.table().updateSpec().addField("tag").commit();
        DataFile shopA = table.append(row(5, "A"), row(7, "A"));
        table.append(row(5, "B"));
        table.deleteKeys(shopA, "k", 5, 7);
        assertThat(table.column("SELECT tag FROM %s")).containsExactly("B", "none");

        DeleteFile global = table.equalityDeletes(unpartitioned, table.table().schema().select("k"), List.of(1), List.of(row(5)));
        table.table().newRowDelta().addDeletes(global).addRows(table.write(List.of(row(5, "same commit"))).getFirst()).commit();
        assertThat(table.column("SELECT tag FROM %s")).containsExactly("none", "same commit");
        assertThat(table.column("SELECT tag FROM %s WHERE tag = 'B' OR \"$partition\" = 'tag=B'")).isEmpty();
    }

    @Test
    public void testNestedKeyAndColumnsThatAreNoKeys()
    {
        ForeignTable table = ForeignTable.create("nested_keys", 2, KEY, optional(2, "s", StructType.of(optional(3, "id", LongType.get()), optional(4, "other", StringType.get()))));
        DataFile file = table.append(row(1, row(10L, "x")), row(2, row(20L, "y")), row(3, null));
        Schema schema = table.table().schema();
        table.commit(table.equalityDeletes(file, schema, List.of(schema.findField("s.id").fieldId()), List.of(row(99, row(10L, "z")))));
        assertThat(table.column("SELECT k FROM %s")).containsExactly(2, 3);
        assertThat(table.column("SELECT s.other FROM %s")).containsExactly("y", null);
        assertThat(table.column("SELECT k FROM %s WHERE k = 1")).isEmpty();
    }

    @Test
    public void testIntegerKeysCloseTogetherAndFarApart()
    {
        for (long stride : new long[] {1, 1L << 50}) {
            ForeignTable table = ForeignTable.create("integer_keys_" + stride, 2, optional(1, "k", LongType.get()));
            DataFile file = table.append(LongStream.range(-4000, 4000).mapToObj(key -> row(key * stride)).toList()).getFirst();
            table.deleteKeys(file, "k", LongStream.range(-4000, 4000).filter(key -> key % 3 == 0).map(key -> key * stride).boxed().toArray());
            table.append(row(0L), row(3 * stride));
            table.deleteKeys(file, "k", 3 * stride);
            assertThat(table.column("SELECT k FROM %s")).isEqualTo(LongStream.range(-4000, 4000).filter(key -> key % 3 != 0 || key == 0).map(key -> key * stride).boxed().toList());
        }
    }

    @Test
    public void testPositionsAcrossRowGroupsAndSplits()
    {
        ForeignTable table = ForeignTable.create("positions", 3, KEY);
        table.table().updateProperties().set("write.parquet.row-group-size-bytes", "1000").set("write.parquet.page-row-limit", "50").set("read.split.target-size", "700").commit();
        DataFile file = table.append(IntStream.range(0, 900).mapToObj(key -> row(key)).toList()).getFirst();
        assertThat(file.splitOffsets().size()).isGreaterThan(1);
        table.commit(table.deletionVector(file, 750));
        assertThat(table.column("SELECT k FROM %s WHERE k >= 600")).hasSize(299).doesNotContain(750);
        assertThat(table.column("SELECT DISTINCT \"$row_id\" - k FROM %s WHERE k > 100")).containsExactly(0L);
        assertThat(table.column("SELECT k FROM %s WHERE \"$row_id\" IN (5, 750) OR k = 899")).containsExactly(5, 899);
        assertThat(table.column("SELECT DISTINCT \"$last_updated_sequence_number\" FROM %s")).containsExactly(1L);
    }

    @Test
    public void testCountWithRepeatedSharedAndDanglingDeletes()
    {
        ForeignTable table = ForeignTable.create("counted_deletes", 2, KEY);
        List<List<Object>> ten = IntStream.range(0, 10).mapToObj(key -> row(key)).toList();
        DataFile first = table.append(ten).getFirst();
        DataFile second = table.append(ten).getFirst();
        table.commit(table.positionDeletes(List.of(first, second), 0));
        table.commit(table.positionDeletes(List.of(first), 0, 9));
        table.commit(table.positionDeletes(table.write(ten), 1, 2));
        table.append(ten.subList(1, 3));
        assertThat(lake().rows("SELECT count(*), min(k), max(k) FROM counted_deletes")).containsExactly(row(19L, 1, 9));
    }

    @Test
    public void testVectorReplacesPositionDeletes()
    {
        ForeignTable table = ForeignTable.create("upgraded", 2, KEY);
        DataFile first = table.append(row(1), row(2), row(3));
        DataFile second = table.append(row(4), row(5), row(6));
        table.commit(table.positionDeletes(List.of(first, second), 0));
        table.table().updateProperties().set("format-version", "3").commit();
        table.commit(table.deletionVector(first, 2));
        assertThat(table.column("SELECT k FROM %s")).containsExactly(1, 2, 5, 6);
    }
}
