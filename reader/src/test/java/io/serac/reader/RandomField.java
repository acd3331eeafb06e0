package io.serac.reader;

import io.trino.spi.type.ArrayType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeOperators;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.io.api.Binary;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static java.util.stream.Collectors.joining;

/// A random field of a schema, which generates its own values. A struct's value is a list of its fields' values,
/// a list's value the list of its elements, and a map's value a list of its entries.
final class RandomField
{
    private static final TypeOperators TYPE_OPERATORS = new TypeOperators();

    enum Shape
    {
        PRIMITIVE, STRUCT, LIST, TWO_LEVEL_LIST, BARE_LIST, MAP
    }

    final String name;
    final Shape shape;
    final ColumnKind kind;
    final List<RandomField> children = new ArrayList<>();
    private final boolean optional;
    private final double nullRate;
    private final int distribution;
    private long seed;
    private int nullsAhead;

    RandomField(Random random, String name, int depth, boolean optional)
    {
        this.name = name;
        this.shape = depth == 0 || random.nextInt(5) < 3 ? Shape.PRIMITIVE : Shape.values()[1 + random.nextInt(Shape.values().length - 1)];
        this.kind = ColumnKind.ALL.get(random.nextInt(ColumnKind.ALL.size()));
        this.optional = optional && shape != Shape.BARE_LIST;
        this.nullRate = this.optional ? new double[] {0, 0, 0.002, 0.1, 0.5, 0.99, 1}[random.nextInt(shape == Shape.PRIMITIVE ? 7 : 5)] : 0;
        this.distribution = random.nextInt(7);
        switch (shape) {
            case PRIMITIVE -> {}
            case STRUCT -> IntStream.rangeClosed(0, random.nextInt(3)).forEach(index -> children.add(new RandomField(random, "f" + index, depth - 1, random.nextInt(4) > 0)));
            case LIST -> children.add(new RandomField(random, "element", depth - 1, random.nextBoolean()));
            case TWO_LEVEL_LIST, BARE_LIST -> children.add(new RandomField(random, shape == Shape.BARE_LIST ? name : "array", depth - 1, false));
            case MAP -> children.addAll(List.of(new RandomField(random, "key", 0, false), new RandomField(random, "value", depth - 1, random.nextBoolean())));
        }
        // A repeated field cannot stand for two lists at once
        while (shape != Shape.STRUCT && shape != Shape.MAP && shape != Shape.PRIMITIVE && children.getFirst().shape == Shape.BARE_LIST) {
            children.set(0, new RandomField(random, children.getFirst().name, depth - 1, false));
        }
    }

    String declaration()
    {
        return declaration(optional ? "optional" : "required");
    }

    private String declaration(String repetition)
    {
        String fields = children.stream().map(RandomField::declaration).collect(joining(" "));
        return switch (shape) {
            case PRIMITIVE -> repetition + " " + kind.declaration().formatted(name) + ";";
            case STRUCT -> "%s group %s { %s }".formatted(repetition, name, fields);
            case LIST -> "%s group %s (LIST) { repeated group list { %s } }".formatted(repetition, name, fields);
            case TWO_LEVEL_LIST -> "%s group %s (LIST) { %s }".formatted(repetition, name, children.getFirst().declaration("repeated"));
            case BARE_LIST -> children.getFirst().declaration("repeated");
            case MAP -> "%s group %s (MAP) { repeated group key_value { %s } }".formatted(repetition, name, fields);
        };
    }

