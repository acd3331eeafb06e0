package io.serac.writer;

import io.trino.spi.block.ValueBlock;
import org.jspecify.annotations.Nullable;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

import static io.airlift.slice.SizeOf.sizeOf;

/// Encodes the four- and eight-byte types. Values are only copied until their page ends, so bounds and dictionary
/// lookups run over a whole page at once however few rows each batch brings.
final class NumberEncoder
        implements ValueEncoder
{
    private static final int MIN_SORTED_RUN = 32;

    private final LeafLayout layout;
    private final DictionaryPolicy policy;
    private final @Nullable BloomFilterBuilder bloomFilter;
    private final WriterWorkspace workspace;
    private final NumberDictionary dictionary = new NumberDictionary();
    private long[] numbers = {};
    private int count;

    NumberEncoder(LeafLayout layout, DictionaryPolicy policy, @Nullable BloomFilterBuilder bloomFilter, WriterWorkspace workspace)
    {
        this.layout = layout;
        this.policy = policy;
        this.bloomFilter = bloomFilter;
        this.workspace = workspace;
    }

    @Override
    public long plainBytes(ValueBlock block, Selection values)
    {
        return (long) values.count() * layout.length();
    }

    @Override
    public void add(ValueBlock block, Selection values)
    {
        long needed = (long) count + values.count();
        if (needed > numbers.length) {
            numbers = Arrays.copyOf(numbers, ByteSink.grownCapacity(numbers.length, needed));
        }
        NumberLoader.load(layout, block, values, numbers, count);
        count += values.count();
    }

    @Override
    public EncodedValues flush(ByteSink page, boolean last)
    {
        Extremes extremes = layout.isFloatingPoint() ? floatingPointExtremes() : integerExtremes();
        boolean usesDictionary = policy.isActive() && writeWithDictionary(page, extremes, last);
        if (!usesDictionary) {
            writePlain(numbers, count, page);
        }
        Bounds bounds = extremes.nanCount() == count ? null : new Bounds(toBytes(extremes.min()), toBytes(extremes.max()));
        count = 0;
        return new EncodedValues(usesDictionary, bounds, extremes.nanCount());
    }

    @Override
    public int writeDictionary(ByteSink page)
    {
        writePlain(dictionary.values(), dictionary.size(), page);
        return dictionary.size();
    }

    @Override
    public int dictionaryBytes()
    {
        return dictionary.size() * layout.length();
    }

    @Override
    public long retainedBytes()
    {
        return sizeOf(numbers) + dictionary.retainedBytes();
    }

    private boolean writeWithDictionary(ByteSink page, Extremes extremes, boolean last)
    {
        int previousSize = dictionary.size();
        int[] ids = workspace.integers(count);
        if (assignIds(ids, extremes) && policy.acceptsPage(count, (long) count * layout.length(), dictionary.size(), dictionaryBytes(), last)) {
            DictionaryPolicy.writeIds(ids, count, dictionary.size(), page);
            return true;
        }
        policy.abandon();
        dictionary.seal(previousSize);
        return false;
    }

    private boolean assignIds(int[] ids, Extremes extremes)
    {
        if (extremes.min() == extremes.max() && extremes.nanCount() == 0) {
            dictionary.encode(numbers, ids, 0, 1);
            Arrays.fill(ids, 1, count, ids[0]);
            return policy.fits(dictionaryBytes());
        }
        if (policy.isOnTrial() && isShortSortedRuns()) {
            return false;
        }
        // Values that cycle through a narrow range look distinct at first
        boolean mustRepeat = Long.compareUnsigned(extremes.max() - extremes.min(), count * 3L / 4) < 0;
        for (int from = 0; from < count; from += DictionaryPolicy.PROBE_VALUES) {
            int to = Math.min(count, from + DictionaryPolicy.PROBE_VALUES);
            dictionary.encode(numbers, ids, from, to);
            if (!policy.fits(dictionaryBytes()) || (!mustRepeat && policy.failsProbe(to, dictionary.size()))) {
                return false;
            }
        }
        return true;
    }

    /// Sorted values never come back after their run. Unless runs are long, ids then compress far worse than the values do.
    private boolean isShortSortedRuns()
    {
        int steps = 0;
        int direction = count > 0 && numbers[0] > numbers[count - 1] ? -1 : 1;
        for (int i = 1; i < count; i++) {
            int step = direction * Long.compare(numbers[i], numbers[i - 1]);
            if (step < 0) {
                return false;
            }
            steps += step;
        }
        return steps > count / MIN_SORTED_RUN;
    }

    private Extremes integerExtremes()
    {
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = 0; i < count; i++) {
            min = Math.min(min, numbers[i]);
            max = Math.max(max, numbers[i]);
        }
        return new Extremes(min, max, 0);
    }

    private Extremes floatingPointExtremes()
    {
        boolean single = layout.length() == Float.BYTES;
        long magnitudeMask = single ? Integer.MAX_VALUE : Long.MAX_VALUE;
        long infinity = single ? Float.floatToRawIntBits(Float.POSITIVE_INFINITY) : Double.doubleToRawLongBits(Double.POSITIVE_INFINITY);
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        int nanCount = 0;
        for (int i = 0; i < count; i++) {
            if ((numbers[i] & magnitudeMask) > infinity) {
                nanCount++;
                continue;
            }
            long key = LeafLayout.flipNegative(numbers[i]);
            min = Math.min(min, key);
            max = Math.max(max, key);
        }
        return new Extremes(LeafLayout.flipNegative(min), LeafLayout.flipNegative(max), nanCount);
    }

    private void writePlain(long[] source, int length, ByteSink page)
    {
        int width = layout.length();
        byte[] target = page.reserve((long) length * width);
        int start = page.size();
        if (width == Long.BYTES) {
            ByteBuffer.wrap(target, start, length * width).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().put(source, 0, length);
        }
        else {
            for (int i = 0; i < length; i++) {
                ByteSink.INT.set(target, start + i * Integer.BYTES, (int) source[i]);
            }
        }
        page.setSize(start + length * width);
        if (bloomFilter != null) {
            bloomFilter.addPlainValues(target, start, page.size(), width);
        }
    }

    private byte[] toBytes(long number)
    {
        byte[] bytes = new byte[Long.BYTES];
        ByteSink.LONG.set(bytes, 0, number);
        return Arrays.copyOf(bytes, layout.length());
    }

    private record Extremes(long min, long max, int nanCount) {}
}
