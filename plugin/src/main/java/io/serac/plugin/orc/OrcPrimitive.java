package io.serac.plugin.orc;

import io.serac.planner.schema.IcebergTypes;
import io.serac.planner.schema.Values;
import io.serac.plugin.batch.FileFields;
import io.serac.reader.Projection;
import io.trino.orc.OrcColumn;
import io.trino.orc.metadata.OrcType;
import io.trino.orc.metadata.OrcType.OrcTypeKind;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.UuidType;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;

import java.util.function.UnaryOperator;

import static io.serac.plugin.batch.NestedBlocks.UNCHANGED;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.TimestampType.TIMESTAMP_MICROS;
import static io.trino.spi.type.TimestampType.TIMESTAMP_NANOS;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MICROS;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_NANOS;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_DAY;
import static io.trino.spi.type.TinyintType.TINYINT;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.TypeUtils.writeNativeValue;

/// How an ORC column becomes a table's primitive type: the library decodes it as `storedType`, and a conversion does the rest.
record OrcPrimitive(Type storedType)
{
    static OrcPrimitive of(OrcColumn column, Projection.Primitive wanted)
    {
        Type type = wanted.type();
        OrcType stored = column.getColumnType();
        OrcTypeKind kind = stored.getOrcTypeKind();
        boolean timestamp = type instanceof TimestampType || type instanceof TimestampWithTimeZoneType;
        boolean readable = switch (kind) {
            case BOOLEAN -> type instanceof BooleanType;
            case BYTE, SHORT, INT -> type instanceof IntegerType || type instanceof BigintType;
            case LONG -> type instanceof BigintType || type instanceof TimeType;
            case FLOAT -> IcebergTypes.isFloatingPoint(type);
            case DOUBLE -> type instanceof DoubleType;
            case DECIMAL -> type instanceof DecimalType decimal && stored.getScale().orElse(decimal.getScale()) == decimal.getScale() && stored.getPrecision().orElse(0) <= decimal.getPrecision();
            case STRING, VARCHAR, CHAR -> type instanceof VarcharType || type instanceof VarbinaryType;
            case BINARY -> type instanceof VarcharType || type instanceof VarbinaryType || type instanceof UuidType;
            case DATE -> type instanceof DateType || timestamp;
            case TIMESTAMP, TIMESTAMP_INSTANT -> timestamp;
            case LIST, MAP, STRUCT, UNION -> false;
        };
        if (!readable) {
            throw FileFields.mismatch(wanted, kind);
        }
        Type storedType = switch (kind) {
            case BYTE -> TINYINT;
            case DATE -> DATE;
            case TIMESTAMP -> Values.hasNanos(type) ? TIMESTAMP_NANOS : TIMESTAMP_MICROS;
            case TIMESTAMP_INSTANT -> Values.hasNanos(type) ? TIMESTAMP_TZ_NANOS : TIMESTAMP_TZ_MICROS;
            default -> type;
        };
        return new OrcPrimitive(storedType);
    }

    UnaryOperator<Block> conversionTo(Type type)
    {
        if (storedType.equals(type)) {
            return UNCHANGED;
        }
        if (type instanceof IntegerType || type instanceof BigintType) {
            return block -> resize(block, type);
        }
        if (storedType instanceof DateType) {
            return eachValue(type, days -> Values.timestamp(type, Math.multiplyExact((long) days, MICROSECONDS_PER_DAY), 0));
        }
        // Tables taken over from Hive keep instants as plain timestamps in UTC
        return eachValue(type, value -> Values.fromIceberg(type, Values.toIceberg(storedType, value)));
    }

    private Block resize(Block integers, Type to)
    {
        BlockBuilder result = to.createBlockBuilder(null, integers.getPositionCount());
        for (int position = 0; position < integers.getPositionCount(); position++) {
            if (integers.isNull(position)) {
                result.appendNull();
            }
            else {
                to.writeLong(result, storedType.getLong(integers, position));
            }
        }
        return result.build();
    }

    private UnaryOperator<Block> eachValue(Type to, UnaryOperator<Object> conversion)
    {
        return block -> {
            BlockBuilder result = to.createBlockBuilder(null, block.getPositionCount());
            for (int position = 0; position < block.getPositionCount(); position++) {
                Object value = readNativeValue(storedType, block, position);
                writeNativeValue(to, result, value == null ? null : conversion.apply(value));
            }
            return result.build();
        };
    }
}
