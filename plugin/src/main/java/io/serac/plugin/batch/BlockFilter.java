package io.serac.plugin.batch;

import io.airlift.slice.Slices;
import io.serac.common.filter.Filter;
import io.serac.reader.decode.Bytes;
import io.serac.reader.decode.Mask;
import io.serac.reader.match.ValueMatcher;
import io.trino.spi.block.Block;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/// Applies a filter to decoded blocks. Each condition sees only the rows that the earlier ones left undecided.
public final class BlockFilter<C>
{
    public interface Columns<C>
    {
        Block read(C column, Mask rows);
    }

    private final Filter<C> filter;
    private final List<BlockFilter<C>> terms;
    // A format keeps one dictionary for many batches
    private @Nullable Block dictionary;
    private Mask dictionaryMatches = Mask.none(0);

    public BlockFilter(Filter<C> filter)
    {
        this.filter = filter;
        List<Filter<C>> parts = switch (filter) {
            case Filter.Leaf<C> _ -> List.of();
            case Filter.And<C> and -> and.terms();
            case Filter.Or<C> or -> or.terms();
        };
        // Numbers are the cheapest to decode and to test
        terms = parts.stream()
                .sorted(Comparator.comparingLong(term -> term.leaves().filter(leaf -> !(leaf instanceof Filter.In<C> in && in.domain().getType().getJavaType().isPrimitive())).count()))
                .map(BlockFilter::new)
                .toList();
    }

    /// Those of the rows that match.
    public Mask select(Columns<C> columns, Mask rows)
    {
        if (rows.isEmpty()) {
            return rows;
        }
        if (filter instanceof Filter.Leaf<C> leaf) {
            return match(leaf, columns.read(leaf.column(), rows)).expand(rows);
        }
        boolean conjunction = filter instanceof Filter.And<C>;
        Mask undecided = rows;
        for (BlockFilter<C> term : terms) {
            Mask matches = term.select(columns, undecided);
            undecided = conjunction ? matches : undecided.andNot(matches);
        }
        return conjunction ? undecided : rows.andNot(undecided);
    }

    private Mask match(Filter.Leaf<C> leaf, Block block)
    {
        int count = block.getPositionCount();
        return switch (block) {
            case RunLengthEncodedBlock run -> matchValues(leaf, run.getValue()).isEmpty() ? Mask.none(count) : Mask.all(count);
            case DictionaryBlock encoded -> {
                if (encoded.getDictionary() != dictionary) {
                    dictionary = encoded.getDictionary();
                    dictionaryMatches = matchValues(leaf, encoded.getDictionary());
                }
                long[] words = Mask.newWords(count);
                for (int position = 0; position < count; position++) {
                    words[position >>> 6] |= (dictionaryMatches.get(encoded.getId(position)) ? 1L : 0L) << position;
                }
                yield Mask.of(words, count);
            }
            case ValueBlock values -> matchValues(leaf, values);
        };
    }

    private static Mask matchValues(Filter.Leaf<?> leaf, ValueBlock values)
    {
        ValueMatcher matcher = ValueMatcher.of(leaf);
        Mask present = NestedBlocks.present(values);
        Mask matches = matcher.match(matcher instanceof ValueMatcher.Constant ? values : laidOutForMatching(values)).and(present);
        return leaf.matches(null) ? matches.or(Mask.all(present.length()).andNot(present)) : matches;
    }

    /// Matchers read a block's arrays from their start, and strings by whole words.
    private static ValueBlock laidOutForMatching(ValueBlock values)
    {
        int count = values.getPositionCount();
        if (!(values instanceof VariableWidthBlock strings)) {
            return values.copyRegion(0, count);
        }
        int[] stored = strings.getRawOffsets();
        int base = strings.getRawArrayBase();
        int[] offsets = new int[count + 1];
        Arrays.setAll(offsets, position -> stored[base + position] - stored[base]);
        byte[] bytes = Bytes.allocate(offsets[count]);
        strings.getRawSlice().getBytes(stored[base], bytes, 0, offsets[count]);
        return new VariableWidthBlock(count, Slices.wrappedBuffer(bytes), offsets, Optional.empty());
    }
}
