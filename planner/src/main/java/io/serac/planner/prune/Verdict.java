package io.serac.planner.prune;

/// Which of some rows match a filter. `SOME` stands for "cannot tell".
public enum Verdict
{
    NONE, SOME, ALL;

    static Verdict of(boolean matches)
    {
        return matches ? ALL : NONE;
    }

    Verdict and(Verdict other)
    {
        return compareTo(other) <= 0 ? this : other;
    }

    Verdict or(Verdict other)
    {
        return compareTo(other) >= 0 ? this : other;
    }

    Verdict negate()
    {
        return this == SOME ? SOME : of(this == NONE);
    }
}
