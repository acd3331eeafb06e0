package io.serac.plugin.write;

import com.google.common.base.Suppliers;
import io.serac.plugin.ExtendedPlugin;
import io.serac.plugin.TestingLake;
import io.trino.Session;
import io.trino.dispatcher.DispatchManager;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.filesystem.TrinoInputFile;
import io.trino.filesystem.TrinoOutputFile;
import io.trino.filesystem.local.LocalFileSystem;
import io.trino.server.BasicQueryInfo;
import io.trino.spi.QueryId;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.security.Identity;
import io.trino.testing.MaterializedResult;
import org.jspecify.annotations.Nullable;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

import static com.google.inject.multibindings.MapBinder.newMapBinder;
import static io.serac.plugin.TestingLake.lake;
import static io.trino.testing.assertions.Assert.assertEventually;
import static org.assertj.core.api.Assertions.assertThat;

/// Runs one statement in a catalog that caches nothing, notes its calls to storage and to the catalog's database, and fails one of them.
final class Faults
{
    enum Kind
    {
        /// The call has no effect.
        REFUSED,
        /// The call has its effect, and its answer is lost.
        TIMED_OUT,
        /// As `TIMED_OUT`, and all later calls are refused.
        OUTAGE,
        /// The statement is killed while the call succeeds.
        CANCELLED,
    }

    /// @param changes whether it writes or deletes
    record Call(String name, String subject, boolean changes) {}

    private static final Set<String> READS = Set.of("newStream", "newInput", "length", "lastModified", "exists", "listFiles", "executeQuery");
    private static final Set<String> CHANGES = Set.of("create", "close", "createOrOverwrite", "createExclusive", "deleteFile", "deleteFiles", "executeUpdate");
    private static final AtomicReference<@Nullable Faults> RUNNING = new AtomicReference<>();
    private static final AtomicInteger USERS = new AtomicInteger();
    private static final Supplier<Boolean> CATALOGS = Suppliers.memoize(Faults::createCatalogs);

    // An earlier statement may still be cleaning up, as another user
    private final String user = "user" + USERS.incrementAndGet();
    private final List<Call> calls = new ArrayList<>();
    private final int failingCall;
    private final Kind kind;
    private volatile @Nullable QueryId killed;

    Faults(int failingCall, Kind kind)
    {
        this.failingCall = failingCall;
        this.kind = kind;
    }

    static Faults none()
    {
        return new Faults(Integer.MAX_VALUE, Kind.REFUSED);
    }

    /// @param catalog `faulty`, or `watched`, which has the usual caches
    MaterializedResult execute(String catalog, String sql, Map<String, String> properties)
    {
        CATALOGS.get();
        Session.SessionBuilder session = Session.builder(lake().runner().getDefaultSession()).setCatalog(catalog).setIdentity(Identity.ofUser(user));
        properties.forEach((name, value) -> {
            if (name.startsWith("retry_")) {
                session.setSystemProperty(name, value);
            }
            else {
                session.setCatalogSessionProperty(catalog, name, value);
            }
        });
        RUNNING.set(this);
        try {
            return lake().runner().execute(session.build(), sql);
        }
        finally {
            RUNNING.set(null);
            if (killed instanceof QueryId query) {
                // A killed statement's answer does not wait for its threads
                assertEventually(() -> assertThat(Thread.getAllStackTraces().keySet()).noneMatch(thread -> thread.getName().contains(query.toString())));
            }
        }
    }

    synchronized List<Call> calls()
    {
        return List.copyOf(calls);
    }

    /// Makes a call, unless it is the running statement's turn to fail.
    static Object intercept(@Nullable String user, String name, String subject, Callable<Object> call, Function<String, Exception> failure)
            throws Exception
    {
        Faults faults = RUNNING.get();
        if (faults == null || (user != null && !user.equals(faults.user)) || !(READS.contains(name) || CHANGES.contains(name))) {
            return call.call();
        }
        int index;
        synchronized (faults) {
            index = faults.calls.size();
            faults.calls.add(new Call(name, subject, CHANGES.contains(name)));
        }
        if (faults.kind == Kind.OUTAGE ? index > faults.failingCall : faults.kind == Kind.REFUSED && index == faults.failingCall) {
            throw failure.apply("refused");
        }
        Object result = call.call();
        if (index == faults.failingCall && faults.kind == Kind.CANCELLED) {
            faults.kill();
        }
        else if (index == faults.failingCall) {
            if (result instanceof Closeable unused) {
                unused.close();
            }
            throw failure.apply("timed out");
        }
        return result;
    }

    private void kill()
    {
        DispatchManager queries = lake().runner().getCoordinator().getDispatchManager();
        QueryId query = queries.getQueries().stream().filter(info -> info.getSession().getUser().equals(user)).map(BasicQueryInfo::getQueryId).findFirst().orElseThrow();
        killed = query;
        queries.failQuery(query, new TrinoException(StandardErrorCode.ADMINISTRATIVELY_KILLED, "killed"));
        try {
            // The engine interrupts a task's threads a moment later, and those of other statements never
            Thread.sleep(100);
        }
        catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private static boolean createCatalogs()
    {
        lake().runner().installPlugin(new ExtendedPlugin("faulty", binder -> Stream.of("file", "local").forEach(scheme ->
                newMapBinder(binder, String.class, TrinoFileSystemFactory.class).addBinding(scheme).toInstance(identity ->
                        (TrinoFileSystem) watched(new LocalFileSystem(Path.of("/")), TrinoFileSystem.class, identity.getUser(), "")))));
        Map<String, String> properties = new HashMap<>(TestingLake.catalogProperties(lake().root()));
        properties.keySet().removeAll(Set.of("fs.local.enabled", "local.location"));
        properties.put("iceberg.jdbc-catalog.driver-class", HookedDriver.class.getName());
        properties.put("iceberg.expire-snapshots.min-retention", "0s");
        properties.put("iceberg.remove-orphan-files.min-retention", "0s");
        properties.put("serac.cleanup.longest-write", "0s");
        properties.put("serac.cleanup.check-other-tables", "false");
        lake().runner().createCatalog("watched", "faulty", properties);
        Stream.of("metadata", "manifest", "footer", "delete").forEach(cache -> properties.put("serac.%s-cache.max-size".formatted(cache), "0B"));
        lake().runner().createCatalog("faulty", "faulty", properties);
        return true;
    }

    private static Object watched(Object target, Class<?> type, String user, String file)
    {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (_, method, arguments) -> {
            String subject = file.isEmpty() && arguments != null ? arguments[0].toString() : file;
            Object result = intercept(user, method.getName(), subject, () -> HookedDriver.call(target, method, arguments), IOException::new);
            return switch (result) {
                case TrinoInputFile _, TrinoOutputFile _ -> watched(result, method.getReturnType(), user, subject);
                case OutputStream stream -> closingWatched(stream, user, subject);
                case null, default -> result;
            };
        });
    }

    /// An object store gets a file when it is closed.
    private static OutputStream closingWatched(OutputStream stream, String user, String file)
    {
        return new BufferedOutputStream(stream, 1 << 16)
        {
            private boolean closed;

            @Override
            public void close()
                    throws IOException
            {
                if (closed) {
                    return;
                }
                closed = true;
                try (stream) {
                    intercept(user, "close", file, () -> {
                        flush();
                        return true;
                    }, IOException::new);
                }
                catch (Exception e) {
                    throw new IOException(e.getMessage(), e);
                }
            }
        };
    }
}
