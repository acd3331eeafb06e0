package io.serac.reader.filter;

import io.serac.reader.column.Batch;
import io.serac.reader.column.LeafColumn;
import io.serac.reader.decode.Mask;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

import static java.util.Comparator.comparingDouble;

/// Runs each term on the rows that the others left. Terms that have dropped the most rows for their cost go first.
public final class Conjunction
        implements RowFilter
{
    // An advisory term that keeps more than this saves less than it costs. It then rests, and is tried again.
    private static final double MAX_ADVISORY_PASS_RATE = 0.7;
    private static final int ADVISORY_REST_BATCHES = 16;

    private final List<Term> terms;

    private static final class Term
    {
        final RowFilter filter;
        final boolean advisory;
        final double cost;
        // A term that has not run is taken to keep half
        double passRate = 0.5;
        int rest;

        Term(RowFilter filter, boolean advisory)
        {
            this.filter = filter;
            this.advisory = advisory;
            this.cost = filter.cost() + 0.25;
        }

        double rank()
        {
            return cost / (1.001 - passRate);
        }
    }

    /// @param advisory whether rows that do not match may be kept
    Conjunction(List<RowFilter> filters, boolean advisory)
    {
        terms = new ArrayList<>(filters.size());
        filters.forEach(filter -> terms.add(new Term(filter, advisory)));
    }

    /// Shares the terms of both, with what they have learned.
    public Conjunction and(Conjunction other)
    {
        if (other.isEmpty()) {
            return this;
        }
        Conjunction both = new Conjunction(List.of(), false);
        both.terms.addAll(terms);
        both.terms.addAll(other.terms);
        return both;
    }

    /// Whether every row matches.
    public boolean isEmpty()
    {
        return terms.isEmpty();
    }

    @Override
    public Mask apply(Batch batch)
    {
        if (terms.size() > 1) {
            terms.sort(comparingDouble(Term::rank));
        }
        Mask rows = batch.rows();
        for (int index = 0; index < terms.size() && !rows.isEmpty(); index++) {
            Term term = terms.get(index);
            if (term.rest > 0) {
                term.rest--;
                continue;
            }
            Mask kept = term.filter.apply(batch.with(rows));
            double passRate = (double) kept.count() / rows.count();
            term.passRate = (term.passRate + passRate) / 2;
            if (term.advisory && passRate > MAX_ADVISORY_PASS_RATE && term.passRate > MAX_ADVISORY_PASS_RATE) {
                term.rest = ADVISORY_REST_BATCHES;
            }
            rows = kept;
        }
        return rows;
    }

    @Override
    public double cost()
    {
        return terms.stream().mapToDouble(term -> term.cost).sum();
    }

    @Override
    public void collectColumns(List<LeafColumn> columns)
    {
        terms.forEach(term -> term.filter.collectColumns(columns));
    }

    @Override
    public boolean mayMatch(Predicate<ColumnFilter> leaves)
    {
        for (Term term : terms) {
            if (!term.filter.mayMatch(leaves)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public @Nullable RoaringBitmap candidates()
    {
        RoaringBitmap intersection = null;
        for (Term term : terms) {
            RoaringBitmap rows = term.filter.candidates();
            if (rows != null) {
                intersection = intersection == null ? rows : RoaringBitmap.and(intersection, rows);
            }
        }
        return intersection;
    }
}
