package io.serac.writer;

import org.jspecify.annotations.Nullable;

/// A batch of rows as one node of the schema sees it: an entry for each value, and one for each null or empty ancestor.
///
/// @param repetitions null above the first array or map
/// @param definitions null when every entry has a value
/// @param values the position of each entry that has a value
record Entries(int count, byte @Nullable [] repetitions, byte @Nullable [] definitions, Selection values)
{
    /// The definition level of an entry with a value. As it is the same at any depth, a node without nulls
    /// hands its parent's levels down untouched.
    static final byte DEFINED = -1;

    static Entries ofRows(Selection rows)
    {
        return new Entries(rows.count(), null, null, rows);
    }

    boolean isDefined(int entry)
    {
        return definitions == null || definitions[entry] == DEFINED;
    }

    boolean startsRow(int entry)
    {
        return repetitions == null || repetitions[entry] == 0;
    }

    Entries withValues(Selection newValues)
    {
        return new Entries(count, repetitions, definitions, newValues);
    }
}