    /// Adds a value to the group, and returns what the reader should make of it.
    Object generate(Random random, Group parent)
    {
        if (nullRate > 0 && random.nextInt(2000) == 0) {
            nullsAhead = random.nextInt(300);
        }
        if (nullsAhead-- > 0 || random.nextDouble() < nullRate) {
            return null;
        }
        if (shape == Shape.PRIMITIVE) {
            nextSeed(random);
            switch (kind.stored().apply(seed)) {
                case Boolean value -> parent.add(name, value);
                case Integer value -> parent.add(name, value.intValue());
                case Long value -> parent.add(name, value.longValue());
                case Float value -> parent.add(name, value.floatValue());
                case Double value -> parent.add(name, value.doubleValue());
                case Object value -> parent.add(name, (Binary) value);
            }
            return kind.expected().apply(seed);
        }
        Group group = shape == Shape.BARE_LIST ? parent : parent.addGroup(name);
        if (shape == Shape.STRUCT) {
            return generateChildren(random, group);
        }
        List<Object> entries = new ArrayList<>();
        for (int count = random.nextInt(random.nextInt(200) == 0 ? 150 : 4); count > 0; count--) {
            entries.add(shape == Shape.MAP ? generateChildren(random, group.addGroup(0)) : children.getFirst().generate(random, shape == Shape.LIST ? group.addGroup(0) : group));
        }
        return entries;
    }

    private List<Object> generateChildren(Random random, Group group)
    {
        return children.stream().map(child -> child.generate(random, group)).toList();
    }

    private void nextSeed(Random random)
    {
        seed = switch (distribution) {
            case 0 -> random.nextInt(12) - 6;
            case 1 -> random.nextInt(1500) - 700;
            case 2 -> seed + random.nextInt(3);
            case 3 -> random.nextInt(150) == 0 ? random.nextInt(2000) - 1000 : seed;
            case 4 -> random.nextLong() >> random.nextInt(64);
            case 5 -> random.nextInt(100) == 0 ? random.nextInt(100) : 7;
            // Few values at first and many later, which overflows a dictionary
            default -> seed < 600 && seed >= 0 ? (random.nextInt(40) == 0 ? seed + 40 : seed) : 1000 + random.nextInt(1 << 30);
        };
    }

    /// A projection, and how it picks its value from the generated one.
    record Picked(Projection projection, UnaryOperator<Object> pick)
    {
        Object apply(Object value)
        {
            return value == null ? null : pick.apply(value);
        }

        Picked ofField(int index)
        {
            return new Picked(projection, value -> apply(((List<?>) value).get(index)));
        }
    }

    /// Structs get a random choice of their fields, and constants.
    Picked project(Random random, FileField field)
    {
        return switch (field) {
            case FileField.Primitive primitive -> new Picked(new Projection.Primitive(primitive, kind.type()), value -> value);
            case FileField.Struct struct -> {
                List<Picked> fields = random.ints(1 + random.nextInt(3), -1, children.size())
                        .mapToObj(index -> index < 0 ? constant() : children.get(index).project(random, struct.fields().get(index)).ofField(index))
                        .toList();
                List<Projection> projections = fields.stream().map(Picked::projection).toList();
                List<Type> types = projections.stream().map(Projection::type).toList();
                yield new Picked(new Projection.Struct(struct, RowType.anonymous(types), projections), value -> fields.stream().map(picked -> picked.apply(value)).toList());
            }
            case FileField.ListOf list -> {
                Picked element = children.getFirst().project(random, list.element());
                yield new Picked(new Projection.ListOf(list, new ArrayType(element.projection().type()), element.projection()), value -> ((List<?>) value).stream().map(element::apply).toList());
            }
            case FileField.MapOf map -> {
                Picked key = children.getFirst().project(random, map.key()).ofField(0);
                Picked value = children.getLast().project(random, map.value()).ofField(1);
                MapType type = new MapType(key.projection().type(), value.projection().type(), TYPE_OPERATORS);
                yield new Picked(
                        new Projection.MapOf(map, type, key.projection(), value.projection()),
                        entries -> ((List<?>) entries).stream().map(entry -> Arrays.asList(key.apply(entry), value.apply(entry))).toList());
            }
        };
    }

    /// This field, or one inside its structs.
    Picked projectAnyPart(Random random, FileField field)
    {
        if (field instanceof FileField.Struct struct && random.nextBoolean()) {
            int index = random.nextInt(children.size());
            return children.get(index).projectAnyPart(random, struct.fields().get(index)).ofField(index);
        }
        return project(random, field);
    }

    static Picked constant()
    {
        return new Picked(new Projection.Constant(BIGINT, writeNativeValue(BIGINT, 42L)), _ -> 42L);
    }
}
