package io.serac.reader.match;

import io.serac.reader.decode.BinaryValues;
import io.serac.reader.decode.Mask;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;

/// A condition on byte strings, which it tests where they lie in their page.
public sealed interface BytesMatcher
        extends ValueMatcher
        permits BytesRanges, LikeMatcher
{
    /// The selected values that match.
    Mask match(BinaryValues values, int first, Mask selected);

    @Override
    default Mask match(ValueBlock values)
    {
        return match(BinaryValues.of((VariableWidthBlock) values), 0, Mask.all(values.getPositionCount()));
    }
}
