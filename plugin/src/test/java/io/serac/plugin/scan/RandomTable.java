package io.serac.plugin.scan;

import io.serac.plugin.read.ForeignTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Term;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

import static io.serac.plugin.read.ForeignTable.row;
import static org.apache.iceberg.types.Types.NestedField.optional;

/// A seeded table with awkward values, several partition specs and every kind of delete, and SQL literals for its columns.
final class RandomTable
{
    private static final Schema SCHEMA = new Schema(
            optional(1, "id", Types.LongType.get()),
            optional(2, "n", Types.IntegerType.get()),
            optional(3, "x", Types.DoubleType.get()),
            optional(4, "s", Types.StringType.get()),
            optional(5, "ts", Types.TimestampType.withZone()),
            optional(6, "d", Types.DateType.get()),
            optional(7, "m", Types.DecimalType.of(22, 2)),
            optional(8, "b", Types.BooleanType.get()),
            optional(9, "r", Types.StructType.of(optional(11, "f", Types.FloatType.get()), optional(12, "i", Types.IntegerType.get()))),
            optional(10, "tags", Types.ListType.ofOptional(13, Types.StringType.get())));
    private static final List<Term> PARTITION_FIELDS = List.of(
            Expressions.month("ts"),
            Expressions.year("d"),
            Expressions.bucket("id", 3),
            Expressions.truncate("n", 25),
            Expressions.truncate("s", 1),
            Expressions.ref("b"),
            Expressions.truncate("m", 5000));
    private static final List<String> TEXTS = List.of("", "a", "ab", "a%b", "b_c", "é", "€uro", "😀", "a-long-text-that-outgrows-its-bounds-1", "a-long-text-that-outgrows-its-bounds-2");
    private static final List<Double> ODD_NUMBERS = List.of(Double.NaN, -0.0, 0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);

    static final List<String> COLUMNS = List.of("id", "n", "x", "s", "ts", "d", "m", "b", "r.f", "r.i");

    private final Random random;
    private final ForeignTable table;
    private final Set<Long> liveIds = new TreeSet<>();
    private long nextId;

    RandomTable(long seed)
    {
        random = new Random(seed);
        int formatVersion = 1 + (int) (seed % 3);
        table = ForeignTable.create("random_" + seed, SCHEMA, PartitionSpec.unpartitioned(), formatVersion);
        table.table().updateProperties()
                .set("write.parquet.row-group-size-bytes", "12000")
                .set("write.parquet.page-row-limit", "100")
                .set("read.split.target-size", "20000")
                .set("read.split.open-file-cost", "1")
                .commit();
        DataFile unpartitioned = append(1500, formatVersion).getFirst();
        List<Term> fields = new ArrayList<>(PARTITION_FIELDS);
        Collections.shuffle(fields, random);
        for (int step = 0; step < 4; step++) {
            UpdatePartitionSpec update = table.table().updateSpec().addField(fields.get(step));
            (step == 0 ? update : update.removeField(fields.get(step - 1))).commit();
            append(20 + random.nextInt(400), formatVersion);
            if (formatVersion > 1 && step == 1) {
                List<Long> ids = random.longs(200, 0, nextId).boxed().toList();
                table.deleteKeys(unpartitioned, "id", ids.toArray());
                ids.forEach(liveIds::remove);
            }
        }
    }

    String name()
    {
        return table.name();
    }

    Set<Long> liveIds()
    {
        return liveIds;
    }

    String literal(String column)
    {
        return switch (column) {
            case "id" -> String.valueOf(random.nextLong(nextId));
            case "n", "r.i" -> String.valueOf(random.nextInt(-60, 60));
            case "x" -> "DOUBLE '%s'".formatted(number(true));
            case "r.f" -> "REAL '%s'".formatted(number(true));
            case "s" -> "'%s'".formatted(pick(TEXTS));
            case "ts" -> "TIMESTAMP '%s UTC'".formatted(time(random.nextLong(nextId)).toLocalDateTime().toString().replace('T', ' '));
            case "d" -> "DATE '%s'".formatted(LocalDate.ofEpochDay(random.nextInt(-400, 400)));
            case "m" -> "DECIMAL '%s'".formatted(decimal());
            default -> String.valueOf(random.nextBoolean());
        };
    }

    <T> T pick(List<T> values)
    {
        return values.get(random.nextInt(values.size()));
    }

    Random random()
    {
        return random;
    }

    private List<DataFile> append(int count, int formatVersion)
    {
        boolean odd = random.nextBoolean();
        List<List<Object>> rows = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            liveIds.add(nextId);
            rows.add(row(
                    nextId,
                    orNull(odd, random.nextInt(-60, 60)),
                    orNull(odd, number(odd)),
                    orNull(odd, pick(TEXTS)),
                    orNull(odd, time(nextId)),
                    orNull(odd, LocalDate.ofEpochDay(random.nextInt(-400, 400))),
                    orNull(odd, decimal()),
                    orNull(odd, random.nextBoolean()),
                    orNull(odd, row(orNull(odd, (float) number(odd)), orNull(odd, random.nextInt(-60, 60)))),
                    orNull(odd, Stream.generate(() -> orNull(odd, pick(TEXTS))).limit(random.nextInt(4)).toList())));
            nextId++;
        }
        List<DataFile> files = table.append(rows);
        if (formatVersion > 1) {
            // The first row of a file has its smallest id
            DataFile file = pick(files);
            table.commit(formatVersion == 2 ? table.positionDeletes(List.of(file), 0) : table.deletionVector(file, 0));
            liveIds.remove(Conversions.<Long>fromByteBuffer(Types.LongType.get(), file.lowerBounds().get(1)));
        }
        return files;
    }

    private Object orNull(boolean allowed, Object value)
    {
        return allowed && random.nextInt(8) == 0 ? null : value;
    }

    private double number(boolean odd)
    {
        return odd && random.nextInt(6) == 0 ? pick(ODD_NUMBERS) : random.nextInt(-200, 200) / 4.0;
    }

    private BigDecimal decimal()
    {
        return BigDecimal.valueOf(random.nextInt(-9000, 9000), 2);
    }

    /// Rises with the id, from before 1970 to after.
    private static OffsetDateTime time(long id)
    {
        return OffsetDateTime.parse("1969-09-01T00:00Z").plusHours(2 * id);
    }
}
