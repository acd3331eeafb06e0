package io.serac.writer;

import com.github.luben.zstd.ZstdCompressCtx;
import io.serac.format.PageCompressor;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;

/// Picks zstd's settings for each column's plain pages, by trying a few on a sample now and then.
///
/// No one level suits all columns. In numbers and identifiers, distant matches are coincidences that cost more
/// than the bytes they replace, so the shortest search is both the fastest and the smallest. Prose needs a longer one.
final class ZstdTuner
        implements AutoCloseable
{
    private static final int SAMPLE_BYTES = 64 << 10;
    private static final int MIN_SAMPLE_BYTES = 8 << 10;
    /// A column must have this much data before a trial can repay its cost.
    private static final int FIRST_TRIAL_BYTES = 256 << 10;
    private static final int TRIAL_INTERVAL_BYTES = 16 << 20;
    private static final int SMALLEST_HASH_LOG = 6;

    private final Map<Setting, PageCompressor> compressors = new EnumMap<>(Setting.class);
    private final Map<Integer, Choice> choices = new HashMap<>();

    /// For dictionaries and their ids, which leave a compressor little to find.
    PageCompressor general()
    {
        return compressor(Setting.FAST);
    }

    PageCompressor forPlainPage(int fieldId, ByteSink page, ByteSink scratch)
    {
        Choice choice = choices.computeIfAbsent(fieldId, _ -> new Choice());
        choice.bytesUntilTrial -= page.size();
        if (choice.bytesUntilTrial <= 0 && page.size() >= MIN_SAMPLE_BYTES) {
            choice.setting = bestSetting(page, scratch);
            choice.bytesUntilTrial = TRIAL_INTERVAL_BYTES;
        }
        return compressor(choice.setting);
    }

    long retainedBytes()
    {
        return (long) compressors.size() * WriterWorkspace.COMPRESSOR_BYTES;
    }

    @Override
    public void close()
    {
        compressors.values().forEach(PageCompressor::close);
        compressors.clear();
    }

    private Setting bestSetting(ByteSink page, ByteSink scratch)
    {
        // The values are at the end, after the levels
        int length = Math.min(page.size(), SAMPLE_BYTES);
        Setting best = Setting.FAST;
        double bestCost = Double.MAX_VALUE;
        for (Setting setting : Setting.values()) {
            PageCompressor compressor = compressor(setting);
            double cost = setting.handicap * compressor.compress(page.array(), page.size() - length, length, scratch.reserve(compressor.maxCompressedLength(length)), 0);
            if (cost < bestCost) {
                best = setting;
                bestCost = cost;
            }
        }
        return best;
    }

    private PageCompressor compressor(Setting setting)
    {
        return compressors.computeIfAbsent(setting, _ -> new PageCompressor.Zstandard(switch (setting) {
            case NEAR_LONG_MATCHES -> new ZstdCompressCtx().setLevel(1).setHashLog(SMALLEST_HASH_LOG).setMinMatch(7);
            case NEAR_SHORT_MATCHES -> new ZstdCompressCtx().setLevel(1).setHashLog(SMALLEST_HASH_LOG).setMinMatch(4);
            case FAST -> new ZstdCompressCtx().setLevel(1);
            case THOROUGH -> new ZstdCompressCtx().setLevel(3);
        }));
    }

    private enum Setting
    {
        NEAR_LONG_MATCHES(1),
        NEAR_SHORT_MATCHES(1),
        FAST(1.02),
        THOROUGH(1.06);

        /// How much smaller a slower setting's output must be for it to win.
        private final double handicap;

        Setting(double handicap)
        {
            this.handicap = handicap;
        }
    }

    private static final class Choice
    {
        private Setting setting = Setting.FAST;
        private long bytesUntilTrial = FIRST_TRIAL_BYTES;
    }
}
