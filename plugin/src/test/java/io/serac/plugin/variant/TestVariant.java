package io.serac.plugin.variant;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Streams;
import io.serac.plugin.read.ForeignTable;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.VariantValue;
import org.apache.parquet.schema.MessageTypeParser;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.serac.plugin.TestingLake.lake;
import static io.serac.plugin.read.ForeignTable.record;
import static io.serac.plugin.read.ForeignTable.row;
import static io.trino.spi.variant.Variant.fromObject;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

public class TestVariant
{
    private static final String ROWS =
            """
            SELECT id, v, if(id > 1, ARRAY[v, NULL]) list, MAP(ARRAY['k'], ARRAY[v]) map, if(id < 4, CAST(ROW(id, v) AS row(n integer, v variant))) item
            FROM (
                SELECT id, CAST(json_parse(text) AS variant) v
                FROM (VALUES (1, '{"b":[1,"x",null],"a":{"c":true}}'), (2, 'null'), (3, NULL), (4, '"text"')) t(id, text))
            """;
    private static final String AS_JSON = "SELECT id, v IS NULL, CAST(v AS json), CAST(list[1] AS json), cardinality(list), CAST(map['k'] AS json), CAST(item.v AS json), item IS NULL FROM %s ORDER BY id";

    @DataProvider
    public static Object[] formats()
    {
        return new Object[] {"parquet", "orc", "avro"};
    }

    @Test(dataProvider = "formats")
    public void testRoundTrip(String format)
            throws IOException
    {
        List<List<Object>> expected = lake().rows(AS_JSON.formatted("(" + ROWS + ")"));
        String ours = "variant_ours_" + format;
        String theirs = "variant_theirs_" + format;
        lake().rows("CREATE TABLE %s WITH (format = '%s', format_version = 3, sorted_by = ARRAY['id DESC'], partitioning = ARRAY['bucket(id, 2)']) AS %s".formatted(ours, format, ROWS));
        lake().rows("CREATE TABLE bundled.db.%s WITH (format = '%s', format_version = 3) AS %s".formatted(theirs, format, ROWS));
        for (String table : List.of(ours, "bundled.db." + ours, theirs)) {
            assertThat(lake().rows(AS_JSON.formatted(table))).as(table).isEqualTo(expected);
        }
        assertThat(lake().rows("SELECT id FROM " + ours + " WHERE v IS NULL")).containsExactly(List.of(3));
        assertThat(lake().rows("SELECT id FROM " + ours + " WHERE v = CAST('text' AS variant)")).containsExactly(List.of(4));
        assertThat(lake().value("SELECT count(v) FROM " + ours)).isEqualTo(3L);

        lake().rows("UPDATE " + ours + " SET v = CAST(5 AS variant) WHERE id = 3");
        try (CloseableIterable<Record> records = IcebergGenerics.read(lake().iceberg().loadTable(TableIdentifier.of("db", ours))).select("id", "v").build()) {
            Map<Object, VariantValue> values = Streams.stream(records).collect(toImmutableMap(record -> record.getField("id"), record -> ((Variant) record.getField("v")).value()));
            assertThat(values.get(1).asObject().get("b").asArray().get(1).asPrimitive().get()).isEqualTo("x");
            assertThat(values.get(3).asPrimitive().get()).isEqualTo(5);
        }
    }

