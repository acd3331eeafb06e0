package io.serac.plugin.write.statistics;

import io.airlift.slice.Murmur3Hash128;
import io.airlift.slice.SizeOf;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.serac.planner.schema.Values;
import io.serac.plugin.transform.StoredNumber;
import io.trino.spi.block.Block;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Type;
import org.apache.datasketches.common.Family;
import org.apache.datasketches.theta.CompactThetaSketch;
import org.apache.datasketches.theta.UpdatableThetaSketch;
import org.jspecify.annotations.Nullable;

import java.util.Arrays;

import static org.apache.datasketches.common.Util.DEFAULT_UPDATE_SEED;

/// A theta sketch of one column's values in Iceberg's single-value form, as the Puffin specification asks.
///
/// A sketch ignores a value whose hash is above its threshold, or that it has seen. Nearly all values are such,
/// so they are hashed here in place, and only the rest are handed to the library.
public final class DistinctSketch
{
    private static final int MAX_RECENT_HASHES = 1 << 14;
    private static final int MAX_RECENT_HASHES_OF_ALL_COLUMNS = 1 << 21;
    // A fraction of the sketch's own memory
    private static final int MAX_RECENT_HASHES_OF_UNKNOWN_COLUMNS = 1 << 10;

    private final Type type;
    private final @Nullable StoredNumber number;
    /// The bytes of a stored number, or zero where that depends on the value.
    private final int width;
    private final UpdatableThetaSketch sketch;
    private final int maxRecentHashes;
    private long threshold = Long.MAX_VALUE;
    private long[] recentHashes = new long[16];
    private int updates;
    private @Nullable ValueBlock dictionary;
    private boolean[] entriesAdded = {};

    /// For one of an unknown number of columns.
    public DistinctSketch(Type type)
    {
        this(type, Sketches.entriesFor(1), MAX_RECENT_HASHES_OF_UNKNOWN_COLUMNS);
    }

    /// @param columns how many are sketched side by side
    public DistinctSketch(Type type, int columns)
    {
        this(type, Sketches.entriesFor(columns), Math.min(MAX_RECENT_HASHES, Integer.highestOneBit(MAX_RECENT_HASHES_OF_ALL_COLUMNS / columns)));
    }

    private DistinctSketch(Type type, int entries, int maxRecentHashes)
    {
        this.type = type;
        this.maxRecentHashes = maxRecentHashes;
        sketch = UpdatableThetaSketch.builder().setFamily(Family.ALPHA).setNominalEntries(entries).build();
        number = StoredNumber.of(type).orElse(null);
        width = type instanceof DecimalType ? 0 : number == StoredNumber.BYTE ? 1 : number == StoredNumber.INT ? Integer.BYTES : Long.BYTES;
    }

    public void add(Block block)
    {
        int count = block.getPositionCount();
        switch (block) {
            case RunLengthEncodedBlock run -> addRange(run.getValue(), 0, Math.min(1, count));
            case ValueBlock values -> addRange(values, 0, count);
            case DictionaryBlock coded -> addEntries(coded);
        }
    }

    public void addRange(ValueBlock values, int from, int to)
    {
        boolean mayHaveNull = values.mayHaveNull();
        if (number != null) {
            for (int position = from; position < to; position++) {
                if (!mayHaveNull || !values.isNull(position)) {
                    addNumber(number.read(values, position));
                }
            }
            return;
        }
        for (int position = from; position < to; position++) {
            if (mayHaveNull && values.isNull(position)) {
                continue;
            }
            if (values instanceof VariableWidthBlock bytes) {
                addBytes(bytes.getRawSlice(), bytes.getRawSliceOffset(position), bytes.getSliceLength(position));
            }
            else {
                Slice bytes = width == 0 ? Slices.wrappedBuffer(Values.unscaled(type.getObject(values, position)).toByteArray()) : type.getSlice(values, position);
                addBytes(bytes, 0, bytes.length());
            }
        }
    }

    public CompactThetaSketch result()
    {
        return sketch.compact();
    }

    public long retainedBytes()
    {
        return sketch.getCurrentBytes() + SizeOf.sizeOf(recentHashes) + SizeOf.sizeOf(entriesAdded);
    }

    @SuppressWarnings("ReferenceEquality")
    private void addEntries(DictionaryBlock block)
    {
        ValueBlock entries = block.getDictionary();
        if (entries != dictionary) {
            dictionary = entries;
            entriesAdded = new boolean[entries.getPositionCount()];
        }
        int[] ids = block.getRawIds();
        for (int index = block.getRawIdsOffset(), end = index + block.getPositionCount(); index < end; index++) {
            int id = ids[index];
            if (!entriesAdded[id]) {
                entriesAdded[id] = true;
                addRange(entries, id, id + 1);
            }
        }
    }

    private void addNumber(long value)
    {
        int length = width;
        long littleEndian;
        if (length == 0) {
            // A decimal is the fewest big-endian bytes that hold it and its sign
            length = (Long.SIZE - Long.numberOfLeadingZeros(value < 0 ? ~value : value)) / Byte.SIZE + 1;
            littleEndian = Long.reverseBytes(value) >>> (Long.SIZE - Byte.SIZE * length);
        }
        else {
            littleEndian = value & (-1L >>> (Long.SIZE - Byte.SIZE * length));
        }
        if (!isNew(hash(littleEndian, length))) {
            return;
        }
        if (length == Long.BYTES) {
            // Hashed as its little-endian bytes would be, without an array
            sketch.update(littleEndian);
        }
        else {
            sketch.update(Arrays.copyOf(com.google.common.primitives.Longs.toByteArray(Long.reverseBytes(littleEndian)), length));
        }
        afterUpdate();
    }

    private void addBytes(Slice bytes, int offset, int length)
    {
        if (isNew(Murmur3Hash128.hash64(DEFAULT_UPDATE_SEED, bytes, offset, length))) {
            sketch.update(bytes.getBytes(offset, length));
            afterUpdate();
        }
    }

    private boolean isNew(long murmurHash)
    {
        long hash = murmurHash >>> 1;
        int slot = (int) hash & (recentHashes.length - 1);
        if (hash >= threshold || recentHashes[slot] == hash) {
            return false;
        }
        recentHashes[slot] = hash;
        return true;
    }

    private void afterUpdate()
    {
        threshold = sketch.getThetaLong();
        if (recentHashes.length < maxRecentHashes && ++updates > recentHashes.length / 2) {
            recentHashes = new long[4 * recentHashes.length];
        }
    }

    /// The first half of the 128-bit MurmurHash3 of at most eight bytes.
    private static long hash(long bytes, int length)
    {
        long second = DEFAULT_UPDATE_SEED ^ length;
        long first = (second ^ (Long.rotateLeft(bytes * 0x87C37B91114253D5L, 31) * 0x4CF5AD432745937FL)) + second;
        return mix(first) + mix(first + second);
    }

    private static long mix(long value)
    {
        value = (value ^ (value >>> 33)) * 0xFF51AFD7ED558CCDL;
        value = (value ^ (value >>> 33)) * 0xC4CEB9FE1A85EC53L;
        return value ^ (value >>> 33);
    }
}
