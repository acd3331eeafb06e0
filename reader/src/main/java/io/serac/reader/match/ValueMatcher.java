package io.serac.reader.match;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.serac.common.filter.Filter;
import io.serac.common.filter.LikePattern;
import io.serac.reader.decode.Mask;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;

import java.util.List;
import java.util.function.Supplier;

/// A condition on non-null values of a Trino type.
public sealed interface ValueMatcher
        permits BytesMatcher, NumberMatcher, ValueMatcher.Constant, WideMatcher
{
    /// @param values a block that the reader built, without nulls
    Mask match(ValueBlock values);

    /// Judges the values from the one at a position up to the one at the next.
    Verdict judge(ValueBlock bounds, int position);

    static ValueMatcher of(Filter.Leaf<?> leaf)
    {
        return switch (leaf) {
            case Filter.In<?> in -> Compiled.of(in.domain().getValues());
            case Filter.Like<?> like -> Compiled.of(like.pattern(), like.negated());
        };
    }

    record Constant(boolean matches)
            implements ValueMatcher
    {
        @Override
        public Mask match(ValueBlock values)
        {
            return matches ? Mask.all(values.getPositionCount()) : Mask.none(values.getPositionCount());
        }

        @Override
        public Verdict judge(ValueBlock bounds, int position)
        {
            return Verdict.of(matches);
        }
    }

    /// A query applies one filter to thousands of files, so matchers are kept for as long as the filter is, by its identity.
    final class Compiled
    {
        private static final Cache<Object, ValueMatcher> MATCHERS = CacheBuilder.newBuilder().weakKeys().build();

        private Compiled() {}

        private static ValueMatcher of(ValueSet values)
        {
            if (values.isAll() || values.isNone()) {
                return new Constant(values.isAll());
            }
            return cached(values, () -> compile(values.getType(), values.getRanges().getOrderedRanges()));
        }

        private static ValueMatcher of(LikePattern pattern, boolean negated)
        {
            // The matcher gets a copy, or its entry would keep its own key alive
            LikeMatcher matcher = (LikeMatcher) cached(pattern, () -> LikeMatcher.of(new LikePattern(pattern.segments())));
            return negated ? matcher.negate() : matcher;
        }

        private static ValueMatcher cached(Object key, Supplier<ValueMatcher> compiler)
        {
            ValueMatcher matcher = MATCHERS.getIfPresent(key);
            if (matcher == null) {
                matcher = compiler.get();
                MATCHERS.put(key, matcher);
            }
            return matcher;
        }

        private static ValueMatcher compile(Type type, List<Range> ranges)
        {
            if (type.getJavaType().isPrimitive()) {
                return NumberMatcher.of(type, ranges);
            }
            return type instanceof VarcharType || type instanceof VarbinaryType ? new BytesRanges(ranges) : new WideMatcher(type, ranges);
        }
    }
}
