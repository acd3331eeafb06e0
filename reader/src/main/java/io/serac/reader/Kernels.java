package io.serac.reader;

import io.serac.reader.decode.BitUnpacker;
import io.serac.reader.match.LikeMatcher;
import io.serac.reader.match.NumberMatcher;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.predicate.Range;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;

import static io.trino.spi.type.BigintType.BIGINT;
import static java.nio.charset.StandardCharsets.UTF_8;

/// Gets the vector kernels compiled ahead of the first scan. Until the JIT's last tier has seen them they are a
/// hundred times slower than plain loops, which would cost a server's first query a second or more.
public final class Kernels
{
    // Enough calls for the last tier's threshold, on inputs so small that the slow tiers get through them quickly
    private static final int CALLS = 20_000;
    private static final int VALUES = 64;
    // A JVM without that tier would take far longer, and gain nothing
    private static final long MAX_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final AtomicBoolean STARTED = new AtomicBoolean();

    private Kernels() {}

    /// Returns at once. Only the first call does anything.
    public static void warmUpInBackground()
    {
        if (STARTED.compareAndSet(false, true)) {
            Thread.ofPlatform().daemon().name("serac-kernel-warm-up").start(Kernels::warmUp);
        }
    }

    private static void warmUp()
    {
        byte[] packed = new byte[VALUES * Integer.BYTES + BufferPool.PADDING];
        int[] ids = new int[VALUES];
        LongArrayBlock numbers = new LongArrayBlock(VALUES, Optional.empty(), LongStream.range(0, VALUES).toArray());
        NumberMatcher range = NumberMatcher.of(BIGINT, List.of(Range.lessThan(BIGINT, VALUES / 2L)));
        byte[] text = Arrays.copyOf("needle".getBytes(UTF_8), packed.length);
        byte[] needle = Arrays.copyOf(text, 3);
        long start = System.nanoTime();
        for (int call = 0; call < CALLS && System.nanoTime() - start < MAX_NANOS; call++) {
            BitUnpacker.unpack(packed, 0, 1 + call % Integer.SIZE, call % 2, VALUES - call % 3, ids, 0);
            range.match(numbers);
            LikeMatcher.findCandidate(needle, text, call % 2, 2 * VALUES);
        }
    }
}
