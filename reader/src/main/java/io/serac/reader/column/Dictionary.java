package io.serac.reader.column;

import io.serac.reader.decode.IdValues;
import io.serac.reader.decode.Mask;
import io.serac.reader.decode.Nulls;
import io.serac.reader.decode.Scratch;
import io.trino.spi.block.Block;
import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.type.Type;
import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Optional;

import static io.serac.reader.io.DataException.checkData;
import static io.trino.spi.type.DateType.DATE;

/// A chunk's dictionary, converted once, and the blocks made from ids into it.
public final class Dictionary
{
    // A dictionary with this many entries for each position would cost the engine more than it saves
    private static final int MAX_ENTRIES_PER_POSITION = 32;

    private final ValueBlock physical;
    // Once the chunk is known to have nulls, every block refers to the entries that end in a null, so the engine sees one dictionary
    private boolean nullable;
    private @Nullable Conversion conversion;
    private ValueBlock entries;
    private @Nullable ValueBlock entriesWithNull;

    Dictionary(ValueBlock physical, boolean nullable)
    {
        this.physical = physical;
        this.entries = physical;
        this.nullable = nullable;
    }

    static Dictionary ofBooleans()
    {
        return new Dictionary(new ByteArrayBlock(2, Optional.empty(), new byte[] {0, 1}), false);
    }

    public ValueBlock entries(Conversion wanted)
    {
        if (!wanted.equals(conversion)) {
            entries = wanted.apply(physical);
            entriesWithNull = null;
            conversion = wanted;
        }
        return entries;
    }

    public void checkIds(int[] ids, int count)
    {
        int last = physical.getPositionCount() - 1;
        int signs = 0;
        for (int index = 0; index < count; index++) {
            signs |= ids[index] | (last - ids[index]);
        }
        checkData(signs >= 0, "a page refers to an entry beyond its dictionary");
    }

    /// Strings and dates stay dictionary blocks, since the engine then works once for each entry. Numbers are cheaper flat.
    Block read(List<ValueRun> runs, Mask valid, Conversion wanted, Type type, Scratch scratch)
    {
        ValueBlock values = entries(wanted);
        int length = valid.length();
        int repeated = valid.isAll() ? repeatedId(runs) : -1;
        if (repeated >= 0) {
            checkIds(new int[] {repeated}, 1);
            return RunLengthEncodedBlock.create(values.getRegion(repeated, 1), length);
        }

        boolean keep = (values instanceof VariableWidthBlock || type == DATE) && values.getPositionCount() / MAX_ENTRIES_PER_POSITION <= length;
        int[] ids = keep ? new int[length] : scratch.ids(length);
        int count = 0;
        for (ValueRun run : runs) {
            ((IdValues) run.values()).read(run.first(), run.selected(), ids, count, scratch);
            count += run.selected().count();
        }
        checkIds(ids, count);
        if (!valid.isAll()) {
            nullable = true;
            ids[count] = 0;
            Nulls.spread(ids, valid);
        }
        if (!keep) {
            return lookUp(values, ids, valid);
        }
        return DictionaryBlock.create(length, nullable ? withNulls(ids, valid) : values, ids);
    }

    private static int repeatedId(List<ValueRun> runs)
    {
        int id = -1;
        for (ValueRun run : runs) {
            int next = ((IdValues) run.values()).repeatedId(run.first(), run.selected().length());
            if (next < 0 || (id >= 0 && next != id)) {
                return -1;
            }
            id = next;
        }
        return id;
    }

    private Block lookUp(ValueBlock values, int[] ids, Mask valid)
    {
        int length = valid.length();
        return switch (values) {
            case LongArrayBlock longs -> new LongArrayBlock(length, valid.validity(), lookUp(longs.getRawValues(), ids, length));
            case IntArrayBlock ints -> new IntArrayBlock(length, valid.validity(), lookUp(ints.getRawValues(), ids, length));
            case ByteArrayBlock _ -> new ByteArrayBlock(length, valid.validity(), toBooleans(ids, length));
            default -> (valid.isAll() ? values : withNulls(ids, valid)).copyPositions(ids, 0, length);
        };
    }

    private static long[] lookUp(long[] entries, int[] ids, int length)
    {
        long[] values = new long[length];
        for (int index = 0; index < length; index++) {
            values[index] = entries[ids[index]];
        }
        return values;
    }

    private static int[] lookUp(int[] entries, int[] ids, int length)
    {
        int[] values = new int[length];
        for (int index = 0; index < length; index++) {
            values[index] = entries[ids[index]];
        }
        return values;
    }

    private static byte[] toBooleans(int[] ids, int length)
    {
        byte[] values = new byte[length];
        for (int index = 0; index < length; index++) {
            values[index] = (byte) ids[index];
        }
        return values;
    }

    /// Points the null positions at the last of the entries that it returns.
    private ValueBlock withNulls(int[] ids, Mask valid)
    {
        if (!valid.isAll()) {
            Nulls.fill(ids, valid, physical.getPositionCount());
        }
        if (entriesWithNull == null) {
            entriesWithNull = entries.copyWithAppendedNull();
        }
        return entriesWithNull;
    }

    long retainedBytes()
    {
        return physical.getRetainedSizeInBytes() + (entries == physical ? 0 : entries.getRetainedSizeInBytes());
    }
}
