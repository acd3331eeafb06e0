package io.serac.plugin.read;

import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.DoubleType;
import org.apache.iceberg.types.Types.FloatType;
import org.apache.iceberg.types.Types.IntegerType;
import org.apache.iceberg.types.Types.LongType;
import org.apache.iceberg.types.Types.StringType;
import org.apache.iceberg.types.Types.StructType;
import org.testng.annotations.Test;

import java.util.List;
import java.util.stream.IntStream;

import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.read.ForeignTable.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

public class TestColumnResolution
{
    private static final Types.NestedField KEY = optional(1, "k", IntegerType.get());

    @Test
    public void testFieldsAreFoundById()
    {
        ForeignTable table = ForeignTable.create("by_id", 2, optional(1, "note", StringType.get()), optional(2, "dim", StructType.of(optional(3, "w", IntegerType.get()), optional(4, "h", IntegerType.get()))));
        table.append(row("x", row(3, 4)));
        table.table().updateSchema().renameColumn("dim.w", "Width").moveFirst("dim.h").deleteColumn("note").commit();
        table.table().updateSchema().addColumn("note", StringType.get()).commit();
        assertThat(lake().rows("SELECT dim.width, json_format(CAST(dim AS json)), note FROM by_id")).containsExactly(row(3, "{\"h\":4,\"Width\":3}", null));
    }

    @Test
    public void testIdentityColumnAbsentFromFile()
    {
        Schema schema = new Schema(KEY, optional(2, "city", StringType.get()));
        ForeignTable table = ForeignTable.create("absent_identity", schema, PartitionSpec.builderFor(schema).identity("city").build(), 2);
        Schema stored = schema.select("k");
        StructLike oslo = ForeignTable.record(table.table().spec().partitionType(), row("Oslo"));
        table.table().newAppend().appendFile(table.write(stored, oslo, List.of(ForeignTable.record(stored.asStruct(), row(1)), ForeignTable.record(stored.asStruct(), row(2))))).commit();
        assertThat(lake().rows("SELECT city, count(*) FROM absent_identity GROUP BY 1")).containsExactly(row("Oslo", 2L));
        table.table().updateSpec().removeField("city").commit();
        assertThat(lake().rows("SELECT city, count(*) FROM absent_identity GROUP BY 1")).containsExactly(row("Oslo", 2L));
        assertThat(table.column("SELECT k FROM %s WHERE city = 'Bergen' OR k = 2")).containsExactly(2);
        assertThat(table.column("SELECT max(city) FROM %s")).containsExactly("Oslo");
    }

    @Test
    public void testDroppedPartitionSource()
    {
        Schema schema = new Schema(KEY, optional(2, "region", StringType.get()));
        ForeignTable table = ForeignTable.create("former_source", schema, PartitionSpec.builderFor(schema).truncate("region", 2).build(), 2);
        table.append(row(1, "north"), row(2, "south"));
        table.table().updateSpec().removeField("region_trunc").commit();
        table.table().updateSchema().deleteColumn("region").commit();
        table.table().updateSchema().addColumn("region", StringType.get()).commit();
        assertThat(lake().rows("SELECT k, \"$partition\" FROM former_source WHERE region IS NULL")).containsExactlyInAnyOrder(row(1, "region_trunc=no"), row(2, "region_trunc=so"));
    }

    @Test
    public void testInitialDefaults()
    {
        ForeignTable table = ForeignTable.create("defaults", 3, KEY, optional(2, "s", StructType.of(optional(3, "a", IntegerType.get()))));
        table.append(row(1, row(1)), row(2, null));
        table.table().updateSchema().addColumn("tier", StringType.get(), Literal.of("basic")).addColumn("s", "b", LongType.get(), Literal.of(7L)).commit();
        table.append(row(3, row(3, null), "gold"));
        assertThat(table.column("SELECT k FROM %s WHERE tier = 'basic'")).containsExactly(1, 2);
        assertThat(table.column("SELECT k FROM %s WHERE tier IS NULL")).isEmpty();
        assertThat(table.column("SELECT k FROM %s WHERE s.b = 7")).containsExactly(1);
        assertThat(table.column("SELECT k FROM %s WHERE s.b IS NULL")).containsExactly(2, 3);
        assertThat(lake().rows("SELECT s.b, CAST(s AS row(x integer, y varchar)).y FROM defaults ORDER BY k")).containsExactly(row(7L, "7"), row(null, null), row(null, null));
    }

    @Test
    public void testWidenedColumns()
    {
        ForeignTable table = ForeignTable.create("widened", 2, KEY, optional(2, "x", FloatType.get()));
        table.table().updateProperties().set("write.parquet.bloom-filter-enabled.column.k", "true").commit();
        table.append(IntStream.range(-4, 5000).mapToObj(key -> row(key, key + 0.5f)).toList());
        table.table().updateSchema().updateColumn("k", LongType.get()).updateColumn("x", DoubleType.get()).commit();
        table.append(row(6_000_000_000L, 0.1));
        assertThat(table.column("SELECT x FROM %s WHERE k = -4")).containsExactly(-3.5);
        assertThat(table.column("SELECT k FROM %s WHERE x = 2.5")).containsExactly(2L);
        assertThat(table.column("SELECT count(*) FROM %s WHERE k < 5000000000")).containsExactly(5004L);
    }

    @Test
    public void testRequiredFieldOfNullStruct()
    {
        ForeignTable table = ForeignTable.create("null_struct", 2, KEY, optional(2, "geo", StructType.of(required(3, "lat", DoubleType.get()))));
        table.append(row(1, null), row(2, row(59.9)));
        assertThat(table.column("SELECT k FROM %s WHERE geo.lat IS NULL")).containsExactly(1);
        assertThat(table.column("SELECT k FROM %s WHERE geo.lat > 0")).containsExactly(2);
        assertThat(table.column("SELECT count(geo.lat) FROM %s")).containsExactly(1L);
    }

    @Test
    public void testNanAndSignedZero()
    {
        ForeignTable table = ForeignTable.create("special_doubles", 2, KEY, optional(2, "x", DoubleType.get()));
        table.append(row(1, 8.0), row(2, Double.NaN));
        table.append(row(3, -0.0));
        assertThat(table.column("SELECT k FROM %s WHERE x <> 8")).containsExactly(2, 3);
        assertThat(table.column("SELECT k FROM %s WHERE x = 8")).containsExactly(1);
        assertThat(table.column("SELECT k FROM %s WHERE x = 0")).containsExactly(3);
        assertThat(table.column("SELECT k FROM %s WHERE x < 0")).isEmpty();
        assertThat(table.column("SELECT k FROM %s ORDER BY x DESC LIMIT 1")).containsExactly(2);
    }
}
