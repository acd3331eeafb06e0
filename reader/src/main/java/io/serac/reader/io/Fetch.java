package io.serac.reader.io;

import io.trino.spi.TrinoException;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNullElse;

/// One request for a range. It runs in the background once started, or on the reading thread if that needs it first.
final class Fetch
{
    private final FileInput input;
    private final ByteRange range;
    private final FutureTask<byte[]> task;
    private boolean started;
    private boolean discarded;
    private int users;

    Fetch(FileInput input, ByteRange range)
    {
        this.input = input;
        this.range = range;
        this.task = new FutureTask<>(() -> input.fetch(range));
    }

    ByteRange range()
    {
        return range;
    }

    void start()
    {
        if (!started && !discarded) {
            input.options().prefetchExecutor().ifPresent(executor -> {
                started = true;
                executor.execute(task);
            });
        }
    }

    byte[] bytes()
    {
        checkState(!discarded, "range was discarded");
        started = true;
        task.run();
        try {
            return task.get();
        }
        catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw input.readFailure(e);
        }
        catch (ExecutionException e) {
            throw e.getCause() instanceof TrinoException failure ? failure : input.readFailure(requireNonNullElse(e.getCause(), e));
        }
    }

    void retain()
    {
        users++;
    }

    void release()
    {
        users--;
        if (users == 0) {
            discard();
        }
    }

    void discard()
    {
        // The buffer of a request that is still running is left to the garbage collector
        if (!discarded && !task.cancel(false) && task.state() == Future.State.SUCCESS) {
            input.options().buffers().release(task.resultNow());
        }
        discarded = true;
    }

    long retainedBytes()
    {
        return started && !discarded ? range.length() : 0;
    }

    /// This request's bytes, divided among the inputs that still use it.
    long sharedBytes()
    {
        return retainedBytes() / Math.max(users, 1);
    }
}
