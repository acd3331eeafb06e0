package io.serac.plugin.variant;

import com.google.common.collect.Streams;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.serac.reader.FileField;
import io.serac.reader.Projection;
import io.trino.spi.block.Block;
import io.trino.spi.block.ColumnarArray;
import io.trino.spi.block.RowBlock;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.RowType;
import io.trino.spi.variant.Metadata;
import io.trino.spi.variant.Variant;
import io.trino.spi.variant.VariantEncoder;
import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.serac.reader.io.DataException.checkData;
import static io.serac.reader.io.DataException.damaged;
import static io.trino.spi.block.ColumnarArray.toColumnarArray;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static io.trino.spi.variant.Header.BasicType.OBJECT;
import static java.util.Objects.requireNonNullElse;

/// A struct that holds a variant's value, or a part of one: encoded in `value`, as a column in `typed_value`, or, for an object, some fields in each.
final class ShreddedValue
{
    interface Assembler
    {
        /// Null for a field that its object lacks.
        @Nullable Slice encode(Metadata metadata, int position);
    }

    private record Field(int id, Slice value) {}

    private final Projection.Struct projection;
    private final @Nullable FileField typed;
    // The fields of an object, or the element of an array
    private final List<ShreddedValue> parts;

    ShreddedValue(FileField stored)
    {
        if (!(stored instanceof FileField.Struct struct)) {
            throw damaged("'%s' is not a struct of a value and a typed value".formatted(stored.path()));
        }
        typed = child(struct, "typed_value");
        parts = switch (typed) {
            case FileField.Struct object -> object.fields().stream().map(ShreddedValue::new).toList();
            case FileField.ListOf list -> List.of(new ShreddedValue(list.element()));
            case null, default -> List.of();
        };
        Projection value = binary(struct, "value");
        projection = struct(struct, switch (typed) {
            case null -> List.of(value);
            case FileField.Primitive primitive -> List.of(value, new Projection.Primitive(primitive, TypedValue.of(primitive).type()));
            case FileField.Struct object -> List.of(value, struct(object, parts.stream().<Projection>map(ShreddedValue::projection).toList()));
            case FileField.ListOf list -> List.of(value, new Projection.ListOf(list, new ArrayType(parts.getFirst().projection.type()), parts.getFirst().projection));
            case FileField.MapOf map -> throw damaged("'%s' is a map, which no variant is shredded as".formatted(map.path()));
        });
    }

    Projection.Struct projection()
    {
        return projection;
    }

    boolean isShredded()
    {
        return typed != null;
    }

    Assembler assembler(Block structs)
    {
        List<Block> fields = RowBlock.getRowFieldsFromBlock(structs);
        Block values = fields.getFirst();
        Assembler encoded = (_, position) -> values.isNull(position) ? null : VARBINARY.getSlice(values, position);
        if (typed == null) {
            return encoded;
        }
        Block typedValues = fields.get(1);
        Assembler assembled = switch (typed) {
            case FileField.Primitive primitive -> {
                TypedValue value = TypedValue.of(primitive);
                yield (_, position) -> value.toVariant().apply(readNativeValue(value.type(), typedValues, position)).data();
            }
            case FileField.Struct _ -> objects(typedValues, encoded);
            default -> arrays(toColumnarArray(typedValues));
        };
        boolean mayShare = typed instanceof FileField.Struct;
        return (metadata, position) -> {
            if (typedValues.isNull(position)) {
                return encoded.encode(metadata, position);
            }
            checkData(mayShare || values.isNull(position), "a variant has both a value and a typed value");
            return assembled.encode(metadata, position);
        };
    }

    private Assembler arrays(ColumnarArray arrays)
    {
        Assembler element = parts.getFirst().assembler(arrays.getElementsBlock());
        return (metadata, position) -> {
            List<Slice> elements = IntStream.range(arrays.getOffset(position), arrays.getOffset(position + 1))
                    .mapToObj(index -> requireNonNullElse(element.encode(metadata, index), Variant.NULL_VALUE.data()))
                    .toList();
            Slice array = Slices.allocate(VariantEncoder.encodedArraySize(elements.size(), elements.stream().mapToInt(Slice::length).sum()));
            VariantEncoder.encodeArray(elements, array, 0);
            return array;
        };
    }

    private Assembler objects(Block typedObjects, Assembler otherFields)
    {
        List<Slice> names = parts.stream().map(part -> utf8Slice(part.projection.field().name())).toList();
        List<Assembler> assemblers = Streams.zip(parts.stream(), RowBlock.getRowFieldsFromBlock(typedObjects).stream(), ShreddedValue::assembler).toList();
        return (metadata, position) -> {
            SortedMap<Slice, Field> byName = new TreeMap<>();
            Slice others = otherFields.encode(metadata, position);
            if (others != null) {
                Variant object = Variant.from(metadata, others);
                checkData(object.basicType() == OBJECT, "a variant has shredded fields, but is not an object");
                object.objectFields().forEach(field -> byName.put(metadata.get(field.fieldId()), new Field(field.fieldId(), field.value().data())));
            }
            for (int index = 0; index < names.size(); index++) {
                Slice name = names.get(index);
                Slice value = assemblers.get(index).encode(metadata, position);
                // The shredded column has the last word, also when it says that the field is missing
                byName.remove(name);
                if (value != null) {
                    int id = metadata.id(name);
                    checkData(id >= 0, "a variant has a shredded field that its metadata does not name");
                    byName.put(name, new Field(id, value));
                }
            }
            return encodeObject(List.copyOf(byName.values()));
        };
    }

    private static Slice encodeObject(List<Field> fields)
    {
        int maxId = fields.stream().mapToInt(Field::id).max().orElse(0);
        Slice object = Slices.allocate(VariantEncoder.encodedObjectSize(maxId, fields.size(), fields.stream().mapToInt(field -> field.value().length()).sum()));
        VariantEncoder.encodeObject(fields.size(), index -> fields.get(index).id(), index -> fields.get(index).value(), object, 0);
        return object;
    }

    static Projection.Struct struct(FileField.Struct struct, List<Projection> fields)
    {
        return new Projection.Struct(struct, RowType.anonymous(fields.stream().map(Projection::type).toList()), fields);
    }

    /// Nulls if the struct lacks the field.
    static Projection binary(FileField.Struct struct, String name)
    {
        return switch (child(struct, name)) {
            case null -> new Projection.Constant(VARBINARY, VARBINARY.createNullBlock());
            case FileField.Primitive primitive -> new Projection.Primitive(primitive, VARBINARY);
            case FileField other -> throw damaged("'%s' is not binary".formatted(other.path()));
        };
    }

    private static @Nullable FileField child(FileField.Struct struct, String name)
    {
        return struct.fields().stream().filter(field -> field.name().equals(name)).findFirst().orElse(null);
    }
}
