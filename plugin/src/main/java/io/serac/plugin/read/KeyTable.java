package io.serac.plugin.read;

import io.trino.spi.Page;
import io.trino.spi.connector.MemoryContext;

/// Maps keys to the age that each was first added with. Null equals null. After [#seal], any number of threads may read.
sealed interface KeyTable
        permits IntegerKeyTable, RowKeyTable
{
    int ABSENT = Integer.MAX_VALUE;

    void addAbsent(Page keys, int age);

    /// @param memory is charged first if the table is copied
    default void seal(MemoryContext memory) {}

    /// A new array with each row's age, or [#ABSENT].
    int[] ages(Page keys);

    long retainedBytes();

    /// The most that is held while so many more keys are added.
    default long peakBytes(int moreKeys)
    {
        return retainedBytes();
    }
}
