package io.serac.reader.match;

import io.serac.reader.decode.Mask;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.Fixed12Block;
import io.trino.spi.block.Int128ArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.predicate.Range;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.UuidType;

import java.util.List;

import static io.trino.spi.block.Fixed12Block.decodeFixed12First;
import static io.trino.spi.block.Fixed12Block.decodeFixed12Second;
import static io.trino.spi.type.DateTimeEncoding.unpackMillisUtc;
import static io.trino.spi.type.TypeUtils.writeNativeValue;

/// Ranges of long decimals, UUIDs and long timestamps. Each value is compared as a pair of signed longs.
final class WideMatcher
        implements ValueMatcher
{
    private final Type type;
    private final int base;
    private final long[] boundaries;
    private final boolean[] exceed;

    WideMatcher(Type type, List<Range> ranges)
    {
        this.type = type;
        Boundaries points = Boundaries.of(ranges);
        BlockBuilder builder = type.createBlockBuilder(null, points.values().size());
        points.values().forEach(value -> writeNativeValue(type, builder, value));
        this.base = points.base();
        this.boundaries = keys(builder.buildValueBlock(), 0, points.values().size());
        this.exceed = points.exceed();
    }

    @Override
    public Mask match(ValueBlock values)
    {
        int count = values.getPositionCount();
        long[] keys = keys(values, 0, count);
        long[] words = Mask.newWords(count);
        for (int index = 0; index < count; index++) {
            words[index >>> 6] |= (long) (rank(keys[2 * index], keys[2 * index + 1]) & 1) << index;
        }
        return Mask.of(words, count);
    }

    @Override
    public Verdict judge(ValueBlock bounds, int position)
    {
        long[] keys = keys(bounds, position, 2);
        return Verdict.ofRanks(rank(keys[0], keys[1]), rank(keys[2], keys[3]));
    }

    private int rank(long first, long second)
    {
        int low = 0;
        int high = exceed.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            int order = first == boundaries[2 * middle] ? Long.compare(second, boundaries[2 * middle + 1]) : Long.compare(first, boundaries[2 * middle]);
            if (order > 0 || (order == 0 && !exceed[middle])) {
                low = middle + 1;
            }
            else {
                high = middle;
            }
        }
        return base + low;
    }

    private long[] keys(ValueBlock block, int from, int count)
    {
        long[] keys = new long[2 * count];
        if (block instanceof Fixed12Block timestamps) {
            int[] values = timestamps.getRawValues();
            boolean zoned = type instanceof TimestampWithTimeZoneType;
            for (int index = 0; index < count; index++) {
                long first = decodeFixed12First(values, from + index);
                keys[2 * index] = zoned ? unpackMillisUtc(first) : first;
                keys[2 * index + 1] = decodeFixed12Second(values, from + index);
            }
            return keys;
        }
        long[] values = ((Int128ArrayBlock) block).getRawValues();
        boolean uuid = type instanceof UuidType;
        for (int index = 0; index < count; index++) {
            long first = values[2 * (from + index)];
            long second = values[2 * (from + index) + 1];
            keys[2 * index] = uuid ? Long.reverseBytes(first) ^ Long.MIN_VALUE : first;
            keys[2 * index + 1] = (uuid ? Long.reverseBytes(second) : second) ^ Long.MIN_VALUE;
        }
        return keys;
    }
}
