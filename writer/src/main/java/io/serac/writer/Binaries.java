package io.serac.writer;

import io.airlift.slice.Slice;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Int128ArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Int128;

import static io.trino.spi.StandardErrorCode.CONSTRAINT_VIOLATION;

/// Binary values in one array: the value at position `p` runs from `offsets[base + p]` to the next offset, counted from `start`.
record Binaries(byte[] bytes, int start, int[] offsets, int base, Selection values)
{
    /// Views the values as Parquet stores them, which takes a copy only for decimals and UUIDs.
    static Binaries of(LeafLayout layout, ValueBlock block, Selection values)
    {
        if (block instanceof Int128ArrayBlock wide) {
            return fromInt128(layout, wide, values);
        }
        VariableWidthBlock variable = (VariableWidthBlock) block;
        Slice slice = variable.getRawSlice();
        Binaries binaries = new Binaries(slice.byteArray(), slice.byteArrayOffset(), variable.getRawOffsets(), variable.getRawArrayBase(), values);
        if (layout.length() > 0) {
            binaries.checkFixedLength(layout);
        }
        return binaries;
    }

    int offset(int position)
    {
        return start + offsets[base + position];
    }

    int length(int position)
    {
        return offsets[base + position + 1] - offsets[base + position];
    }

    long totalLength()
    {
        if (values.positions() == null) {
            return offset(values.offset() + values.count()) - offset(values.offset());
        }
        long total = 0;
        for (int i = 0; i < values.count(); i++) {
            total += length(values.get(i));
        }
        return total;
    }

    private void checkFixedLength(LeafLayout layout)
    {
        for (int i = 0; i < values.count(); i++) {
            int length = length(values.get(i));
            if (length != layout.length()) {
                throw new TrinoException(CONSTRAINT_VIOLATION, "Value of %s bytes not allowed for column %s, which has a fixed length of %s".formatted(length, layout.node().name(), layout.length()));
            }
        }
    }

    private static Binaries fromInt128(LeafLayout layout, Int128ArrayBlock block, Selection values)
    {
        int length = layout.length();
        boolean decimal = layout.type() instanceof DecimalType;
        long[] source = block.getRawValues();
        byte[] bytes = new byte[ByteSink.grownCapacity(0, (long) values.count() * length + ByteSink.SLACK)];
        int[] offsets = new int[values.count() + 1];
        for (int i = 0; i < values.count(); i++) {
            int index = 2 * (block.getRawOffset() + values.get(i));
            int offset = i * length;
            if (decimal) {
                // A long decimal takes over eight bytes; the low word overwrites what the high word does not need
                ByteSink.BIG_ENDIAN_LONG.set(bytes, offset, source[index] << (Byte.SIZE * (Int128.SIZE - length)));
                ByteSink.BIG_ENDIAN_LONG.set(bytes, offset + length - Long.BYTES, source[index + 1]);
            }
            else {
                ByteSink.LONG.set(bytes, offset, source[index]);
                ByteSink.LONG.set(bytes, offset + Long.BYTES, source[index + 1]);
            }
            offsets[i + 1] = offset + length;
        }
        return new Binaries(bytes, 0, offsets, 0, Selection.range(0, values.count()));
    }
}
