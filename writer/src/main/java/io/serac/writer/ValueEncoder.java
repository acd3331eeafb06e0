package io.serac.writer;

import io.trino.spi.block.ValueBlock;
import org.jspecify.annotations.Nullable;

/// Encodes the non-null values of one column chunk, a page at a time.
sealed interface ValueEncoder
        permits BinaryEncoder, BooleanEncoder, NumberEncoder
{
    /// The size of the values in plain encoding, rounded up to a byte each.
    long plainBytes(ValueBlock block, Selection values);

    void add(ValueBlock block, Selection values);

    /// Appends the values added since the last page to `page`.
    ///
    /// @param last whether the chunk ends with this page
    EncodedValues flush(ByteSink page, boolean last);

    /// Writes the dictionary in plain encoding and returns its number of entries. Call only if a page used it.
    int writeDictionary(ByteSink page);

    int dictionaryBytes();

    long retainedBytes();

    /// @param bounds null if the page has no value but NaN
    record EncodedValues(boolean usesDictionary, @Nullable Bounds bounds, int nanCount) {}
}
