package io.serac.writer;

import io.airlift.slice.Slices;
import io.trino.spi.Page;
import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.Bitmap;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.block.SqlMap;
import io.trino.spi.block.SqlRow;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.Int128;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeOperators;
import io.trino.spi.type.UuidType;
import io.trino.spi.type.VarcharType;
import org.apache.parquet.io.api.Binary;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.TimeType.TIME_MICROS;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.spi.type.TimestampType.TIMESTAMP_MICROS;
import static io.trino.spi.type.TimestampType.TIMESTAMP_NANOS;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MICROS;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_NANOS;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

/// Makes random schemas, values and blocks. A value is null, a [Leaf], or a list: of a row's fields, an array's
/// elements, or a map's key-value pairs.
final class RandomTable
{
    private static final List<Type> PRIMITIVES = List.of(
            BOOLEAN, INTEGER, BIGINT, REAL, DOUBLE, DATE, TIME_MICROS, TIMESTAMP_MICROS, TIMESTAMP_NANOS, TIMESTAMP_TZ_MICROS, TIMESTAMP_TZ_NANOS, VARCHAR, VARBINARY, UuidType.UUID);
    private static final double[] SPECIAL_NUMBERS = {0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
    private static final int[] CODE_POINTS = {0, 'a', 'b', 0x7F, 0xE9, 0x20AC, 0xD7FF, 0xFFFF, 0x1F600, Character.MAX_CODE_POINT};

    private final Random random;
    private final Map<Integer, Shape> shapes = new HashMap<>();

    RandomTable(Random random)
    {
        this.random = random;
    }

    WriteField field(String name, int depth, boolean required)
    {
        int id = shapes.size() + 1;
        shapes.put(id, new Shape(new double[] {0, 0, 0.02, 0.5, 1}[random.nextInt(5)], new int[] {1, 3, 200, 5000, Integer.MAX_VALUE}[random.nextInt(5)], random.nextInt(3) == 0));
        return switch (random.nextInt(depth == 0 ? 3 : 0, 12)) {
            case 0 -> {
                List<WriteField> fields = IntStream.range(0, random.nextInt(1, 4)).mapToObj(i -> field("f" + i, depth - 1, random.nextInt(4) == 0)).toList();
                yield WriteField.nested(name, id, required, RowType.from(fields.stream().map(field -> RowType.field(field.name(), field.type())).toList()), fields);
            }
            case 1 -> {
                WriteField element = field("element", depth - 1, random.nextInt(4) == 0);
                yield WriteField.nested(name, id, required, new ArrayType(element.type()), List.of(element));
            }
            case 2 -> {
                WriteField key = field("key", 0, true);
                WriteField value = field("value", depth - 1, random.nextInt(4) == 0);
                yield WriteField.nested(name, id, required, new MapType(key.type(), value.type(), new TypeOperators()), List.of(key, value));
            }
            case 3 -> WriteField.primitive(name, id, required, DecimalType.createDecimalType(random.nextInt(2, 39), 2));
            case 4 -> random.nextBoolean() ? WriteField.fixed(name, id, required, random.nextInt(1, 40)) : WriteField.primitive(name, id, required, VARCHAR);
            default -> WriteField.primitive(name, id, required, PRIMITIVES.get(random.nextInt(PRIMITIVES.size())));
        };
    }

    List<Object> values(WriteField field, int count)
    {
        List<Object> values = new ArrayList<>();
        int longestRun = new int[] {1, 1, 100, count + 1}[random.nextInt(4)];
        while (values.size() < count) {
            values.addAll(Collections.nCopies(Math.min(count - values.size(), 1 + random.nextInt(longestRun)), value(field)));
        }
        return values;
    }

    /// The values as a run, a dictionary, a region of a larger block or a plain block, and likewise at each level below.
    Block block(WriteField field, List<Object> values)
    {
        List<Object> distinct = new ArrayList<>(new LinkedHashSet<>(values));
        if (distinct.size() == 1 && random.nextBoolean()) {
            return RunLengthEncodedBlock.create(valueBlock(field, distinct, this::block), values.size());
        }
        int padding = random.nextInt(1, 70);
        return switch (random.nextInt(4)) {
            case 0 -> {
                // An unused null is no violation of a required field
                distinct.addFirst(null);
                Map<Object, Integer> ids = new HashMap<>();
                IntStream.range(0, distinct.size()).forEach(id -> ids.put(distinct.get(id), id));
                int[] padded = IntStream.concat(Arrays.stream(new int[padding]), values.stream().mapToInt(ids::get)).toArray();
                yield DictionaryBlock.create(padded.length, block(field, distinct), padded).getRegion(padding, values.size());
            }
            case 1 -> {
                List<Object> padded = values(field, padding);
                padded.addAll(values);
                padded.add(null);
                yield valueBlock(field, padded, this::block).getRegion(padding, values.size());
            }
            default -> valueBlock(field, values, this::block);
        };
    }

    static Block plainBlock(WriteField field, List<Object> values)
    {
        return valueBlock(field, values, RandomTable::plainBlock);
    }

    private static Block valueBlock(WriteField field, List<Object> values, BiFunction<WriteField, List<Object>, Block> child)
    {
        List<WriteField> children = field.children();
        if (children.isEmpty()) {
            BlockBuilder builder = field.type().createBlockBuilder(null, values.size());
            values.forEach(value -> writeNativeValue(field.type(), builder, value == null ? null : ((Leaf) value).trino()));
            return builder.buildValueBlock();
        }
        long[] valid = Bitmap.allocateWords(values.size(), false);
        int[] offsets = new int[values.size() + 1];
        List<Object> items = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            if (values.get(i) instanceof List<?> list) {
                Bitmap.set(valid, 0, i);
                items.addAll(list);
            }
            offsets[i + 1] = items.size();
        }
        return switch (field.type()) {
            case ArrayType _ -> ArrayBlock.fromElementBlock(values.size(), Optional.of(valid), offsets, child.apply(children.getFirst(), items));
            case MapType map -> map.createBlockFromKeyValue(Optional.of(valid), offsets, child.apply(children.getFirst(), project(items, 0)), child.apply(children.getLast(), project(items, 1)));
            default -> RowBlock.fromNotNullSuppressedFieldBlocks(
                    values.size(),
                    Optional.of(valid),
                    IntStream.range(0, children.size()).mapToObj(i -> child.apply(children.get(i), project(values, i))).toArray(Block[]::new));
        };
    }

