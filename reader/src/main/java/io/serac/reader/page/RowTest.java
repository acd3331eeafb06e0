package io.serac.reader.page;

/// Tells whether any row of a row group, from one up to another, may be read.
public interface RowTest
{
    boolean anyWanted(int from, int to);
}
