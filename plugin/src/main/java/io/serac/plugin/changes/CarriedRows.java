package io.serac.plugin.changes;

import com.google.common.primitives.Ints;
import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.serac.planner.schema.Column;
import io.serac.planner.split.ScanFile;
import io.trino.spi.BlocksHash;
import io.trino.spi.BlocksHashFactory;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.SqlMap;
import io.trino.spi.block.SqlRow;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.Int128;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;
import io.trino.spi.variant.Variant;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.airlift.slice.SizeOf.sizeOf;
import static io.airlift.slice.Slices.wrappedBuffer;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.VarbinaryType.VARBINARY;

/// A multiset of rows, from which their equals on a commit's other side are taken away.
///
/// A row is known by 128 bits of its SHA-256, so wide rows cost no more memory than narrow ones.
final class CarriedRows
{
    private final List<Column> columns;
    private final ScanFile.Part share;
    private final BlocksHash fingerprints;
    private final MessageDigest digest;
    private final DynamicSliceOutput encoded = new DynamicSliceOutput(1024);
    private int[] counts = new int[1024];
    private long size;

    /// @param share the rows outside it are neither counted nor returned
    CarriedRows(List<Column> columns, ScanFile.Part share, BlocksHashFactory hashes)
    {
        this.columns = columns;
        this.share = share;
        fingerprints = hashes.create(List.of(BIGINT, BIGINT), false, counts.length);
        try {
            digest = MessageDigest.getInstance("SHA-256");
        }
        catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /// The channels of the pages that it takes.
    List<Column> columns()
    {
        return columns;
    }

    void count(Page page)
    {
        Block[] keys = fingerprints(page);
        for (int row : inShare(keys).toArray()) {
            int id = fingerprints.putIfAbsent(keys, row);
            counts = Ints.ensureCapacity(counts, id + 1, id / 2);
            counts[id]++;
            size++;
        }
    }

    /// Takes one away for each of the page's rows that is still there.
    ///
    /// @param keepFound whether to return the rows that were there, or the others
    Page take(Page page, boolean keepFound)
    {
        Block[] keys = fingerprints(page);
        int[] kept = inShare(keys).filter(row -> takeOne(fingerprints.getIfPresent(keys, row)) == keepFound).toArray();
        return page.copyPositions(kept, 0, kept.length);
    }

    boolean isEmpty()
    {
        return size == 0;
    }

    long retainedBytes()
    {
        return fingerprints.getEstimatedSize() + sizeOf(counts) + encoded.getRetainedSize();
    }

    private boolean takeOne(int id)
    {
        if (id < 0 || counts[id] == 0) {
            return false;
        }
        counts[id]--;
        size--;
        return true;
    }

    private IntStream inShare(Block[] keys)
    {
        return IntStream.range(0, keys[0].getPositionCount()).filter(row -> Math.floorMod(BIGINT.getLong(keys[0], row), share.count()) == share.index());
    }

    private Block[] fingerprints(Page page)
    {
        long[][] halves = new long[2][page.getPositionCount()];
        for (int row = 0; row < page.getPositionCount(); row++) {
            encoded.reset();
            for (int channel = 0; channel < columns.size(); channel++) {
                encode(columns.get(channel).type(), page.getBlock(channel), row);
            }
            Slice bytes = encoded.slice();
            digest.update(bytes.byteArray(), bytes.byteArrayOffset(), bytes.length());
            Slice hash = wrappedBuffer(digest.digest());
            halves[0][row] = hash.getLong(0);
            halves[1][row] = hash.getLong(Long.BYTES);
        }
        return Arrays.stream(halves).map(half -> new LongArrayBlock(half.length, Optional.empty(), half)).toArray(Block[]::new);
    }

    /// No value's bytes start another's of the same type.
    private void encode(Type type, Block block, int position)
    {
        // Another plugin's type, such as a geometry, may have any native form
        Object value = readNativeValue(block.getUnderlyingValueBlock() instanceof VariableWidthBlock ? VARBINARY : type, block, position);
        encoded.writeBoolean(value == null);
        switch (value) {
            case null -> {}
            case Boolean flag -> encoded.writeBoolean(flag);
            case Long number -> encoded.writeLong(number);
            case Double number -> encoded.writeLong(Double.doubleToLongBits(number));
            case Slice bytes -> encoded.appendInt(bytes.length()).writeBytes(bytes);
            case Int128 number -> encoded.appendLong(number.getHigh()).writeLong(number.getLow());
            case LongTimestamp time -> encoded.appendLong(time.getEpochMicros()).writeInt(time.getPicosOfMicro());
            case LongTimestampWithTimeZone time -> encoded.appendLong(time.getEpochMillis()).writeInt(time.getPicosOfMilli());
            case Variant variant -> Stream.of(variant.metadata().toSlice(), variant.data()).forEach(bytes -> encoded.appendInt(bytes.length()).writeBytes(bytes));
            case Block elements -> encodeAll(((ArrayType) type).getElementType(), elements, 0, elements.getPositionCount());
            case SqlMap map -> {
                encodeAll(((MapType) type).getKeyType(), map.getRawKeyBlock(), map.getRawOffset(), map.getSize());
                encodeAll(((MapType) type).getValueType(), map.getRawValueBlock(), map.getRawOffset(), map.getSize());
            }
            case SqlRow row -> {
                for (int field = 0; field < row.getFieldCount(); field++) {
                    encode(((RowType) type).getFields().get(field).getType(), row.getRawFieldBlock(field), row.getRawIndex());
                }
            }
            default -> throw new TrinoException(NOT_SUPPORTED, "Cannot tell changed rows from rewritten ones in a table with values of type " + type);
        }
    }

    private void encodeAll(Type type, Block block, int offset, int count)
    {
        encoded.writeInt(count);
        for (int index = 0; index < count; index++) {
            encode(type, block, offset + index);
        }
    }
}
