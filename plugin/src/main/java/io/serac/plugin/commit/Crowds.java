package io.serac.plugin.commit;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.collect.Comparators;
import com.google.common.collect.EvictingQueue;

import java.time.Duration;
import java.time.Instant;
import java.util.Queue;

/// Says how long a change should wait for others to share its commit with.
///
/// Only a statement that several others have overtaken waits, so a lone writer never does.
/// It waits for a share of its own running time, which gathers as many others on a slow machine as on a fast one.
final class Crowds
{
    private static final int MIN_OVERTAKERS = 4;
    private static final int SHARES_OF_RUNNING_TIME = 6;
    private static final Duration MAX_WAIT = Duration.ofSeconds(1);

    private final LoadingCache<Object, Queue<Instant>> lastArrivals = Caffeine.newBuilder()
            .maximumSize(1000)
            .expireAfterAccess(Duration.ofMinutes(1))
            .build(_ -> EvictingQueue.create(MIN_OVERTAKERS));

    Duration arrive(Object group, Instant statementStart, Instant now)
    {
        Queue<Instant> arrivals = lastArrivals.get(group);
        synchronized (arrivals) {
            boolean crowded = arrivals.size() == MIN_OVERTAKERS && arrivals.element().isAfter(statementStart);
            arrivals.add(now);
            return crowded ? Comparators.min(Duration.between(statementStart, now).dividedBy(SHARES_OF_RUNNING_TIME), MAX_WAIT) : Duration.ZERO;
        }
    }
}
