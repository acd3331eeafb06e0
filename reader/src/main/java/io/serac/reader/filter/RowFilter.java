package io.serac.reader.filter;

import io.serac.reader.FileField;
import io.serac.reader.column.Batch;
import io.serac.reader.column.BlockReader;
import io.serac.reader.column.LeafColumn;
import io.serac.reader.decode.Mask;
import io.serac.reader.io.DataException;
import io.serac.reader.match.ValueMatcher;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

import java.util.List;
import java.util.function.Predicate;

/// A condition on the rows of one row group.
public sealed interface RowFilter
        permits ColumnFilter, Conjunction, RowFilter.Disjunction, RowFilter.NullTest, RowFilter.PositionTest
{
    RowFilter NONE = new Disjunction(List.of());

    /// The batch's selected rows that match.
    Mask apply(Batch batch);

    /// The work for one row, in bytes to decompress.
    double cost();

    /// Adds the columns that it reads.
    void collectColumns(List<LeafColumn> columns);

    /// False if no row can match, given which of its column filters can.
    default boolean mayMatch(Predicate<ColumnFilter> leaves)
    {
        return true;
    }

    /// The rows that the page indexes cannot rule out, or null for all.
    default @Nullable RoaringBitmap candidates()
    {
        return null;
    }

    record Disjunction(List<RowFilter> terms)
            implements RowFilter
    {
        @Override
        public Mask apply(Batch batch)
        {
            Mask undecided = batch.rows();
            for (int index = 0; index < terms.size() && !undecided.isEmpty(); index++) {
                undecided = undecided.andNot(terms.get(index).apply(batch.with(undecided)));
            }
            return batch.rows().andNot(undecided);
        }

        @Override
        public double cost()
        {
            return terms.stream().mapToDouble(RowFilter::cost).sum();
        }

        @Override
        public void collectColumns(List<LeafColumn> columns)
        {
            terms.forEach(term -> term.collectColumns(columns));
        }

        @Override
        public boolean mayMatch(Predicate<ColumnFilter> leaves)
        {
            return terms.stream().anyMatch(term -> term.mayMatch(leaves));
        }

        @Override
        public @Nullable RoaringBitmap candidates()
        {
            RoaringBitmap union = new RoaringBitmap();
            for (RowFilter term : terms) {
                RoaringBitmap rows = term.candidates();
                if (rows == null) {
                    return null;
                }
                union.or(rows);
            }
            return union;
        }
    }

    /// Whether a struct, list or map is null, by the levels of a column beneath it.
    record NullTest(FileField field, LeafColumn witness, boolean wantsNull)
            implements RowFilter
    {
        @Override
        public Mask apply(Batch batch)
        {
            Mask present = witness.guard(() -> {
                Mask valid = witness.validity(batch, field);
                DataException.checkData(valid.length() == batch.rows().count(), "its levels do not fit its rows");
                return valid.expand(batch.rows());
            });
            return wantsNull ? batch.rows().andNot(present) : present;
        }

        @Override
        public double cost()
        {
            return witness.pageBytesPerRow();
        }

        @Override
        public void collectColumns(List<LeafColumn> columns)
        {
            columns.add(witness);
        }
    }

    record PositionTest(ValueMatcher matcher)
            implements RowFilter
    {
        @Override
        public Mask apply(Batch batch)
        {
            return matcher.match(new BlockReader.RowPosition().read(batch, batch.rows().count())).expand(batch.rows());
        }

        @Override
        public double cost()
        {
            return 0;
        }

        @Override
        public void collectColumns(List<LeafColumn> columns) {}
    }
}
