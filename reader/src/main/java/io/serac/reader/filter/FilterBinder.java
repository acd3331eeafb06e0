package io.serac.reader.filter;

import io.serac.common.filter.Filter;
import io.serac.reader.FileField;
import io.serac.reader.Projection;
import io.serac.reader.column.BlockReader;
import io.serac.reader.column.Conversion;
import io.serac.reader.column.RowGroupColumns;
import io.serac.reader.match.ValueMatcher;
import io.serac.reader.match.Verdict;
import io.serac.reader.page.ReadContext;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static java.util.Comparator.comparingDouble;

/// Binds filters to the columns of one row group.
public final class FilterBinder
{
    private final RowGroupColumns columns;
    // An advisory filter is bound anew whenever it tightens, and finds its statistics parsed
    private final Map<Projection.Primitive, ColumnStatistics> statistics = new HashMap<>();

    public FilterBinder(RowGroupColumns columns)
    {
        this.columns = columns;
    }

    public Conjunction bind(Filter<Projection> filter, boolean advisory)
    {
        return new Conjunction(bindConjuncts(filter), advisory);
    }

    /// Empty if every row matches, and only [RowFilter#NONE] if none does.
    private List<RowFilter> bindConjuncts(Filter<Projection> filter)
    {
        return switch (filter) {
            case Filter.Leaf<Projection> leaf -> bindLeaf(leaf);
            case Filter.And<Projection> and -> {
                List<RowFilter> conjuncts = new ArrayList<>();
                for (Filter<Projection> term : and.terms()) {
                    List<RowFilter> bound = bindConjuncts(term);
                    if (isNone(bound)) {
                        yield bound;
                    }
                    conjuncts.addAll(bound);
                }
                yield conjuncts;
            }
            case Filter.Or<Projection> or -> {
                List<RowFilter> options = new ArrayList<>();
                for (Filter<Projection> term : or.terms()) {
                    List<RowFilter> bound = bindConjuncts(term);
                    if (bound.isEmpty()) {
                        yield bound;
                    }
                    if (!isNone(bound)) {
                        options.add(bound.size() == 1 ? bound.getFirst() : new Conjunction(bound, false));
                    }
                }
                options.sort(comparingDouble(RowFilter::cost));
                yield options.isEmpty() ? constant(false) : List.of(new RowFilter.Disjunction(options));
            }
        };
    }

    private List<RowFilter> bindLeaf(Filter.Leaf<Projection> leaf)
    {
        return switch (leaf.column()) {
            case Projection.Primitive primitive -> bindColumn(primitive, leaf);
            case Projection.Constant constant -> constant(leaf.matches(readNativeValue(constant.type(), constant.value(), 0)));
            case Projection.RowPosition _ -> List.of(new RowFilter.PositionTest(ValueMatcher.of(leaf)));
            case Projection.Struct struct -> bindNullTest(struct.field(), leaf);
            case Projection.ListOf list -> bindNullTest(list.field(), leaf);
            case Projection.MapOf map -> bindNullTest(map.field(), leaf);
        };
    }

    private List<RowFilter> bindColumn(Projection.Primitive projection, Filter.Leaf<Projection> leaf)
    {
        checkArgument(projection.field().levels().repetition() == 0, "filter on a column inside a list or map");
        ReadContext context = columns.context();
        ColumnStatistics columnStatistics = statistics.computeIfAbsent(projection, _ -> new ColumnStatistics(columns.column(projection.field()), Conversion.of(projection, context.input())));
        ColumnFilter filter = new ColumnFilter(context, columnStatistics, leaf);
        Verdict verdict = context.options().useStatistics() ? filter.judgeChunk() : Verdict.SOME;
        return verdict == Verdict.SOME ? List.of(filter) : constant(verdict == Verdict.ALL);
    }

    private List<RowFilter> bindNullTest(FileField field, Filter.Leaf<Projection> leaf)
    {
        if (!(leaf instanceof Filter.In<Projection> in && (in.domain().getValues().isAll() || in.domain().getValues().isNone()))) {
            throw new IllegalArgumentException("a struct, list or map can only be tested for null");
        }
        boolean wantsNull = in.domain().isNullAllowed();
        boolean wantsValues = in.domain().getValues().isAll();
        if (wantsNull == wantsValues || !field.levels().nullable()) {
            return constant(wantsValues);
        }
        FileField.Primitive witness = BlockReader.firstColumn(field);
        return witness == null ? constant(wantsNull) : List.of(new RowFilter.NullTest(field, columns.column(witness), wantsNull));
    }

    private static List<RowFilter> constant(boolean matches)
    {
        return matches ? List.of() : List.of(RowFilter.NONE);
    }

    private static boolean isNone(List<RowFilter> conjuncts)
    {
        return conjuncts.size() == 1 && conjuncts.getFirst() == RowFilter.NONE;
    }
}
