package io.serac.planner.prune;

import org.jspecify.annotations.Nullable;

import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/// A verdict for each entry of a manifest. Most manifests have the same one for all entries, which costs nothing to hold or combine.
///
/// @param uniform the verdict of every entry, or null if they may differ
record Verdicts(@Nullable Verdict uniform, IntFunction<Verdict> byEntry)
{
    static Verdicts all(Verdict verdict)
    {
        return new Verdicts(verdict, _ -> verdict);
    }

    static Verdicts each(IntFunction<Verdict> byEntry)
    {
        return new Verdicts(null, byEntry);
    }

    Verdict get(int entry)
    {
        return byEntry.apply(entry);
    }

    Verdicts and(Supplier<Verdicts> other)
    {
        return combine(other, Verdict.ALL, Verdict::and);
    }

    Verdicts or(Supplier<Verdicts> other)
    {
        return combine(other, Verdict.NONE, Verdict::or);
    }

    /// Asks a second source about the entries that this one cannot decide.
    Verdicts orElse(Supplier<Verdicts> other)
    {
        return combine(other, Verdict.SOME, (_, second) -> second);
    }

    private Verdicts combine(Supplier<Verdicts> supplier, Verdict neutral, BinaryOperator<Verdict> operator)
    {
        if (uniform != null && isFinal(uniform, neutral)) {
            return this;
        }
        Verdicts other = supplier.get();
        if (uniform == neutral) {
            return other;
        }
        if (uniform != null && other.uniform != null) {
            return all(operator.apply(uniform, other.uniform));
        }
        return each(entry -> {
            Verdict first = get(entry);
            return isFinal(first, neutral) ? first : operator.apply(first, other.get(entry));
        });
    }

    private static boolean isFinal(Verdict verdict, Verdict neutral)
    {
        return verdict != neutral && verdict != Verdict.SOME;
    }
}
