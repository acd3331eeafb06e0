package io.serac.writer;

import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.ValueBlock;

import java.util.Arrays;

import static io.airlift.slice.SizeOf.sizeOf;

final class BooleanEncoder
        implements ValueEncoder
{
    private long[] words = {};
    private int count;

    @Override
    public long plainBytes(ValueBlock block, Selection values)
    {
        return values.count();
    }

    @Override
    public void add(ValueBlock block, Selection values)
    {
        int wordCount = Math.ceilDiv(count + values.count(), Long.SIZE);
        if (wordCount > words.length) {
            words = Arrays.copyOf(words, ByteSink.grownCapacity(words.length, wordCount));
        }
        ByteArrayBlock booleans = (ByteArrayBlock) block;
        byte[] source = booleans.getRawValues();
        int base = booleans.getRawValuesOffset();
        for (int i = 0; i < values.count(); i++) {
            long bit = -(source[base + values.get(i)] & 0xFF) >>> 31;
            words[(count + i) >>> 6] |= bit << (count + i);
        }
        count += values.count();
    }

    @Override
    public EncodedValues flush(ByteSink page, boolean last)
    {
        int byteCount = Math.ceilDiv(count, Byte.SIZE);
        byte[] target = page.reserve(byteCount);
        int trueCount = 0;
        for (int word = 0; word * Long.BYTES < byteCount; word++) {
            ByteSink.LONG.set(target, page.size() + word * Long.BYTES, words[word]);
            trueCount += Long.bitCount(words[word]);
            words[word] = 0;
        }
        page.setSize(page.size() + byteCount);
        Bounds bounds = count == 0 ? null : new Bounds(encode(trueCount == count), encode(trueCount > 0));
        count = 0;
        return new EncodedValues(false, bounds, 0);
    }

    @Override
    public int writeDictionary(ByteSink page)
    {
        throw new IllegalStateException("Booleans have no dictionary");
    }

    @Override
    public int dictionaryBytes()
    {
        return 0;
    }

    @Override
    public long retainedBytes()
    {
        return sizeOf(words);
    }

    private static byte[] encode(boolean value)
    {
        return new byte[] {(byte) (value ? 1 : 0)};
    }
}
