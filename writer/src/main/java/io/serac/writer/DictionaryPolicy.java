package io.serac.writer;

/// Decides for how long a column chunk uses its dictionary. The first page with values is a trial: if it fails,
/// the chunk is plain from that page on. After it, only size ends the dictionary.
final class DictionaryPolicy
{
    /// After this many values, a trial that has met almost no repeats is given up.
    static final int PROBE_VALUES = 2048;

    private final int maxBytes;
    private boolean active;
    private boolean onTrial = true;

    DictionaryPolicy(int maxBytes)
    {
        this.maxBytes = maxBytes;
        this.active = maxBytes > 0;
    }

    boolean isActive()
    {
        return active;
    }

    boolean isOnTrial()
    {
        return onTrial;
    }

    void abandon()
    {
        active = false;
    }

    boolean fits(long dictionaryBytes)
    {
        return dictionaryBytes <= maxBytes;
    }

    /// With so few repeats in a random sample, the column has well over 100,000 distinct values.
    boolean failsProbe(int valueCount, int distinctCount)
    {
        return onTrial && valueCount >= PROBE_VALUES && valueCount - distinctCount < valueCount / 200;
    }

    /// Whether a finished page is written with the dictionary. A page that more will follow needs only to show
    /// promise, as they share the dictionary's cost.
    boolean acceptsPage(int valueCount, long plainBytes, int distinctCount, int dictionaryBytes, boolean last)
    {
        if (!onTrial || (valueCount == 0 && !last)) {
            return true;
        }
        long idBytes = (long) valueCount * HybridEncoder.bitWidth(distinctCount) / Byte.SIZE;
        boolean accepted = last ? dictionaryBytes + idBytes < plainBytes * 0.75 : distinctCount <= valueCount * 0.87;
        onTrial = !accepted;
        return accepted;
    }

    static void writeIds(int[] ids, int count, int dictionarySize, ByteSink page)
    {
        int bitWidth = HybridEncoder.bitWidth(Math.max(dictionarySize - 1, 0));
        page.write(bitWidth);
        HybridEncoder.encode(ids, count, bitWidth, page);
    }
}
