package io.serac.plugin.avro;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.serac.planner.schema.Values;
import io.serac.plugin.batch.FileFields;
import io.serac.reader.Projection;
import io.serac.reader.decode.ByteCursor;
import io.serac.reader.decode.Bytes;
import io.trino.spi.block.IntArrayBlockBuilder;
import io.trino.spi.block.LongArrayBlockBuilder;
import io.trino.spi.block.VariableWidthBlockBuilder;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.UuidType;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

import java.math.BigInteger;
import java.util.UUID;

import static io.serac.reader.io.DataException.checkData;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_DAY;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.Timestamps.NANOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.UuidType.javaUuidToTrinoUuid;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.lang.Math.floorDiv;
import static java.lang.Math.floorMod;
import static java.lang.Math.multiplyExact;
import static java.lang.Math.toIntExact;
import static java.util.Objects.requireNonNullElse;

/// Decodes Avro's primitive types as a table's, also those that a column has since been promoted to.
final class PrimitiveDecoders
{
    private static final int UUID_BYTES = 16;

    private PrimitiveDecoders() {}

    static ValueDecoder of(Schema schema, Projection.Primitive wanted)
    {
        Type type = wanted.type();
        ValueDecoder decoder = switch (schema.getType()) {
            case NULL -> (_, out) -> out.appendNull();
            case BOOLEAN -> type instanceof BooleanType ? (in, out) -> BOOLEAN.writeBoolean(out, in.bytes()[in.take(1)] != 0) : null;
            case INT, LONG -> ofNumber(schema, type);
            case FLOAT -> switch (type) {
                case RealType _ -> (in, out) -> ((IntArrayBlockBuilder) out).writeInt(Bytes.getInt(in.bytes(), in.take(Float.BYTES)));
                case DoubleType _ -> (in, out) -> DOUBLE.writeDouble(out, Float.intBitsToFloat(Bytes.getInt(in.bytes(), in.take(Float.BYTES))));
                default -> null;
            };
            case DOUBLE -> type instanceof DoubleType ? (in, out) -> ((LongArrayBlockBuilder) out).writeLong(Bytes.getLong(in.bytes(), in.take(Double.BYTES))) : null;
            case STRING, BYTES, FIXED -> ofBytes(schema, type);
            case ENUM -> type instanceof VarcharType ? (in, out) -> VARCHAR.writeString(out, schema.getEnumSymbols().get(toIntExact(in.readZigzag()))) : null;
            case RECORD, ARRAY, MAP, UNION -> null;
        };
        if (decoder == null) {
            throw FileFields.mismatch(wanted, schema);
        }
        return decoder;
    }

    private static @Nullable ValueDecoder ofNumber(Schema schema, Type type)
    {
        boolean narrow = schema.getType() == Schema.Type.INT;
        // The unit ends the names of the logical types for times and timestamps
        String logicalType = requireNonNullElse(schema.getProp("logicalType"), "");
        long microsPerUnit = logicalType.equals("date") ? MICROSECONDS_PER_DAY : logicalType.endsWith("-millis") ? MICROSECONDS_PER_MILLISECOND : 1;
        boolean counted = !narrow || microsPerUnit > 1;
        return switch (type) {
            case IntegerType _, DateType _ when narrow -> (in, out) -> ((IntArrayBlockBuilder) out).writeInt(toIntExact(in.readZigzag()));
            case BigintType _ -> (in, out) -> ((LongArrayBlockBuilder) out).writeLong(in.readZigzag());
            case TimeType _ when counted -> (in, out) -> type.writeLong(out, multiplyExact(in.readZigzag(), microsPerUnit * PICOSECONDS_PER_MICROSECOND));
            case TimestampType _, TimestampWithTimeZoneType _ when counted -> {
                if (logicalType.endsWith("-nanos") || (logicalType.isEmpty() && Values.hasNanos(type))) {
                    int keptNanos = Values.hasNanos(type) ? NANOSECONDS_PER_MICROSECOND : 1;
                    yield (in, out) -> {
                        long nanos = in.readZigzag();
                        writeNativeValue(type, out, Values.timestamp(type, floorDiv(nanos, NANOSECONDS_PER_MICROSECOND), floorMod(nanos, keptNanos)));
                    };
                }
                yield (in, out) -> writeNativeValue(type, out, Values.timestamp(type, multiplyExact(in.readZigzag(), microsPerUnit), 0));
            }
            default -> null;
        };
    }

    private static @Nullable ValueDecoder ofBytes(Schema schema, Type type)
    {
        int fixedSize = schema.getType() == Schema.Type.FIXED ? schema.getFixedSize() : -1;
        return switch (type) {
            case VarcharType _, VarbinaryType _ -> (in, out) -> {
                int start = take(in, fixedSize);
                ((VariableWidthBlockBuilder) out).writeEntry(in.bytes(), start, in.position() - start);
            };
            case UuidType _ when fixedSize == UUID_BYTES -> (in, out) -> type.writeSlice(out, readSlice(in, fixedSize));
            case UuidType _ when schema.getType() == Schema.Type.STRING -> (in, out) -> type.writeSlice(out, javaUuidToTrinoUuid(UUID.fromString(readSlice(in, fixedSize).toStringUtf8())));
            case DecimalType decimal when schema.getLogicalType() instanceof LogicalTypes.Decimal stored && stored.getScale() == decimal.getScale() && stored.getPrecision() <= decimal.getPrecision() ->
                    (in, out) -> {
                        int start = take(in, fixedSize);
                        int length = in.position() - start;
                        checkData(length > 0, "a decimal has no bytes");
                        if (decimal.isShort() && length <= Long.BYTES) {
                            ((LongArrayBlockBuilder) out).writeLong(bigEndian(in.bytes(), start, length));
                        }
                        else {
                            writeNativeValue(type, out, Values.fromIceberg(type, new BigInteger(in.bytes(), start, length)));
                        }
                    };
            default -> null;
        };
    }

    private static int take(ByteCursor in, int fixedSize)
    {
        return in.take(fixedSize < 0 ? in.readZigzag() : fixedSize);
    }

    private static Slice readSlice(ByteCursor in, int fixedSize)
    {
        int start = take(in, fixedSize);
        return Slices.wrappedBuffer(in.bytes(), start, in.position() - start);
    }

    private static long bigEndian(byte[] bytes, int start, int length)
    {
        long value = bytes[start];
        for (int index = 1; index < length; index++) {
            value = value << Byte.SIZE | (bytes[start + index] & 0xFF);
        }
        return value;
    }
}
