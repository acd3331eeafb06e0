package io.serac.plugin.write.change;

import com.google.common.base.Throwables;
import io.airlift.concurrent.BoundedExecutor;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.function.Function;

import static io.trino.plugin.base.util.ExecutorUtil.processWithAdditionalThreads;
import static java.util.Objects.requireNonNull;

/// Does a few files' worth of storage calls at once.
public final class Parallel
{
    private static final int THREADS = 8;

    private Parallel() {}

    /// The results are in the order of the inputs.
    public static <T, R> List<R> map(List<T> inputs, Function<T, R> work, Executor executor)
    {
        try {
            return processWithAdditionalThreads(inputs.stream().<Callable<R>>map(input -> () -> work.apply(input)).toList(), new BoundedExecutor(executor, THREADS));
        }
        catch (ExecutionException e) {
            Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
            throw new IllegalStateException(e.getCause());
        }
    }
}
