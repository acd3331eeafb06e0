package io.serac.plugin.read;

import io.serac.plugin.LocalFileIo;
import io.trino.Session;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.testng.annotations.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.LongStream;

import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.read.ForeignTable.row;
import static io.trino.spi.StandardErrorCode.EXCEEDED_LOCAL_MEMORY_LIMIT;
import static io.trino.testing.assertions.TrinoExceptionAssert.assertTrinoExceptionThrownBy;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

public class TestEqualityKeys
{
    @Test
    public void testKeysInAnotherOrderThanTheColumns()
    {
        ForeignTable table = ForeignTable.create(
                "reordered_keys",
                2,
                optional(1, "body", Types.StringType.get()),
                optional(2, "k", Types.IntegerType.get()),
                optional(3, "day", Types.IntegerType.get()),
                optional(4, "open", Types.BooleanType.get()));
        DataFile file = table.append(row("old", 1, 2, true), row("mirror", 2, 1, true));
        Schema schema = table.table().schema();
        DeleteFile deletes = table.equalityDeletes(file, new Schema(schema.findField("day"), schema.findField("k")), List.of(3, 2), List.of(row(2, 1)));
        table.table().newRowDelta().addDeletes(deletes).addRows(table.write(List.of(row("new", 1, 2, false))).getFirst()).commit();
        assertThat(table.column("SELECT body FROM %s WHERE k = 1")).containsExactly("new");
        assertThat(table.column("SELECT body FROM %s WHERE open")).containsExactly("mirror");

        // The bounds of its other columns fail the filter
        table.commit(table.equalityDeletes(file, schema, List.of(2), List.of(row("gone", 2, 9, false))));
        assertThat(table.column("SELECT body FROM %s WHERE open")).isEmpty();
        assertThat(table.column("SELECT body FROM %s WHERE day < 5")).containsExactly("new");
    }

    @Test
    public void testKeyInStructIsSelected()
    {
        ForeignTable table = ForeignTable.create("selected_nested_key", 2, optional(1, "s", Types.StructType.of(optional(2, "id", Types.LongType.get()), optional(3, "other", Types.StringType.get()))));
        DataFile file = table.append(List.of(row(row(10L, "x")), row(row(20L, "y")))).getFirst();
        table.commit(table.equalityDeletes(file, table.table().schema().select("s.id"), List.of(2), List.of(row(row(10L)))));
        assertThat(table.column("SELECT s.id FROM %s")).containsExactly(20L);
        assertThat(table.column("SELECT json_format(CAST(s AS json)) FROM %s")).containsExactly("{\"id\":20,\"other\":\"y\"}");
        assertThat(table.column("SELECT count(*) FROM %s")).containsExactly(1L);
    }

    @Test
    public void testNarrowKeysAgainstWideValues()
    {
        ForeignTable table = ForeignTable.create("narrow_keys", 2, optional(1, "k", Types.LongType.get()));
        long wide = 9_000_000_000L;
        DataFile file = table.append(row((Object) null), row(wide));
        table.commit(table.equalityDeletes(file, new Schema(optional(1, "k", Types.IntegerType.get())), List.of(1), List.of(row((Object) null), row((int) wide))));
        assertThat(table.column("SELECT k FROM %s")).containsExactly(wide);
    }

    /// The file that would be loaded last is missing, so a query that only counted a finished set of keys would fail on that.
    @Test
    public void testKeysCountAsMemoryWhileTheyLoad()
            throws IOException
    {
        Session small = Session.builder(lake().runner().getDefaultSession()).setSystemProperty("query_max_memory_per_node", "2MB").build();
        for (List<Integer> keyIds : List.of(List.of(1), List.of(1, 2))) {
            ForeignTable table = ForeignTable.create("counted_keys" + keyIds.size(), 2, optional(1, "k", Types.LongType.get()), optional(2, "n", Types.LongType.get()));
            DataFile file = table.append(row(1L, 1L));
            DeleteFile oldest = table.equalityDeletes(file, table.table().schema(), keyIds, List.of(row(1L, 1L)));
            table.commit(oldest);
            table.commit(table.equalityDeletes(file, table.table().schema(), keyIds, LongStream.range(0, 150_000).mapToObj(key -> row(key, key)).toList()));
            Files.delete(LocalFileIo.path(oldest.location()));
            for (String sql : List.of("SELECT * FROM %s", "SELECT count(*) FROM %s", "SELECT * FROM %s ORDER BY n LIMIT 1", "ALTER TABLE %s EXECUTE optimize")) {
                assertTrinoExceptionThrownBy(() -> lake().rows(small, sql.formatted(table.name()))).as(sql).hasErrorCode(EXCEEDED_LOCAL_MEMORY_LIMIT);
            }
        }
    }
}
