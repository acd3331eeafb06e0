package io.serac.reader.filter;

import io.serac.common.filter.Filter;
import io.serac.reader.Projection;
import io.serac.reader.column.Batch;
import io.serac.reader.column.Conversion;
import io.serac.reader.column.LeafColumn;
import io.serac.reader.column.PlainBlocks;
import io.serac.reader.decode.BinaryValues;
import io.serac.reader.decode.IdValues;
import io.serac.reader.decode.Mask;
import io.serac.reader.decode.PageValues;
import io.serac.reader.match.BytesMatcher;
import io.serac.reader.match.IdMatcher;
import io.serac.reader.match.ValueMatcher;
import io.serac.reader.match.Verdict;
import io.serac.reader.metadata.OffsetIndex;
import io.serac.reader.page.ReadContext;
import io.serac.reader.page.Segment;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

import java.util.List;
import java.util.function.Predicate;

/// One leaf of a filter, on a column that is not repeated.
public final class ColumnFilter
        implements RowFilter
{
    private final ReadContext context;
    private final ColumnStatistics statistics;
    private final LeafColumn column;
    private final Filter.Leaf<Projection> leaf;
    private final ValueMatcher matcher;
    private final boolean nullMatches;

    private @Nullable IdMatcher idMatcher;
    // The rows of the pages that match as a whole
    private @Nullable RoaringBitmap certain;

    ColumnFilter(ReadContext context, ColumnStatistics statistics, Filter.Leaf<Projection> leaf)
    {
        this.context = context;
        this.statistics = statistics;
        this.column = statistics.column();
        this.leaf = leaf;
        this.matcher = ValueMatcher.of(leaf);
        this.nullMatches = leaf instanceof Filter.In<Projection> in && in.domain().isNullAllowed();
    }

    Verdict judgeChunk()
    {
        return column.guard(() -> statistics.chunk().judge(0, column.metadata().valueCount(), matcher, nullMatches));
    }

    public boolean passesBloomFilter()
    {
        // A dictionary gives the exact answer, and is needed anyway
        if (mayMatchNull() || column.metadata().bloomFilterOffset() <= 0 || column.metadata().isDictionaryOnly() || !(leaf instanceof Filter.In<Projection> in)) {
            return true;
        }
        return column.guard(() -> BloomFilterProbe.mightContainAny(context.input(), column, statistics.conversion(), in.domain().getValues()));
    }

    public boolean passesDictionary()
    {
        if (mayMatchNull() || matcher instanceof ValueMatcher.Constant || !column.metadata().isDictionaryOnly()) {
            return true;
        }
        // A chunk of only nulls may have no dictionary page
        return column.guard(() -> !column.hasDictionaryPage() || !idMatcher().entries().isEmpty());
    }

    private boolean mayMatchNull()
    {
        return nullMatches && column.metadata().nullCount() != 0;
    }

    @Override
    public boolean mayMatch(Predicate<ColumnFilter> leaves)
    {
        return leaves.test(this);
    }

    @Override
    public @Nullable RoaringBitmap candidates()
    {
        return column.<@Nullable RoaringBitmap>guard(this::judgePages);
    }

    private @Nullable RoaringBitmap judgePages()
    {
        OffsetIndex offsets = column.offsetIndex();
        ColumnStatistics.Zones pages = offsets == null ? null : statistics.pages(offsets);
        if (offsets == null || pages == null) {
            return null;
        }
        RoaringBitmap possible = new RoaringBitmap();
        certain = new RoaringBitmap();
        for (int page = 0; page < offsets.pageCount(); page++) {
            long from = offsets.firstRow(page);
            long to = offsets.endRow(page);
            Verdict verdict = pages.judge(page, to - from, matcher, nullMatches);
            if (verdict != Verdict.NONE) {
                possible.add(from, to);
            }
            if (verdict == Verdict.ALL) {
                certain.add(from, to);
            }
        }
        return possible;
    }

    @Override
    public Mask apply(Batch batch)
    {
        int length = batch.rows().length();
        if (certain != null && certain.contains(batch.start(), (long) batch.start() + length)) {
            return batch.rows();
        }
        return column.guard(() -> {
            long[] words = Mask.newWords(length);
            for (Segment segment : column.segments(batch)) {
                match(segment).copyTo(words, segment.rowOffset());
            }
            return Mask.of(words, length);
        });
    }

    private Mask match(Segment segment)
    {
        Mask defined = segment.defined(column.field());
        Mask matches = segment.selected().compress(defined);
        if (matcher instanceof ValueMatcher.Constant constant) {
            matches = constant.matches() ? matches : Mask.none(matches.length());
        }
        else if (!matches.isEmpty()) {
            matches = match(segment.values(), segment.firstValue(), matches);
        }
        matches = matches.expand(defined);
        return nullMatches ? matches.or(segment.selected().andNot(defined)) : matches;
    }

    private Mask match(PageValues values, int first, Mask selected)
    {
        if (values instanceof BinaryValues strings && matcher instanceof BytesMatcher inPlace && statistics.conversion() == Conversion.IDENTITY) {
            return inPlace.match(strings, first, selected);
        }
        // Unless few values are selected, testing them all is cheaper than gathering them
        Mask tested = selected.isSparse() ? selected : Mask.all(selected.length());
        Mask matches = values instanceof IdValues ids
                ? matchIds(ids, first, tested)
                : matcher.match(statistics.conversion().apply(PlainBlocks.readBriefly(values, first, tested, context.scratch())));
        return matches.expand(tested).and(selected);
    }

    private Mask matchIds(IdValues values, int first, Mask tested)
    {
        int count = tested.count();
        IdMatcher entries = idMatcher();
        if (entries.entries().isEmpty() || entries.entries().isAll()) {
            return entries.entries().isEmpty() ? Mask.none(count) : Mask.all(count);
        }
        int[] ids = context.scratch().ids(count);
        values.read(first, tested, ids, 0, context.scratch());
        column.dictionary().checkIds(ids, count);
        return entries.match(ids, count);
    }

    private IdMatcher idMatcher()
    {
        if (idMatcher == null) {
            idMatcher = new IdMatcher(matcher.match(column.dictionary().entries(statistics.conversion())));
        }
        return idMatcher;
    }

    @Override
    public double cost()
    {
        return column.pageBytesPerRow();
    }

    @Override
    public void collectColumns(List<LeafColumn> columns)
    {
        columns.add(column);
    }
}
