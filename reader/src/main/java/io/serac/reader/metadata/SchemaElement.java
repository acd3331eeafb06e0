package io.serac.reader.metadata;

import io.serac.reader.LogicalType;
import io.serac.reader.LogicalType.Simple;
import io.serac.reader.LogicalType.Unit;
import io.serac.reader.PhysicalType;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

import static io.serac.format.ParquetLimits.MAX_DEPTH;
import static io.serac.format.ParquetLimits.MAX_FIELDS;
import static io.serac.reader.io.DataException.checkData;
import static io.serac.reader.io.DataException.checkLimit;
import static io.serac.reader.metadata.ThriftReader.END;

/// A node of the schema as the file spells it.
final class SchemaElement
{
    String name = "";
    OptionalInt id = OptionalInt.empty();
    FieldRepetitionType repetition = FieldRepetitionType.REQUIRED;
    /// Null for a group.
    @Nullable PhysicalType physicalType;
    int length;
    LogicalType logicalType = Simple.NONE;
    boolean list;
    boolean map;
    final List<SchemaElement> children = new ArrayList<>();

    private int childCount;

    /// Reads the list of elements, which is the tree in depth-first order.
    static SchemaElement readTree(ThriftReader in)
    {
        int count = in.readListSize();
        checkLimit(count, MAX_FIELDS, "the number of fields");
        checkData(count > 0, "the schema is empty");
        SchemaElement root = new SchemaElement(in);
        checkData(root.readChildren(in, count - 1, 0) == 0, "the schema is not a tree");
        return root;
    }

    private int readChildren(ThriftReader in, int available, int depth)
    {
        checkLimit(depth, MAX_DEPTH, "the depth of the schema");
        int remaining = available;
        for (int index = 0; index < childCount; index++) {
            checkData(remaining > 0, "the schema is not a tree");
            SchemaElement child = new SchemaElement(in);
            children.add(child);
            remaining = child.readChildren(in, remaining - 1, depth + 1);
        }
        return remaining;
    }

    private SchemaElement(ThriftReader in)
    {
        ConvertedType converted = null;
        int scale = 0;
        int precision = 0;
        for (int field = in.nextField(0); field != END; field = in.nextField(field)) {
            switch (field) {
                case 1 -> physicalType = readConstant(in, PhysicalType.values());
                case 2 -> length = in.readInt();
                case 3 -> repetition = readConstant(in, FieldRepetitionType.values());
                case 4 -> name = in.readBinary().toStringUtf8();
                case 5 -> childCount = in.readInt();
                case 6 -> converted = ConvertedType.findByValue(in.readInt());
                case 7 -> scale = in.readInt();
                case 8 -> precision = in.readInt();
                case 9 -> id = OptionalInt.of(in.readInt());
                case 10 -> readLogicalType(in);
                default -> in.skip();
            }
        }
        if (childCount > 0) {
            physicalType = null;
        }
        list |= converted == ConvertedType.LIST;
        map |= converted == ConvertedType.MAP || converted == ConvertedType.MAP_KEY_VALUE;
        if (converted != null && (logicalType == Simple.NONE || logicalType == Simple.OTHER)) {
            logicalType = fromConvertedType(converted, precision, scale);
        }
        checkData(physicalType != PhysicalType.FIXED_LEN_BYTE_ARRAY || length > 0, "a fixed-length field has no length");
    }

    boolean isRepeated()
    {
        return repetition == FieldRepetitionType.REPEATED;
    }

    private static <T> T readConstant(ThriftReader in, T[] constants)
    {
        int value = in.readInt();
        checkData(value >= 0 && value < constants.length, "a field has an unknown type or repetition");
        return constants[value];
    }

    private void readLogicalType(ThriftReader in)
    {
        for (int tag = in.enterStruct(); tag != END; tag = in.nextField(tag)) {
            map |= tag == 2;
            list |= tag == 3;
            if (tag == 5 || tag == 7 || tag == 8 || tag == 10) {
                logicalType = readParameterized(in, tag);
                continue;
            }
            in.skip();
            logicalType = switch (tag) {
                case 1, 4, 12 -> Simple.TEXT;
                case 6 -> Simple.DATE;
                case 11 -> Simple.NULL;
                case 14 -> Simple.UUID;
                case 15 -> Simple.FLOAT16;
                default -> Simple.OTHER;
            };
        }
    }

    /// Decimals, times, timestamps and integers have two parameters each.
    private static LogicalType readParameterized(ThriftReader in, int tag)
    {
        boolean temporal = tag == 7 || tag == 8;
        int first = 0;
        int second = 0;
        boolean flag = false;
        for (int field = in.enterStruct(); field != END; field = in.nextField(field)) {
            if ((temporal && field == 1) || (tag == 10 && field == 2)) {
                flag = in.readBoolean();
            }
            else if (field == 1) {
                first = in.readInt();
            }
            else if (field == 2) {
                second = temporal ? in.readUnionTag() : in.readInt();
            }
            else {
                in.skip();
            }
        }
        if (!temporal) {
            return tag == 5 ? new LogicalType.Decimal(second, first) : new LogicalType.Int(first, flag);
        }
        if (second < 1 || second > Unit.values().length) {
            return Simple.OTHER;
        }
        Unit unit = Unit.values()[second - 1];
        return tag == 7 ? new LogicalType.Time(unit) : new LogicalType.Timestamp(unit, flag);
    }

    private static LogicalType fromConvertedType(ConvertedType type, int precision, int scale)
    {
        return switch (type) {
            case UTF8, ENUM, JSON -> Simple.TEXT;
            case DECIMAL -> new LogicalType.Decimal(precision, scale);
            case DATE -> Simple.DATE;
            case TIME_MILLIS -> new LogicalType.Time(Unit.MILLIS);
            case TIME_MICROS -> new LogicalType.Time(Unit.MICROS);
            case TIMESTAMP_MILLIS -> new LogicalType.Timestamp(Unit.MILLIS, true);
            case TIMESTAMP_MICROS -> new LogicalType.Timestamp(Unit.MICROS, true);
            case INT_8, UINT_8 -> new LogicalType.Int(Byte.SIZE, type == ConvertedType.INT_8);
            case INT_16, UINT_16 -> new LogicalType.Int(Short.SIZE, type == ConvertedType.INT_16);
            case INT_32, UINT_32 -> new LogicalType.Int(Integer.SIZE, type == ConvertedType.INT_32);
            case INT_64, UINT_64 -> new LogicalType.Int(Long.SIZE, type == ConvertedType.INT_64);
            case MAP, MAP_KEY_VALUE, LIST, BSON, INTERVAL -> Simple.OTHER;
        };
    }
}
