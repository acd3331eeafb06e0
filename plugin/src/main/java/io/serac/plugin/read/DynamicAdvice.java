package io.serac.plugin.read;

import io.serac.common.filter.Filter;
import io.serac.planner.schema.Column;
import io.serac.plugin.scan.FilterTranslator;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.predicate.TupleDomain;

import java.util.function.Supplier;

/// A scan's dynamic filter as advice for the reader. The same instance is returned until the filter changes, so the reader compiles it once.
final class DynamicAdvice
        implements Supplier<Filter<Column>>
{
    private final DynamicFilter dynamicFilter;
    private TupleDomain<ColumnHandle> predicate = TupleDomain.all();
    private Filter<Column> filter = Filter.all();
    private boolean complete;

    DynamicAdvice(DynamicFilter dynamicFilter)
    {
        this.dynamicFilter = dynamicFilter;
    }

    @Override
    public synchronized Filter<Column> get()
    {
        if (!complete) {
            complete = dynamicFilter.isComplete();
            TupleDomain<ColumnHandle> current = dynamicFilter.getCurrentPredicate();
            if (!current.equals(predicate)) {
                predicate = current;
                filter = FilterTranslator.enforceable(current).rewrite(leaf -> Derivation.isStored(leaf) ? leaf : Filter.all());
            }
        }
        return filter;
    }
}
