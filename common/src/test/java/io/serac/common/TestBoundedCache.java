package io.serac.common;

import org.testng.annotations.Test;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

public class TestBoundedCache
{
    private static BoundedCache<Integer, String> cache()
    {
        return new BoundedCache<>(100, (_, value) -> value.length());
    }

    @Test
    public void testStaysWithinItsBound()
    {
        BoundedCache<Integer, String> cache = cache();
        for (int key = 0; key < 200; key++) {
            String value = "x".repeat(key);
            assertThat(cache.get(key, () -> value)).isEqualTo(value);
            assertThat(cache.getRetainedBytes()).isLessThanOrEqualTo(100);
        }
        assertThat(cache.peek(199)).isNull();
        assertThat(cache.getEvictionCount()).isPositive();
    }

    @Test
    public void testCountsRequestsButNotPeeks()
    {
        BoundedCache<Integer, String> cache = cache();
        assertThat(cache.get(1, () -> "first")).isEqualTo("first");
        assertThat(cache.get(1, () -> "second")).isEqualTo("first");
        assertThat(cache.peek(1)).isEqualTo("first");
        assertThat(cache.getRequestCount()).isEqualTo(2);
        assertThat(cache.getHitRate()).isEqualTo(0.5);
    }

    @Test(timeOut = 60_000)
    public void testWaitersShareAValueButNotAFailure()
            throws Exception
    {
        for (boolean fails : List.of(false, true)) {
            BoundedCache<Integer, String> cache = cache();
            CompletableFuture<Boolean> started = new CompletableFuture<>();
            CompletableFuture<String> outcome = new CompletableFuture<>();
            try (ExecutorService executor = Executors.newCachedThreadPool()) {
                Future<String> first = executor.submit(() -> cache.get(1, () -> {
                    started.complete(true);
                    return outcome.join();
                }));
                started.join();
                Future<String> second = executor.submit(() -> cache.get(1, () -> "own"));
                assertThat(cache.get(2, () -> "not held up")).isEqualTo("not held up");
                if (fails) {
                    outcome.completeExceptionally(new IllegalStateException("cancelled"));
                    assertThatThrownBy(first::get).hasRootCauseMessage("cancelled");
                }
                outcome.complete("shared");
                assertThat(second.get()).isEqualTo(fails ? "own" : "shared");
            }
        }
    }
}
