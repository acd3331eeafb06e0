package io.serac.plugin.ddl.layout;

import io.trino.spi.TrinoException;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.testng.annotations.Test;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

public class TestTerm
{
    private static final Schema SCHEMA = new Schema(
            NestedField.optional(1, "id", Types.LongType.get()),
            NestedField.optional(2, "16", Types.StringType.get()),
            NestedField.optional(3, "a \"b\", (c) DESC", Types.TimestampType.withZone()),
            NestedField.optional(4, "单价", Types.IntegerType.get()));

    @Test
    public void testSpellings()
    {
        assertThat(Stream.of("bucket(id, 16)", " BUCKET ( 16 , ID ) ", "bucket(16,`id`)", "bucket(\"id\",16)").map(text -> Term.parse(SCHEMA, text))).containsOnly(new Term(1, "bucket[16]"));
        assertThat(Term.parse(SCHEMA, "truncate(\"16\", 2)")).isEqualTo(new Term(2, "truncate[2]"));
        assertThat(Term.parse(SCHEMA, "date_hour(`a \"b\", (c) DESC`)")).isEqualTo(new Term(3, "hour"));
        assertThat(Term.parse(SCHEMA, "单价")).isEqualTo(new Term(4, "identity"));
    }

    /// Whatever is made of valid text either fails with a code or prints as something that means the same.
    @Test
    public void testMutatedText()
    {
        List<String> seeds = List.of("bucket(id, 16) DESC", "truncate(3, \"16\") NULLS LAST", "days(\"a \"\"b\"\", (c) DESC\") asc nulls first", "`单价`");
        String alphabet = "\"`(),. -09idDESC\n";
        Random random = new Random(4);
        int accepted = 0;
        for (int round = 0; round < 20_000 * Integer.getInteger("serac.test.scale", 1); round++) {
            StringBuilder text = new StringBuilder(seeds.get(random.nextInt(seeds.size())));
            int position = random.nextInt(text.length());
            text.replace(position, position + random.nextInt(3), alphabet.substring(random.nextInt(alphabet.length())).substring(0, random.nextInt(2)));
            org.apache.iceberg.SortOrder order;
            try {
                order = SortOrders.parse(SCHEMA, List.of(text.toString()));
            }
            catch (TrinoException e) {
                assertThat(e.getErrorCode()).isEqualTo(INVALID_TABLE_PROPERTY.toErrorCode());
                continue;
            }
            assertThat(SortOrders.parse(SCHEMA, SortOrders.toSql(order, SCHEMA))).isEqualTo(order);
            accepted++;
        }
        assertThat(accepted).isGreaterThan(1000);
    }

    @Test
    public void testLongText()
    {
        for (String piece : List.of("\"", "a.", "(", " ", "\"a\".")) {
            assertThatThrownBy(() -> SortOrders.parse(SCHEMA, List.of("x" + piece.repeat(200_000) + "x"))).isInstanceOf(TrinoException.class);
        }
    }
}
