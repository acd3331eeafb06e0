package io.serac.plugin.write.sort;

import io.trino.spi.Page;
import io.trino.spi.block.ValueBlock;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/// A stable sort of a page's row numbers. It radix-sorts by the first word of the first key, and goes on to later
/// words and keys only within the groups of rows that tie.
final class KeySort
{
    static final int BYTES_PER_ROW = 2 * (Long.BYTES + Integer.BYTES);

    private static final int MAX_INSERTION_ROWS = 48;
    private static final int MAX_DIGIT_BITS = 11;

    private record Ties(int from, int to, int key, int depth) {}

    private final List<KeyWords> keys;
    private final Page page;
    private final int[] rows;
    private final long[] words;
    private final int[] spareRows;
    private final long[] spareWords;
    private final int[] counts = new int[(1 << MAX_DIGIT_BITS) + 1];
    private final Deque<Ties> pending = new ArrayDeque<>();

    private KeySort(List<KeyWords> keys, Page page)
    {
        this.keys = keys;
        this.page = page;
        rows = IntStream.range(0, page.getPositionCount()).toArray();
        words = new long[rows.length];
        spareRows = new int[rows.length];
        spareWords = new long[rows.length];
    }

    /// @param flatPage has no dictionary or run-length blocks
    static int[] order(List<KeyWords> keys, Page flatPage)
    {
        KeySort sort = new KeySort(keys, flatPage);
        sort.schedule(0, sort.rows.length, 0, 0);
        while (!sort.pending.isEmpty()) {
            sort.resolve(sort.pending.pop());
        }
        return sort.rows;
    }

    private void schedule(int from, int to, int key, int depth)
    {
        if (to - from > 1 && key < keys.size()) {
            pending.push(new Ties(from, to, key, depth == 0 && !keys.get(key).block(page).mayHaveNull() ? 1 : depth));
        }
    }

    private void resolve(Ties ties)
    {
        KeyWords key = keys.get(ties.key());
        ValueBlock block = key.block(page);
        int from = ties.from();
        int to = ties.to();
        for (int index = from; index < to; index++) {
            words[index] = key.word(block, rows[index], ties.depth());
        }
        if (to - from <= MAX_INSERTION_ROWS) {
            insertionSort(from, to);
        }
        else {
            radixSort(from, to);
        }
        for (int start = from, end; start < to; start = end) {
            end = start + 1;
            while (end < to && words[end] == words[start]) {
                end++;
            }
            boolean continues = key.continues(words[start], ties.depth());
            schedule(start, end, continues ? ties.key() : ties.key() + 1, continues ? ties.depth() + 1 : 0);
        }
    }

    private void insertionSort(int from, int to)
    {
        for (int next = from + 1; next < to; next++) {
            long word = words[next];
            int row = rows[next];
            int index = next;
            for (; index > from && Long.compareUnsigned(words[index - 1], word) > 0; index--) {
                words[index] = words[index - 1];
                rows[index] = rows[index - 1];
            }
            words[index] = word;
            rows[index] = row;
        }
    }

    private void radixSort(int from, int to)
    {
        long varying = 0;
        boolean sorted = true;
        for (int index = from + 1; index < to; index++) {
            varying |= words[index] ^ words[from];
            sorted &= Long.compareUnsigned(words[index - 1], words[index]) <= 0;
        }
        int digitBits = to - from < 1 << MAX_DIGIT_BITS ? Byte.SIZE : MAX_DIGIT_BITS;
        int mask = (1 << digitBits) - 1;
        // Bits in which all words agree need no pass
        while (!sorted && varying != 0) {
            int shift = Long.numberOfTrailingZeros(varying);
            varying &= ~((long) mask << shift);
            Arrays.fill(counts, 0, mask + 2, 0);
            for (int index = from; index < to; index++) {
                counts[((int) (words[index] >>> shift) & mask) + 1]++;
            }
            for (int digit = 0; digit < mask; digit++) {
                counts[digit + 1] += counts[digit];
            }
            for (int index = from; index < to; index++) {
                int place = counts[(int) (words[index] >>> shift) & mask]++;
                spareWords[place] = words[index];
                spareRows[place] = rows[index];
            }
            System.arraycopy(spareWords, 0, words, from, to - from);
            System.arraycopy(spareRows, 0, rows, from, to - from);
        }
    }
}
