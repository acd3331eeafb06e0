package io.serac.common.filter;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.airlift.slice.Slice;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.TypeUtils;
import org.jspecify.annotations.Nullable;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

import static io.trino.spi.type.VarcharType.VARCHAR;

/// A condition on rows, over columns named by `C`.
///
/// Negation lives only in the leaves, so SQL's unknown is simply "does not match" at every level.
/// Build filters with the static methods, which flatten them and fold constants.
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
        @JsonSubTypes.Type(Filter.In.class),
        @JsonSubTypes.Type(Filter.Like.class),
        @JsonSubTypes.Type(Filter.And.class),
        @JsonSubTypes.Type(Filter.Or.class),
})
public sealed interface Filter<C>
{
    /// A test of one column's value.
    sealed interface Leaf<C>
            extends Filter<C>
    {
        C column();

        <D> Leaf<D> on(D column);

        /// Tests one value, given in the native representation of the column's type.
        boolean matches(@Nullable Object value);
    }

    /// Matches values in the domain. NaN matches only a domain that holds every non-null value, and -0.0 equals 0.0.
    record In<C>(C column, Domain domain)
            implements Leaf<C>
    {
        @Override
        public <D> In<D> on(D column)
        {
            return new In<>(column, domain);
        }

        @Override
        public boolean matches(@Nullable Object value)
        {
            if (value != null && TypeUtils.isFloatingPointNaN(domain.getType(), value)) {
                return domain.getValues().isAll();
            }
            return domain.includesNullableValue(value);
        }
    }

    /// `LIKE` or `NOT LIKE` on a varchar column. Neither matches null.
    record Like<C>(C column, LikePattern pattern, boolean negated)
            implements Leaf<C>
    {
        @Override
        public <D> Like<D> on(D column)
        {
            return new Like<>(column, pattern, negated);
        }

        @Override
        public boolean matches(@Nullable Object value)
        {
            return value instanceof Slice text && pattern.matches(text.byteArray(), text.byteArrayOffset(), text.length()) != negated;
        }
    }

    record And<C>(List<Filter<C>> terms)
            implements Filter<C> {}

    record Or<C>(List<Filter<C>> terms)
            implements Filter<C> {}

    static <C> Filter<C> all()
    {
        return new And<>(List.of());
    }

    static <C> Filter<C> none()
    {
        return new Or<>(List.of());
    }

    static <C> Filter<C> constant(boolean matches)
    {
        return matches ? all() : none();
    }

    static <C> Filter<C> in(C column, Domain domain)
    {
        if (domain.isAll() || domain.isNone()) {
            return constant(domain.isAll());
        }
        return new In<>(column, domain);
    }

    static <C> Filter<C> of(TupleDomain<C> domains)
    {
        return domains.getDomains()
                .map(byColumn -> and(byColumn.entrySet().stream().map(entry -> in(entry.getKey(), entry.getValue())).toList()))
                .orElseGet(Filter::none);
    }

    /// Domains of one column are intersected, and repeated terms dropped, so adding a known term changes nothing.
    static <C> Filter<C> and(List<Filter<C>> terms)
    {
        Map<Object, Filter<C>> merged = new LinkedHashMap<>();
        for (Filter<C> term : terms) {
            for (Filter<C> conjunct : term.conjuncts()) {
                if (conjunct instanceof In<C>(C column, Domain domain)) {
                    merged.put(column, merged.get(column) instanceof In<C> earlier ? in(column, earlier.domain().intersect(domain)) : merged.getOrDefault(column, conjunct));
                }
                else {
                    merged.put(conjunct, conjunct);
                }
            }
        }
        if (merged.values().stream().anyMatch(Filter::matchesNone)) {
            return none();
        }
        return merged.size() == 1 ? merged.values().iterator().next() : new And<>(List.copyOf(merged.values()));
    }

    static <C> Filter<C> or(List<Filter<C>> terms)
    {
        List<Filter<C>> flat = terms.stream()
                .flatMap(term -> term instanceof Or<C> nested ? nested.terms().stream() : Stream.of(term))
                .toList();
        if (flat.stream().anyMatch(Filter::matchesAll)) {
            return all();
        }
        return flat.size() == 1 ? flat.getFirst() : new Or<>(flat);
    }

    default Filter<C> and(Filter<C> other)
    {
        return and(List.of(this, other));
    }

    default boolean matchesAll()
    {
        return this instanceof And<C> and && and.terms().isEmpty();
    }

    default boolean matchesNone()
    {
        return this instanceof Or<C> or && or.terms().isEmpty();
    }

    default List<Filter<C>> conjuncts()
    {
        return this instanceof And<C> and ? and.terms() : List.of(this);
    }

    default Stream<Leaf<C>> leaves()
    {
        return switch (this) {
            case Leaf<C> leaf -> Stream.of(leaf);
            case And<C> and -> and.terms().stream().flatMap(Filter::leaves);
            case Or<C> or -> or.terms().stream().flatMap(Filter::leaves);
        };
    }

    /// Replaces each leaf, and folds the constants that result.
    default <D> Filter<D> rewrite(Function<Leaf<C>, Filter<D>> replacement)
    {
        return switch (this) {
            case Leaf<C> leaf -> replacement.apply(leaf);
            case And<C> and -> and(and.terms().stream().map(term -> term.rewrite(replacement)).toList());
            case Or<C> or -> or(or.terms().stream().map(term -> term.rewrite(replacement)).toList());
        };
    }

    /// Domains that hold every matching row, and perhaps more.
    default TupleDomain<C> enclosingDomains()
    {
        return switch (this) {
            case In<C> in -> TupleDomain.withColumnDomains(Map.of(in.column(), in.domain()));
            case Like<C> like -> TupleDomain.withColumnDomains(Map.of(like.column(), like.negated() ? Domain.notNull(VARCHAR) : like.pattern().prefixDomain()));
            case And<C> and -> TupleDomain.intersect(and.terms().stream().map(Filter::enclosingDomains).toList());
            case Or<C> or -> or.terms().isEmpty() ? TupleDomain.none() : TupleDomain.columnWiseUnion(or.terms().stream().map(Filter::enclosingDomains).toList());
        };
    }
}
