package io.serac.plugin.avro;

import com.google.common.collect.Streams;
import io.airlift.slice.Slice;
import io.serac.planner.schema.Values;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.SqlMap;
import io.trino.spi.block.SqlRow;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Int128;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;
import io.trino.spi.variant.Variant;
import org.apache.avro.io.Encoder;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;

import java.io.IOException;
import java.util.List;
import java.util.UUID;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.VariantType.VARIANT;

/// Encodes one value of a block, for the Avro schema that Iceberg gives its field.
interface ValueEncoder
{
    void encode(Block block, int position, Encoder out)
            throws IOException;

    static ValueEncoder of(NestedField field, Type type)
    {
        ValueEncoder encoder = ofPresent(field, type);
        if (field.isRequired()) {
            return encoder;
        }
        return (block, position, out) -> {
            // Null is the union's first branch
            boolean present = !block.isNull(position);
            out.writeIndex(present ? 1 : 0);
            if (present) {
                encoder.encode(block, position, out);
            }
        };
    }

    private static ValueEncoder ofPresent(NestedField field, Type type)
    {
        List<NestedField> fields = field.type().isNestedType() ? field.type().asNestedType().fields() : List.of();
        List<ValueEncoder> children = Streams.zip(fields.stream(), type.getTypeParameters().stream(), ValueEncoder::of).toList();
        return switch (field.type().typeId()) {
            case BOOLEAN -> (block, position, out) -> out.writeBoolean(BOOLEAN.getBoolean(block, position));
            case INTEGER, LONG, DATE -> (block, position, out) -> out.writeLong(type.getLong(block, position));
            case TIME, TIMESTAMP, TIMESTAMP_NANO -> (block, position, out) -> out.writeLong((long) Values.toIceberg(type, readNativeValue(type, block, position)));
            case FLOAT -> (block, position, out) -> out.writeFloat(REAL.getFloat(block, position));
            case DOUBLE -> (block, position, out) -> out.writeDouble(DOUBLE.getDouble(block, position));
            case DECIMAL -> ofDecimal((DecimalType) type);
            case STRING, BINARY, GEOMETRY, GEOGRAPHY -> (block, position, out) -> writeBytes(type.getSlice(block, position), out);
            case UUID, FIXED -> (block, position, out) -> {
                Slice value = type.getSlice(block, position);
                out.writeFixed(value.byteArray(), value.byteArrayOffset(), value.length());
            };
            case VARIANT -> (block, position, out) -> {
                Variant variant = VARIANT.getObject(block, position);
                writeBytes(variant.metadata().toSlice(), out);
                writeBytes(variant.data(), out);
            };
            case STRUCT -> (block, position, out) -> {
                SqlRow row = ((RowType) type).getObject(block, position);
                for (int index = 0; index < children.size(); index++) {
                    children.get(index).encode(row.getRawFieldBlock(index), row.getRawIndex(), out);
                }
            };
            case LIST -> (block, position, out) -> {
                Block elements = ((ArrayType) type).getObject(block, position);
                writeItems(children, List.of(elements), 0, elements.getPositionCount(), out);
            };
            // A map and an array of entries are encoded alike
            case MAP -> (block, position, out) -> {
                SqlMap map = ((MapType) type).getObject(block, position);
                writeItems(children, List.of(map.getRawKeyBlock(), map.getRawValueBlock()), map.getRawOffset(), map.getSize(), out);
            };
            default -> throw new TrinoException(NOT_SUPPORTED, "Iceberg type '%s' cannot be written to Avro files".formatted(field.type()));
        };
    }

    private static ValueEncoder ofDecimal(DecimalType type)
    {
        int length = TypeUtil.decimalRequiredBytes(type.getPrecision());
        return (block, position, out) -> {
            Int128 unscaled = type.isShort() ? Int128.valueOf(type.getLong(block, position)) : (Int128) type.getObject(block, position);
            out.writeFixed(unscaled.toBigEndianBytes(), Int128.SIZE - length, length);
        };
    }

    private static void writeBytes(Slice value, Encoder out)
            throws IOException
    {
        out.writeBytes(value.byteArray(), value.byteArrayOffset(), value.length());
    }

    private static void writeItems(List<ValueEncoder> encoders, List<Block> blocks, int offset, int count, Encoder out)
            throws IOException
    {
        out.writeArrayStart();
        out.setItemCount(count);
        for (int position = offset; position < offset + count; position++) {
            out.startItem();
            for (int index = 0; index < encoders.size(); index++) {
                encoders.get(index).encode(blocks.get(index), position, out);
            }
        }
        out.writeArrayEnd();
    }
}
