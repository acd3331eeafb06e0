package io.serac.planner;

import com.google.common.collect.AbstractIterator;
import io.airlift.concurrent.MoreFutures;
import io.serac.planner.manifest.Manifest;
import io.serac.planner.manifest.ManifestRef;
import io.serac.planner.manifest.SnapshotFiles;
import io.serac.planner.schema.Column;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/// Yields manifests in order, decoding the next few in the background. One thread iterates; any may close.
public final class ManifestIterator
        extends AbstractIterator<Manifest>
        implements AutoCloseable
{
    private final ScanPlanner planner;
    private final SnapshotFiles snapshot;
    private final FileIO io;
    private final Iterator<ManifestRef> refs;
    private final Set<Column> columns;
    private final Queue<Supplier<Manifest>> window = new ArrayDeque<>();
    private volatile boolean closed;

    ManifestIterator(ScanPlanner planner, SnapshotFiles snapshot, FileIO io, Iterator<ManifestRef> refs, Set<Column> columns)
    {
        this.planner = planner;
        this.snapshot = snapshot;
        this.io = io;
        this.refs = refs;
        this.columns = columns;
    }

    @Override
    protected @Nullable Manifest computeNext()
    {
        if (closed) {
            throw new CancellationException("The scan was closed");
        }
        while (window.size() < planner.lookahead() && refs.hasNext()) {
            window.add(start(refs.next()));
        }
        Supplier<Manifest> next = window.poll();
        return next == null ? endOfData() : next.get();
    }

    @Override
    public void close()
    {
        closed = true;
    }

    private Supplier<Manifest> start(ManifestRef ref)
    {
        Manifest cached = planner.cache().cached(snapshot, ref, columns);
        if (cached != null) {
            return () -> cached;
        }
        FutureTask<Manifest> task = new FutureTask<>(() -> planner.cache().load(snapshot, ref, columns, io));
        if (!window.isEmpty()) {
            planner.executor().execute(task);
        }
        return () -> {
            // Does the work here if the executor has not started it, so a busy executor never holds a scan up
            task.run();
            return MoreFutures.getFutureValue(task);
        };
    }
}