    /// Checks that the page holds the columns' values from `firstRow` on, and returns the row after its last.
    static int assertPage(List<WriteField> fields, Page page, List<List<Object>> columns, int firstRow)
    {
        int endRow = firstRow + page.getPositionCount();
        for (int column = 0; column < fields.size(); column++) {
            Type type = fields.get(column).type();
            Block expected = plainBlock(fields.get(column), columns.get(column).subList(firstRow, endRow));
            assertThat(contents(type, page.getBlock(column))).as("%s", type).isEqualTo(contents(type, expected));
        }
        return endRow;
    }

    private static List<Object> contents(Type type, Block block)
    {
        return IntStream.range(0, block.getPositionCount()).mapToObj(position -> switch (readNativeValue(type, block, position)) {
            case Block elements -> contents(type.getTypeParameters().getFirst(), elements);
            case SqlMap map -> List.of(
                    contents(type.getTypeParameters().getFirst(), map.getRawKeyBlock().getRegion(map.getRawOffset(), map.getSize())),
                    contents(type.getTypeParameters().getLast(), map.getRawValueBlock().getRegion(map.getRawOffset(), map.getSize())));
            case SqlRow row -> IntStream.range(0, row.getFieldCount())
                    .mapToObj(i -> contents(type.getTypeParameters().get(i), row.getRawFieldBlock(i).getRegion(row.getRawIndex(), 1)))
                    .toList();
            case null, default -> readNativeValue(type, block, position);
        }).toList();
    }

    static List<Object> project(List<?> lists, int index)
    {
        return lists.stream().<Object>map(list -> list == null ? null : ((List<?>) list).get(index)).toList();
    }

