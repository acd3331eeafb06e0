package io.serac.plugin.read;

import io.airlift.slice.Slice;
import io.serac.common.filter.Filter;
import io.serac.planner.schema.Column;
import io.serac.planner.summary.TopN;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import org.jspecify.annotations.Nullable;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/// The best sort keys that a task's splits have found so far. A row that sorts after all of them cannot be in the result.
final class TopNThreshold
{
    /// A row's sort key. The wrapper lets null be one, and its identity tells rows that tie apart.
    static final class Key
    {
        private final @Nullable Object value;
        private volatile boolean displaced;

        private Key(@Nullable Object value)
        {
            this.value = value;
        }
    }

    private final TopN topN;
    private final Comparator<@Nullable Object> order;
    private final PriorityQueue<Key> best;
    private final Set<CompletableFuture<?>> searches = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Key last;

    TopNThreshold(TopN topN)
    {
        this.topN = topN;
        order = topN.firstToLast();
        best = new PriorityQueue<>((left, right) -> order.compare(right.value, left.value));
    }

    TopN topN()
    {
        return topN;
    }

    /// Whether a row with this key could be needed.
    boolean admits(@Nullable Object value)
    {
        Key threshold = last;
        return threshold == null || order.compare(value, threshold.value) < (topN.keepTies() ? 1 : 0);
    }

    /// Null if the row is not needed.
    synchronized @Nullable Key offer(@Nullable Object value)
    {
        if (!admits(value)) {
            return null;
        }
        Key key = new Key(value instanceof Slice bytes ? bytes.copy() : value);
        best.add(key);
        if (best.size() > topN.count()) {
            best.remove().displaced = true;
        }
        last = best.size() == topN.count() ? best.peek() : null;
        return key;
    }

    /// Whether a row that was accepted still could be needed.
    boolean stands(Key key)
    {
        return !key.displaced || (topN.keepTies() && admits(key.value));
    }

    /// Changes identity whenever the threshold moves; null while there is none.
    @Nullable Key last()
    {
        return last;
    }

    /// A filter that every needed row passes, in a file without NaN.
    Filter<Column> filter(Key threshold)
    {
        Type type = topN.column().type();
        Object value = threshold.value;
        boolean nullsFirst = topN.order().isNullsFirst();
        if (value == null) {
            return nullsFirst ? Filter.in(topN.column(), Domain.onlyNull(type)) : Filter.all();
        }
        if (TypeUtils.isFloatingPointNaN(type, value)) {
            return Filter.all();
        }
        Range range = topN.order().isAscending() ? Range.lessThanOrEqual(type, value) : Range.greaterThanOrEqual(type, value);
        return Filter.in(topN.column(), Domain.create(ValueSet.ofRanges(range), nullsFirst));
    }

    /// Registers a split that is looking for keys, until the future is completed.
    CompletableFuture<?> beginSearch()
    {
        CompletableFuture<?> search = new CompletableFuture<>();
        searches.add(search);
        var _ = search.thenRun(() -> searches.remove(search));
        return search;
    }

    /// Done when the searches that are running now are. Later ones are not waited for, so the wait always ends.
    CompletableFuture<?> runningSearches()
    {
        return CompletableFuture.allOf(searches.toArray(CompletableFuture[]::new));
    }
}
