package io.serac.plugin.maintenance.rewrite;

import com.google.common.base.Throwables;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.function.InvocationConvention;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeOperators;

import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;

import static io.trino.spi.function.InvocationConvention.InvocationArgumentConvention.BLOCK_POSITION_NOT_NULL;
import static io.trino.spi.function.InvocationConvention.InvocationReturnConvention.FAIL_ON_NULL;

/// Places rows on a Z-order curve.
///
/// It interleaves the bits of each value's rank in a sample, not of the value, so all columns weigh the same whatever their type, range or skew.
final class ZOrder
{
    static final int MAX_COLUMNS = 8;

    private static final int SAMPLE_ROWS = 8192;
    private static final int MAX_RANK_BITS = 13;

    private final List<Axis> axes;
    private final int rankBits;
    private final int meanGap;
    // Seeded, so that the same rows give the same files
    private final Random random = new Random(0);
    private long nextSampled;

    ZOrder(List<Type> types, long rowCount, TypeOperators operators)
    {
        axes = types.stream().map(type -> new Axis(type, operators)).toList();
        rankBits = Math.min(MAX_RANK_BITS, (Long.SIZE - 1) / types.size());
        meanGap = Math.clamp(rowCount / SAMPLE_ROWS, 1, Integer.MAX_VALUE / 2);
    }

    /// @param keys a channel for each column
    void sample(Page keys)
    {
        // Even gaps could fall in step with a pattern in the rows
        for (; nextSampled < keys.getPositionCount(); nextSampled += 1 + random.nextInt(2 * meanGap - 1)) {
            for (int channel = 0; channel < axes.size(); channel++) {
                axes.get(channel).add(keys.getBlock(channel), (int) nextSampled);
            }
        }
        nextSampled -= keys.getPositionCount();
    }

    void endSample()
    {
        axes.forEach(Axis::sort);
    }

    Block positions(List<Block> keys)
    {
        long[] positions = new long[keys.getFirst().getPositionCount()];
        for (int index = 0; index < axes.size(); index++) {
            for (int row = 0; row < positions.length; row++) {
                long rank = axes.get(index).rank(keys.get(index), row, rankBits);
                for (int bit = 0; bit < rankBits; bit++) {
                    positions[row] |= ((rank >>> bit) & 1) << (bit * axes.size() + axes.size() - 1 - index);
                }
            }
        }
        return new LongArrayBlock(positions.length, Optional.empty(), positions);
    }

    private static final class Axis
    {
        private final MethodHandle comparison;
        private final BlockBuilder values;
        private Block sorted;

        Axis(Type type, TypeOperators operators)
        {
            comparison = operators.getComparisonUnorderedLastOperator(type, InvocationConvention.simpleConvention(FAIL_ON_NULL, BLOCK_POSITION_NOT_NULL, BLOCK_POSITION_NOT_NULL));
            values = type.createBlockBuilder(null, 0);
            sorted = values.build();
        }

        void add(Block block, int position)
        {
            if (!block.isNull(position)) {
                values.append(block.getUnderlyingValueBlock(), block.getUnderlyingValuePosition(position));
            }
        }

        void sort()
        {
            Block sample = values.build();
            int[] order = IntStream.range(0, sample.getPositionCount()).boxed().sorted((left, right) -> compare(sample, left, sample, right)).mapToInt(Integer::intValue).toArray();
            sorted = sample.copyPositions(order, 0, order.length);
        }

        /// The share of the sample that is not above the value, as a fraction of so many bits. Null comes first.
        long rank(Block block, int position, int bits)
        {
            int low = 0;
            for (int high = block.isNull(position) ? 0 : sorted.getPositionCount(); low < high; ) {
                int middle = (low + high) >>> 1;
                if (compare(sorted, middle, block, position) <= 0) {
                    low = middle + 1;
                }
                else {
                    high = middle;
                }
            }
            return ((long) low << bits) / (sorted.getPositionCount() + 1);
        }

        private int compare(Block left, int leftPosition, Block right, int rightPosition)
        {
            try {
                return Long.signum((long) comparison.invokeExact(left, leftPosition, right, rightPosition));
            }
            catch (Throwable e) {
                Throwables.throwIfUnchecked(e);
                throw new IllegalStateException(e);
            }
        }
    }
}