    private Object value(WriteField field)
    {
        Shape shape = shapes.get(field.id());
        if (!field.required() && random.nextDouble() < shape.nullRate()) {
            return null;
        }
        List<WriteField> children = field.children();
        return switch (field.type()) {
            case RowType _ -> children.stream().map(this::value).toList();
            case ArrayType _ -> Stream.generate(children::getFirst).limit(random.nextInt(4)).map(this::value).toList();
            case MapType _ -> {
                // Keys that SQL takes for equal, such as both zeros, count as one
                Map<Object, Object> pairs = new LinkedHashMap<>();
                for (int i = random.nextInt(4); i > 0; i--) {
                    Leaf key = (Leaf) value(children.getFirst());
                    pairs.put(key.parquet() instanceof Number number ? number.doubleValue() + 0.0 : key, Arrays.asList(key, value(children.getLast())));
                }
                yield List.copyOf(pairs.values());
            }
            default -> leaf(field, new Random(new SplittableRandom(random.nextInt(shape.cardinality()) * 31L + field.id()).nextLong()), shape.extreme());
        };
    }

    private static Leaf leaf(WriteField field, Random random, boolean extreme)
    {
        long number = extreme ? random.nextLong() : random.nextLong(-100_000, 100_000);
        double real = extreme && random.nextInt(3) == 0 ? SPECIAL_NUMBERS[random.nextInt(SPECIAL_NUMBERS.length)] : random.nextGaussian();
        long micros = number >> (extreme ? 6 : 0);
        return switch (field.type()) {
            case BooleanType _ -> new Leaf(number > 0, number > 0);
            case IntegerType _ -> new Leaf((long) (int) number, (int) number);
            case DateType _ -> new Leaf(number % 1_000_000, (int) (number % 1_000_000));
            case BigintType _ -> new Leaf(number, number);
            case RealType _ -> new Leaf((long) Float.floatToIntBits((float) real), (float) real);
            case DoubleType _ -> new Leaf(real, real);
            case DecimalType decimal -> decimal(decimal, new BigInteger(extreme ? 130 : 20, random).mod(BigInteger.TEN.pow(decimal.getPrecision())).multiply(BigInteger.valueOf(Long.signum(number))));
            case TimeType _ -> new Leaf(Math.floorMod(number, 86_400_000_000L) * 1_000_000, Math.floorMod(number, 86_400_000_000L));
            case TimestampType timestamp when timestamp.isShort() -> new Leaf(micros, micros);
            case TimestampType _ -> new Leaf(new LongTimestamp(Math.floorDiv(number, 1000), Math.floorMod(number, 1000) * 1000), number);
            case TimestampWithTimeZoneType timestamp when timestamp.getPrecision() == 6 -> new Leaf(instant(micros, 1000), micros);
            case TimestampWithTimeZoneType _ -> new Leaf(instant(number, 1_000_000), number);
            case VarcharType _ -> {
                int[] text = random.ints(random.nextInt(extreme ? 50 : 8), 0, CODE_POINTS.length).map(i -> CODE_POINTS[i]).toArray();
                yield binary(("common €".repeat(extreme ? field.id() % 7 : 0) + new String(text, 0, text.length)).getBytes(UTF_8));
            }
            default -> {
                byte[] bytes = new byte[field.type() instanceof UuidType ? 16 : field.fixedLength().orElse(random.nextInt(100))];
                random.nextBytes(bytes);
                Arrays.fill(bytes, 0, extreme ? random.nextInt(bytes.length + 1) : 0, (byte) (number >> 63));
                yield binary(bytes);
            }
        };
    }

    private static LongTimestampWithTimeZone instant(long units, int unitsPerMilli)
    {
        return LongTimestampWithTimeZone.fromEpochMillisAndFraction(Math.floorDiv(units, unitsPerMilli), Math.floorMod(units, unitsPerMilli) * (1_000_000_000 / unitsPerMilli), UTC_KEY);
    }

    private static Leaf decimal(DecimalType type, BigInteger unscaled)
    {
        if (type.isShort()) {
            return new Leaf(unscaled.longValue(), type.getPrecision() <= 9 ? (Object) unscaled.intValue() : (Object) unscaled.longValue());
        }
        int length = (int) Math.ceil((type.getPrecision() * Math.log(10) / Math.log(2) + 1) / 8);
        return new Leaf(Int128.valueOf(unscaled), Binary.fromConstantByteArray(Int128.valueOf(unscaled).toBigEndianBytes(), 16 - length, length));
    }

    static Leaf binary(byte[] bytes)
    {
        return new Leaf(Slices.wrappedBuffer(bytes), Binary.fromConstantByteArray(bytes));
    }

    /// One value as Trino holds it and as parquet-java reads it.
    record Leaf(Object trino, Object parquet) {}

    private record Shape(double nullRate, int cardinality, boolean extreme) {}
}
