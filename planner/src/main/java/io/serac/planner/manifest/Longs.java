package io.serac.planner.manifest;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;

import static io.airlift.slice.SizeOf.sizeOf;

/// An immutable column of numbers. It takes no space when all are equal, as most in a manifest are.
public final class Longs
{
    public static final long ABSENT = Long.MIN_VALUE;

    private final long @Nullable [] values;
    private final long constant;

    private Longs(long @Nullable [] values, long constant)
    {
        this.values = values;
        this.constant = constant;
    }

    public long get(int index)
    {
        return values == null ? constant : values[index];
    }

    long retainedBytes()
    {
        return 24 + sizeOf(values);
    }

    /// Positions that are never set are [#ABSENT].
    static final class Builder
    {
        private long[] values = {};

        void set(int index, long value)
        {
            if (index >= values.length) {
                resize(Math.max(16, index * 2));
            }
            values[index] = value;
        }

        long get(int index)
        {
            return index < values.length ? values[index] : ABSENT;
        }

        Longs build(int size)
        {
            for (int index = 1; index < size; index++) {
                if (get(index) != get(0)) {
                    resize(size);
                    return new Longs(values, ABSENT);
                }
            }
            return new Longs(null, get(0));
        }

        private void resize(int size)
        {
            int filled = Math.min(values.length, size);
            values = Arrays.copyOf(values, size);
            Arrays.fill(values, filled, size, ABSENT);
        }
    }
}
