package io.serac.reader.decode;

import static io.serac.reader.io.DataException.checkData;

/// Decodes `DELTA_BINARY_PACKED`, one miniblock at a time.
final class DeltaDecoder
{
    private static final int MAX_BLOCK_SIZE = 1 << 20;

    private final ByteCursor in;
    private final int miniblocksPerBlock;
    private final int miniblockSize;
    private final long firstValue;

    private int miniblocksLeft;
    private int widthPosition;
    private long minDelta;
    private int width;

    private DeltaDecoder(ByteCursor in, int count)
    {
        this.in = in;
        long blockSize = in.readVarint();
        long miniblocks = in.readVarint();
        checkData(blockSize > 0 && blockSize <= MAX_BLOCK_SIZE && miniblocks > 0 && miniblocks <= blockSize && blockSize % (miniblocks * Byte.SIZE) == 0, "a page has an invalid size of delta blocks");
        checkData(in.readVarint() == count, "a page's deltas do not fit its number of values");
        this.miniblocksPerBlock = (int) miniblocks;
        this.miniblockSize = (int) (blockSize / miniblocks);
        this.firstValue = in.readZigzag();
        checkData((count - 1) / blockSize <= in.remaining() / (miniblocks + 1), "a page ends too early");
    }

    /// The values, with one spare element after them.
    static int[] toInts(ByteCursor in, int count)
    {
        DeltaDecoder decoder = new DeltaDecoder(in, count);
        int[] values = new int[count + 1];
        int value = (int) decoder.firstValue;
        values[0] = value;
        for (int from = 1; from < count; from += decoder.miniblockSize) {
            int size = Math.min(decoder.miniblockSize, count - from);
            int offset = decoder.nextMiniblock(size);
            checkData(decoder.width <= Integer.SIZE, "a page's lengths are wider than 32 bits");
            BitUnpacker.unpack(in.bytes, offset, decoder.width, 0, size, values, from);
            int minDelta = (int) decoder.minDelta;
            for (int index = from; index < from + size; index++) {
                value += values[index] + minDelta;
                values[index] = value;
            }
        }
        return values;
    }

    /// The values in the plain encoding, at 4 or 8 bytes each.
    static ByteCursor toPlain(ByteCursor in, int count, int valueBytes)
    {
        DeltaDecoder decoder = new DeltaDecoder(in, count);
        byte[] plain = Bytes.allocate((long) count * valueBytes);
        // The upper half of a 32-bit value is overwritten by the next
        long value = decoder.firstValue;
        Bytes.setLong(plain, 0, value);
        for (int from = 1; from < count; from += decoder.miniblockSize) {
            int size = Math.min(decoder.miniblockSize, count - from);
            int offset = decoder.nextMiniblock(size);
            int width = decoder.width;
            long minDelta = decoder.minDelta;
            for (int index = 0; index < size; index++) {
                value += minDelta + (width == 0 ? 0 : BitUnpacker.getLong(in.bytes, offset, width, index));
                Bytes.setLong(plain, (from + index) * valueBytes, value);
            }
        }
        return new ByteCursor(plain, 0, count * valueBytes);
    }

    /// Returns where the packed deltas start.
    private int nextMiniblock(int size)
    {
        if (miniblocksLeft == 0) {
            minDelta = in.readZigzag();
            widthPosition = in.take(miniblocksPerBlock);
            miniblocksLeft = miniblocksPerBlock;
        }
        miniblocksLeft--;
        width = in.bytes[widthPosition++] & 0xFF;
        checkData(width <= Long.SIZE, "a page's deltas are wider than 64 bits");
        // Some writers leave out the padding of a page's last miniblock
        long needed = ((long) size * width + 7) >>> 3;
        return in.take(Math.max(needed, Math.min(miniblockSize / Byte.SIZE * width, in.remaining())));
    }
}