    @Test
    public void testShredded()
            throws IOException
    {
        Map<String, Object> primitives = ImmutableMap.<String, Object>builder()
                .put("boolean", true)
                .put("int32 (INTEGER(8,true))", (byte) -3)
                .put("int32 (INTEGER(16,true))", (short) 300)
                .put("int32", 70_000)
                .put("int64", 1L << 40)
                .put("float", 1.5f)
                .put("double", -2.25)
                .put("int32 (DECIMAL(9,2))", new BigDecimal("-12.30"))
                .put("int64 (DECIMAL(18,1))", new BigDecimal("12345678901.5"))
                .put("binary (DECIMAL(38,3))", new BigDecimal("12345678901234567890.123"))
                .put("int32 (DATE)", LocalDate.of(1969, 7, 20))
                .put("int64 (TIME(MICROS,false))", LocalTime.parse("01:02:03.000004"))
                .put("int64 (TIMESTAMP(NANOS,true))", Instant.parse("2024-01-02T03:04:05.123456789Z"))
                .put("int64 (TIMESTAMP(NANOS,false))", LocalDateTime.parse("1960-01-02T03:04:05.123456789"))
                .put("binary (STRING)", "é".repeat(40))
                .put("fixed_len_byte_array(16) (UUID)", UUID.fromString("f79c3e09-677c-4bbd-a479-3f349cb785e7"))
                .buildOrThrow();
        Map<String, Object> object = new HashMap<>();
        StringBuilder fields = new StringBuilder();
        primitives.forEach((type, value) -> {
            String name = "f" + object.size();
            object.put(name, value);
            fields.append("required group %s { optional binary value; optional %s; }".formatted(name, (type + " ").replaceFirst(" ", " typed_value ")));
        });
        String shredding =
                """
                message m { optional group typed_value { %s
                    required group list { optional binary value; optional group typed_value (LIST) { repeated group list {
                        required group element { optional binary value; optional group typed_value { required group x { optional binary value; optional int32 typed_value; } } } } } } } }
                """.formatted(fields);
        List<io.trino.spi.variant.Variant> variants = Stream.of(
                        object,
                        Map.of("f3", "not a number", "extra", List.of(1, 2), "a", 1),
                        Map.of("list", Arrays.asList(Map.of("x", 1, "y", 2), null, "text", Map.of())),
                        Map.of("list", List.of()),
                        Collections.singletonMap("f0", null),
                        Map.of(),
                        "not an object",
                        null)
                .map(value -> fromObject(value))
                .toList();

        ForeignTable table = ForeignTable.create("variant_shredded", 3, optional(1, "id", Types.IntegerType.get()), optional(2, "v", Types.VariantType.get()));
        List<List<Object>> rows = new ArrayList<>();
        for (io.trino.spi.variant.Variant variant : variants) {
            VariantMetadata metadata = VariantMetadata.from(ByteBuffer.wrap(variant.metadata().toSlice().getBytes()).order(LITTLE_ENDIAN));
            rows.add(row(rows.size(), Variant.of(metadata, VariantValue.from(metadata, ByteBuffer.wrap(variant.data().getBytes()).order(LITTLE_ENDIAN)))));
        }
        rows.add(row(rows.size(), null));
        for (boolean shredded : List.of(true, false)) {
            OutputFile file = table.table().io().newOutputFile("%s/data/%s.parquet".formatted(table.table().location(), shredded));
            FileAppender<Record> writer = Parquet.write(file)
                    .schema(table.table().schema())
                    .variantShreddingFunc((_, _) -> shredded ? MessageTypeParser.parseMessageType(shredding).getType(0) : null)
                    .createWriterFunc(GenericParquetWriter::create)
                    .build();
            try (writer) {
                rows.forEach(row -> writer.add(record(table.table().schema().asStruct(), row)));
            }
            table.table().newAppend().appendFile(DataFiles.builder(table.table().spec()).withPath(file.location()).withFileSizeInBytes(writer.length()).withRecordCount(rows.size()).build()).commit();
        }

        String query = "SELECT v IS NULL, CAST(v AS json) FROM %s WHERE \"$path\" LIKE '%%/%s.parquet' ORDER BY id";
        assertThat(lake().rows(query.formatted(table.name(), true))).hasSize(rows.size()).isEqualTo(lake().rows(query.formatted(table.name(), false)));
        assertThat(table.column("SELECT count(DISTINCT v) FROM %s")).containsExactly((long) variants.size());
    }

    @Test
    public void testNeedsFormatVersion3()
    {
        assertThatThrownBy(() -> lake().rows("CREATE TABLE variant_v2 (v variant) WITH (format_version = 2)")).hasMessageContaining("variant is not supported until v3");
    }
}
