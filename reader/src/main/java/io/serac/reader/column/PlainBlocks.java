package io.serac.reader.column;

import io.airlift.slice.Slice;
import io.serac.reader.FileField;
import io.serac.reader.PhysicalType;
import io.serac.reader.decode.BinaryValues;
import io.serac.reader.decode.Bytes;
import io.serac.reader.decode.Mask;
import io.serac.reader.decode.Nulls;
import io.serac.reader.decode.NumberValues;
import io.serac.reader.decode.PageValues;
import io.serac.reader.decode.Scratch;
import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;

import java.util.List;
import java.util.Optional;

import static io.airlift.slice.Slices.wrappedBuffer;

/// Builds blocks of a column's physical type: ints, longs or byte strings. Floating point numbers are their bits.
public final class PlainBlocks
{
    private PlainBlocks() {}

    /// @param valid where the runs' values go in the block
    static ValueBlock read(FileField.Primitive field, List<ValueRun> runs, Mask valid)
    {
        if (!field.physicalType().isNumber()) {
            return readBinary(runs, valid);
        }
        return field.width() == Integer.BYTES ? readInts(runs, valid) : readLongs(runs, valid);
    }

    private static ValueBlock readInts(List<ValueRun> runs, Mask valid)
    {
        int[] values = new int[valid.length()];
        int count = 0;
        for (ValueRun run : runs) {
            ((NumberValues) run.values()).read(run.first(), run.selected(), values, count);
            count += run.selected().count();
        }
        if (!valid.isAll()) {
            Nulls.spread(values, valid);
        }
        return new IntArrayBlock(valid.length(), valid.validity(), values);
    }

    private static ValueBlock readLongs(List<ValueRun> runs, Mask valid)
    {
        long[] values = new long[valid.length()];
        int count = 0;
        for (ValueRun run : runs) {
            ((NumberValues) run.values()).read(run.first(), run.selected(), values, count);
            count += run.selected().count();
        }
        if (!valid.isAll()) {
            Nulls.spread(values, valid);
        }
        return new LongArrayBlock(valid.length(), valid.validity(), values);
    }

    private static ValueBlock readBinary(List<ValueRun> runs, Mask valid)
    {
        long size = 0;
        for (ValueRun run : runs) {
            size += ((BinaryValues) run.values()).size(run.first(), run.selected());
        }
        byte[] bytes = Bytes.allocate(size);
        int[] offsets = new int[valid.length() + 1];
        int count = 0;
        for (ValueRun run : runs) {
            ((BinaryValues) run.values()).read(run.first(), run.selected(), bytes, offsets, count);
            count += run.selected().count();
        }
        if (!valid.isAll()) {
            Nulls.spread(offsets, valid);
            offsets[valid.length()] = (int) size;
        }
        return new VariableWidthBlock(valid.length(), wrappedBuffer(bytes), offsets, valid.validity());
    }

    /// The selected values of a page, in a block that may live in the scratch arrays.
    public static ValueBlock readBriefly(PageValues values, int first, Mask selected, Scratch scratch)
    {
        int count = selected.count();
        if (!(values instanceof NumberValues numbers)) {
            return readBinary(List.of(new ValueRun(values, first, selected)), Mask.all(count));
        }
        if (numbers.width() == Integer.BYTES) {
            numbers.read(first, selected, scratch.ints(count), 0);
            return new IntArrayBlock(count, Optional.empty(), scratch.ints(count));
        }
        numbers.read(first, selected, scratch.longs(count), 0);
        return new LongArrayBlock(count, Optional.empty(), scratch.longs(count));
    }

    /// Statistics, which hold a value each without a length. One that does not have the column's width becomes null.
    public static ValueBlock ofBounds(FileField.Primitive field, List<Slice> bounds)
    {
        boolean booleans = field.physicalType() == PhysicalType.BOOLEAN;
        int width = booleans ? 1 : field.width();
        long[] wellFormed = Mask.newWords(bounds.size());
        int[] offsets = new int[bounds.size() + 1];
        byte[] bytes = Bytes.allocate(bounds.stream().mapToLong(Slice::length).sum());
        int count = 0;
        for (int index = 0; index < bounds.size(); index++) {
            Slice bound = bounds.get(index);
            if (width == 0 || bound.length() == width) {
                Mask.put(wellFormed, index, 1);
                bound.getBytes(0, bytes, offsets[count], bound.length());
                offsets[count + 1] = offsets[count] + bound.length();
                count++;
            }
        }
        Mask valid = Mask.of(wellFormed, bounds.size());
        if (booleans) {
            byte[] values = new byte[bounds.size()];
            int[] positions = valid.positions();
            for (int index = 0; index < count; index++) {
                values[positions[index]] = (byte) (bytes[index] & 1);
            }
            return new ByteArrayBlock(values.length, valid.validity(), values);
        }
        PageValues values = field.physicalType().isNumber()
                ? new NumberValues(bytes, 0, width)
                : BinaryValues.of(new VariableWidthBlock(count, wrappedBuffer(bytes), offsets, Optional.empty()));
        return read(field, List.of(new ValueRun(values, 0, Mask.all(count))), valid);
    }

    /// The validity of a block from this class.
    static Optional<long[]> validity(ValueBlock block)
    {
        return Optional.ofNullable(switch (block) {
            case IntArrayBlock ints -> ints.getRawValueIsValid();
            case LongArrayBlock longs -> longs.getRawValueIsValid();
            default -> ((VariableWidthBlock) block).getRawValueIsValid();
        });
    }
}
