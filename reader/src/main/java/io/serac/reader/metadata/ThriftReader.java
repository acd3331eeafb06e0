package io.serac.reader.metadata;

import io.airlift.slice.Slice;

import static io.airlift.slice.Slices.wrappedBuffer;
import static io.serac.reader.io.DataException.checkData;
import static io.serac.reader.io.DataException.damaged;

/// A cursor over Thrift's compact protocol.
///
/// Read a struct with `for (int id = nextField(0); id != END; id = nextField(id))`, consuming or skipping each field.
public final class ThriftReader
{
    static final int END = 0;

    private static final int TRUE = 1;
    private static final int FALSE = 2;
    private static final int BYTE = 3;
    private static final int I16 = 4;
    private static final int I32 = 5;
    private static final int I64 = 6;
    private static final int DOUBLE = 7;
    private static final int BINARY = 8;
    private static final int LIST = 9;
    private static final int SET = 10;
    private static final int MAP = 11;
    private static final int STRUCT = 12;
    private static final int MAX_DEPTH = 32;

    private final byte[] bytes;
    private final int limit;
    private int position;
    // The type of the current field, or of the elements of the current list
    private int type;
    private boolean truncated;

    public ThriftReader(byte[] bytes, int position, int limit)
    {
        this.bytes = bytes;
        this.position = position;
        this.limit = limit;
    }

    public int position()
    {
        return position;
    }

    /// Whether a failure came from running out of bytes.
    public boolean isTruncated()
    {
        return truncated;
    }

    int nextField(int previous)
    {
        int header = nextByte();
        if (header == 0) {
            return END;
        }
        type = header & 0xF;
        int id = header >> 4 == 0 ? (int) zigzag() : previous + (header >> 4);
        checkData(id != END, "metadata has a field without an id");
        return id;
    }

    /// The first field of the struct that the current field holds.
    int enterStruct()
    {
        expect(type == STRUCT);
        return nextField(0);
    }

    /// The id of the member of a union whose content is of no interest.
    int readUnionTag()
    {
        int tag = enterStruct();
        for (int id = tag; id != END; id = nextField(id)) {
            skip();
        }
        return tag;
    }

    /// The number of elements, which is at most the number of bytes left.
    int readListSize()
    {
        expect(type == LIST || type == SET);
        int header = nextByte();
        type = header & 0xF;
        return available(header >> 4 == 15 ? varint() : header >> 4);
    }

    boolean readBoolean()
    {
        expect(type == TRUE || type == FALSE);
        return type == TRUE;
    }

    boolean readBooleanElement()
    {
        return nextByte() == TRUE;
    }

    int readInt()
    {
        long value = readLong();
        expect(value == (int) value);
        return (int) value;
    }

    long readLong()
    {
        expect(type >= BYTE && type <= I64);
        return type == BYTE ? (byte) nextByte() : zigzag();
    }

    /// A view of the reader's bytes.
    Slice readBinary()
    {
        expect(type == BINARY);
        int length = available(varint());
        position += length;
        return wrappedBuffer(bytes, position - length, length);
    }

    Slice bytesFrom(int start)
    {
        return wrappedBuffer(bytes, start, position - start);
    }

    ThriftReader fork(int start)
    {
        ThriftReader fork = new ThriftReader(bytes, start, limit);
        fork.type = LIST;
        return fork;
    }

    void skip()
    {
        skip(type, 0);
    }

    void skipStruct()
    {
        skip(STRUCT, 0);
    }

    private void skip(int skipped, int depth)
    {
        switch (skipped) {
            case TRUE, FALSE -> {}
            case BYTE -> advance(1);
            case I16, I32, I64 -> varint();
            case DOUBLE -> advance(Double.BYTES);
            case BINARY -> advance(varint());
            default -> skipContainer(skipped, depth + 1);
        }
    }

    private void skipContainer(int skipped, int depth)
    {
        checkData(depth <= MAX_DEPTH, "metadata is nested too deeply");
        switch (skipped) {
            case STRUCT -> {
                for (int id = nextField(0); id != END; id = nextField(id)) {
                    skip(type, depth);
                }
            }
            case LIST, SET -> {
                type = skipped;
                int size = readListSize();
                int element = asElement(type);
                for (int index = 0; index < size; index++) {
                    skip(element, depth);
                }
            }
            case MAP -> {
                int size = available(varint());
                int types = size == 0 ? 0 : nextByte();
                for (int index = 0; index < size; index++) {
                    skip(asElement(types >> 4), depth);
                    skip(asElement(types & 0xF), depth);
                }
            }
            default -> throw damaged("metadata has a field of an unknown type");
        }
    }

    /// A boolean takes a byte of its own inside a container.
    private static int asElement(int type)
    {
        return type == TRUE || type == FALSE ? BYTE : type;
    }

    private long zigzag()
    {
        long value = varint();
        return (value >>> 1) ^ -(value & 1);
    }

    private long varint()
    {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int next = nextByte();
            value |= (long) (next & 0x7F) << shift;
            if (next < 0x80) {
                return value;
            }
        }
        throw damaged("metadata has a number that never ends");
    }

    private int nextByte()
    {
        available(1);
        return bytes[position++] & 0xFF;
    }

    private void advance(long length)
    {
        position += available(length);
    }

    private int available(long length)
    {
        if (length < 0 || length > limit - position) {
            truncated = true;
            throw damaged("metadata ends too early");
        }
        return (int) length;
    }

    private static void expect(boolean condition)
    {
        checkData(condition, "metadata has a field of the wrong type");
    }
}
