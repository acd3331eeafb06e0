package io.serac.reader.io;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

import static java.util.Comparator.comparingLong;

/// One reader's way through ranges that were announced ahead. Nearby ranges of all readers share a request,
/// and each reader has its next requests running while it works. Bytes outside the plan are read directly.
public final class PlannedInput
{
    // Reading through a gap of this size takes less time than another request
    private static final int MAX_GAP = 512 * 1024;
    private static final int MAX_REQUEST = 4 * 1024 * 1024;
    private static final int REQUESTS_AHEAD = 2;

    private final FileInput input;
    private final Deque<Fetch> fetches = new ArrayDeque<>();

    /// An input without a plan.
    public PlannedInput(FileInput input)
    {
        this.input = input;
    }

    /// Starts the first requests of each input.
    ///
    /// @param plans the ranges that each input will read, in the file's order; the inputs have no plan yet
    public static void plan(FileInput input, Map<PlannedInput, List<ByteRange>> plans)
    {
        List<ByteRange> ranges = plans.values().stream()
                .flatMap(List::stream)
                .filter(range -> !range.isEmpty())
                .sorted(comparingLong(ByteRange::start))
                .toList();
        NavigableMap<Long, Fetch> requestsByEnd = new TreeMap<>();
        for (ByteRange request : merge(ranges)) {
            requestsByEnd.put(request.end(), new Fetch(input, request));
        }
        plans.forEach((planned, wanted) -> {
            for (ByteRange range : wanted) {
                for (Fetch fetch : requestsByEnd.tailMap(range.start(), false).values()) {
                    if (fetch.range().start() >= range.end()) {
                        break;
                    }
                    if (planned.fetches.isEmpty() || fetch.range().start() > planned.fetches.getLast().range().start()) {
                        fetch.retain();
                        planned.fetches.addLast(fetch);
                    }
                }
            }
            planned.startAhead();
        });
    }

    private static List<ByteRange> merge(List<ByteRange> sorted)
    {
        List<ByteRange> requests = new ArrayList<>();
        for (ByteRange range : sorted) {
            long start = range.start();
            if (!requests.isEmpty()) {
                ByteRange last = requests.getLast();
                if (range.end() <= last.end()) {
                    continue;
                }
                boolean joins = start - last.end() <= MAX_GAP && range.end() - last.start() <= MAX_REQUEST;
                start = joins ? requests.removeLast().start() : Math.max(start, last.end());
            }
            for (; start < range.end(); start += MAX_REQUEST) {
                requests.add(new ByteRange(start, Math.min(range.end(), start + MAX_REQUEST)));
            }
        }
        return requests;
    }

    public void read(long position, byte[] buffer, int length)
    {
        long end = position + length;
        long next = position;
        for (Fetch fetch : fetches) {
            ByteRange range = fetch.range();
            if (next == end || range.start() > next) {
                break;
            }
            if (range.end() > next) {
                int size = (int) (Math.min(end, range.end()) - next);
                System.arraycopy(fetch.bytes(), (int) (next - range.start()), buffer, (int) (next - position), size);
                next += size;
            }
        }
        if (next < end) {
            input.read(next, buffer, (int) (next - position), (int) (end - next));
        }
    }

    /// Says that the bytes before the position will not be read again.
    public void advanceTo(long position)
    {
        while (!fetches.isEmpty() && fetches.getFirst().range().end() <= position) {
            fetches.removeFirst().release();
        }
        startAhead();
    }

    public long retainedBytes()
    {
        long bytes = 0;
        for (Fetch fetch : fetches) {
            bytes += fetch.sharedBytes();
        }
        return bytes;
    }

    public void close()
    {
        advanceTo(Long.MAX_VALUE);
    }

    private void startAhead()
    {
        if (!fetches.isEmpty()) {
            fetches.stream().limit(REQUESTS_AHEAD).forEach(Fetch::start);
        }
    }
}
