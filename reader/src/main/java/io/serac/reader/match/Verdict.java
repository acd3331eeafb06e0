package io.serac.reader.match;

/// How many of some values or rows match, as far as their statistics can tell.
public enum Verdict
{
    NONE, SOME, ALL;

    public static Verdict of(boolean matches)
    {
        return matches ? ALL : NONE;
    }

    /// From the number of range boundaries below each bound. It is odd inside a range.
    static Verdict ofRanks(int lowest, int highest)
    {
        return lowest == highest ? of(lowest % 2 == 1) : SOME;
    }
}
