package io.serac.writer;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;

/// A page's repetition or definition levels. While all are at the maximum, they are only counted.
final class LevelBuffer
{
    private final int maxLevel;
    private final ByteSink levels = new ByteSink();
    private int trailingMaxLevels;

    LevelBuffer(int maxLevel)
    {
        this.maxLevel = maxLevel;
    }

    /// @param source null when all levels are at the maximum; a level above the maximum stands for the maximum
    void add(byte @Nullable [] source, int offset, int count)
    {
        if (source == null) {
            trailingMaxLevels += count;
            return;
        }
        expandTrailingLevels();
        levels.write(source, offset, count);
    }

    /// Writes the levels as a version 1 data page holds them, and empties the buffer.
    void flush(ByteSink page, WriterWorkspace workspace)
    {
        if (maxLevel > 0) {
            int lengthOffset = page.size();
            page.writeInt(0);
            encode(page, workspace);
            ByteSink.INT.set(page.array(), lengthOffset, page.size() - lengthOffset - Integer.BYTES);
        }
        levels.setSize(0);
        trailingMaxLevels = 0;
    }

    long retainedBytes()
    {
        return levels.retainedBytes();
    }

    private void encode(ByteSink page, WriterWorkspace workspace)
    {
        int bitWidth = HybridEncoder.bitWidth(maxLevel);
        if (levels.size() == 0) {
            HybridEncoder.writeRepeat(maxLevel, trailingMaxLevels, bitWidth, page);
            return;
        }
        expandTrailingLevels();
        int count = levels.size();
        byte[] source = levels.array();
        int[] widened = workspace.integers(count);
        for (int i = 0; i < count; i++) {
            widened[i] = Math.min(source[i] & 0xFF, maxLevel);
        }
        HybridEncoder.encode(widened, count, bitWidth, page);
    }

    private void expandTrailingLevels()
    {
        int size = levels.size();
        Arrays.fill(levels.reserve(trailingMaxLevels), size, size + trailingMaxLevels, (byte) maxLevel);
        levels.setSize(size + trailingMaxLevels);
        trailingMaxLevels = 0;
    }
}
