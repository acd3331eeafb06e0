package io.serac.reader.decode;

import io.serac.reader.FileField;
import io.serac.reader.PhysicalType;
import io.serac.reader.io.DataException;
import org.apache.parquet.format.Encoding;

import static io.serac.reader.io.DataException.unsupported;

/// The non-null values of one page. A subset is given as the index of a value, and a mask over the values from there on.
public sealed interface PageValues
        permits BinaryValues, IdValues, NumberValues
{
    /// Beyond the page's own bytes.
    long retainedBytes();

    static PageValues decode(FileField.Primitive field, Encoding encoding, ByteCursor in, int count)
    {
        PhysicalType type = field.physicalType();
        if (type == PhysicalType.BOOLEAN) {
            return switch (encoding) {
                case PLAIN -> IdValues.packed(in, count);
                case RLE -> IdValues.hybrid(in.splitPrefixed(), 1);
                default -> throw unsupported("encoding %s of booleans".formatted(encoding));
            };
        }
        boolean bytes = type == PhysicalType.BYTE_ARRAY || type == PhysicalType.FIXED_LEN_BYTE_ARRAY;
        int width = field.width();
        return switch (encoding) {
            case PLAIN -> width == 0 ? BinaryValues.plain(in, count) : fixedWidth(field, in, count);
            case PLAIN_DICTIONARY, RLE_DICTIONARY -> IdValues.hybrid(in, in.readByte());
            case Encoding _ when encoding == Encoding.DELTA_BINARY_PACKED && (type == PhysicalType.INT32 || type == PhysicalType.INT64) -> fixedWidth(field, DeltaDecoder.toPlain(in, count, width), count);
            case Encoding _ when encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY && bytes -> BinaryValues.deltaLength(in, count).checkWidth(width);
            case Encoding _ when encoding == Encoding.DELTA_BYTE_ARRAY && bytes -> BinaryValues.deltaPrefix(in, count).checkWidth(width);
            case Encoding _ when encoding == Encoding.BYTE_STREAM_SPLIT && width > 0 -> fixedWidth(field, joinStreams(in, count, width), count);
            default -> throw unsupported("encoding %s of type %s".formatted(encoding, type));
        };
    }

    private static PageValues fixedWidth(FileField.Primitive field, ByteCursor in, int count)
    {
        int offset = in.take((long) count * field.width());
        return field.physicalType().isNumber() ? new NumberValues(in.bytes, offset, field.width()) : BinaryValues.fixed(in.bytes, offset, count, field.width());
    }

    /// The first bytes of all values come first, then the second bytes, and so on.
    private static ByteCursor joinStreams(ByteCursor in, int count, int width)
    {
        DataException.checkData(in.remaining() == (long) count * width, "a page's streams do not fit its number of values");
        byte[] plain = Bytes.allocate(in.remaining());
        for (int stream = 0; stream < width; stream++) {
            int start = in.take(count);
            for (int index = 0; index < count; index++) {
                plain[index * width + stream] = in.bytes[start + index];
            }
        }
        return new ByteCursor(plain, 0, count * width);
    }
}
