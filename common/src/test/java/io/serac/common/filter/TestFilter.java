package io.serac.common.filter;

import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import org.jspecify.annotations.Nullable;
import org.testng.annotations.Test;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Stream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;

public class TestFilter
{
    private static final List<@Nullable Long> VALUES = Arrays.asList(null, 0L, 1L, 2L, 3L);

    /// A filter, and what it should mean for the values of columns 0 and 1.
    private record Sample(Filter<Integer> filter, Predicate<List<@Nullable Long>> meaning) {}

    @Test
    public void testFoldingKeepsTheMeaning()
    {
        Random random = new Random(1);
        for (int round = 0; round < 1000; round++) {
            Sample sample = sample(random, 3);
            Filter<Integer> filter = sample.filter();
            assertThat(filter.and(filter).conjuncts()).containsExactlyInAnyOrderElementsOf(filter.conjuncts());
            TupleDomain<Integer> enclosing = filter.enclosingDomains();
            for (Long first : VALUES) {
                for (Long second : VALUES) {
                    List<@Nullable Long> row = Arrays.asList(first, second);
                    boolean expected = sample.meaning().test(row);
                    assertThat(matches(filter, row)).as("%s on %s", filter, row).isEqualTo(expected);
                    assertThat(!expected || matches(Filter.of(enclosing), row)).as("%s encloses %s", enclosing, row).isTrue();
                }
            }
        }
    }

    @Test
    public void testNanAndNegativeZero()
    {
        Filter.In<Integer> atLeastZero = new Filter.In<>(0, Domain.create(ValueSet.ofRanges(Range.greaterThanOrEqual(DOUBLE, 0.0)), false));
        assertThat(atLeastZero.matches(-0.0)).isTrue();
        assertThat(atLeastZero.matches(Double.NaN)).isFalse();
        assertThat(new Filter.In<>(0, Domain.singleValue(DOUBLE, 0.0)).matches(-0.0)).isTrue();
        assertThat(new Filter.In<>(0, Domain.notNull(DOUBLE)).matches(Double.NaN)).isTrue();
    }

    @Test
    public void testNeitherLikeNorItsNegationMatchesNull()
    {
        LikePattern pattern = LikePattern.parse("a%", Optional.empty()).orElseThrow();
        for (boolean negated : List.of(false, true)) {
            assertThat(new Filter.Like<>(0, pattern, negated).matches(null)).isFalse();
            assertThat(new Filter.Like<>(0, pattern, negated).matches(utf8Slice("b"))).isEqualTo(negated);
        }
    }

    private static boolean matches(Filter<Integer> filter, List<@Nullable Long> row)
    {
        return switch (filter) {
            case Filter.Leaf<Integer> leaf -> leaf.matches(row.get(leaf.column()));
            case Filter.And<Integer> and -> and.terms().stream().allMatch(term -> matches(term, row));
            case Filter.Or<Integer> or -> or.terms().stream().anyMatch(term -> matches(term, row));
        };
    }

    private static Sample sample(Random random, int depth)
    {
        if (depth == 0) {
            int column = random.nextInt(2);
            Domain domain = Domain.create(ValueSet.copyOf(BIGINT, random.longs(random.nextInt(3), 0, 4).boxed().toList()), random.nextBoolean());
            Domain chosen = random.nextBoolean() ? domain : domain.complement();
            return new Sample(Filter.in(column, chosen), row -> chosen.includesNullableValue(row.get(column)));
        }
        List<Sample> terms = Stream.generate(() -> sample(random, random.nextInt(depth))).limit(random.nextInt(4)).toList();
        List<Filter<Integer>> filters = terms.stream().map(Sample::filter).toList();
        return random.nextBoolean()
                ? new Sample(Filter.and(filters), row -> terms.stream().allMatch(term -> term.meaning().test(row)))
                : new Sample(Filter.or(filters), row -> terms.stream().anyMatch(term -> term.meaning().test(row)));
    }
}
