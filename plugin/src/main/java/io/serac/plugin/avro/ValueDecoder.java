package io.serac.plugin.avro;

import io.serac.reader.Projection;
import io.serac.reader.decode.ByteCursor;
import io.trino.spi.block.ArrayBlockBuilder;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.MapBlockBuilder;
import io.trino.spi.block.RowBlockBuilder;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

import static io.serac.plugin.avro.AvroNode.readCount;

/// Decodes one Avro value into a block.
interface ValueDecoder
{
    void decode(ByteCursor in, BlockBuilder out);

    static ValueDecoder of(AvroSchema schema, Projection projection)
    {
        AvroNode node = schema.node(projection);
        AvroNode value = node.required();
        ValueDecoder decoder = switch (projection) {
            case Projection.Primitive primitive -> PrimitiveDecoders.of(value.schema(), primitive);
            case Projection.Struct struct -> ofStruct(schema, value, struct.fields());
            case Projection.ListOf list -> ofList(of(schema, list.element()));
            case Projection.MapOf map -> ofMap(of(schema, map.key()), of(schema, map.value()));
            case Projection.Constant _, Projection.RowPosition _ -> throw new IllegalArgumentException("not stored: " + projection);
        };
        if (value == node) {
            return decoder;
        }
        int present = node.children().indexOf(value);
        return (in, out) -> {
            if (node.readBranch(in) == present) {
                decoder.decode(in, out);
            }
            else {
                out.appendNull();
            }
        };
    }

    private static ValueDecoder ofStruct(AvroSchema schema, AvroNode record, List<Projection> fields)
    {
        Map<AvroNode, BiConsumer<ByteCursor, List<BlockBuilder>>> stored = new LinkedHashMap<>();
        record.children().forEach(child -> stored.put(child, (in, _) -> child.skip(in)));
        List<BiConsumer<ByteCursor, List<BlockBuilder>>> steps = new ArrayList<>();
        for (int index = 0; index < fields.size(); index++) {
            int target = index;
            if (fields.get(index) instanceof Projection.Constant constant) {
                steps.add((_, out) -> out.get(target).appendBlockRange(constant.value(), 0, 1));
            }
            else {
                ValueDecoder decoder = of(schema, fields.get(index));
                stored.put(schema.node(fields.get(index)), (in, out) -> decoder.decode(in, out.get(target)));
            }
        }
        steps.addAll(stored.values());
        return (in, out) -> ((RowBlockBuilder) out).buildEntry(builders -> steps.forEach(step -> step.accept(in, builders)));
    }

    private static ValueDecoder ofList(ValueDecoder element)
    {
        return (in, out) -> ((ArrayBlockBuilder) out).buildEntry(elements -> {
            for (long count = readCount(in); count > 0; count = count > 1 ? count - 1 : readCount(in)) {
                element.decode(in, elements);
            }
        });
    }

    private static ValueDecoder ofMap(ValueDecoder key, ValueDecoder value)
    {
        return (in, out) -> ((MapBlockBuilder) out).buildEntry((keys, values) -> {
            for (long count = readCount(in); count > 0; count = count > 1 ? count - 1 : readCount(in)) {
                key.decode(in, keys);
                value.decode(in, values);
            }
        });
    }
}
