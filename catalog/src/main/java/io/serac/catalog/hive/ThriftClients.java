package io.serac.catalog.hive;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import com.google.inject.Inject;
import io.airlift.log.Logger;
import io.serac.catalog.CatalogErrors;
import io.serac.catalog.backend.ObjectName;
import io.trino.hive.thrift.metastore.AlreadyExistsException;
import io.trino.hive.thrift.metastore.CheckLockRequest;
import io.trino.hive.thrift.metastore.DataOperationType;
import io.trino.hive.thrift.metastore.LockComponent;
import io.trino.hive.thrift.metastore.LockLevel;
import io.trino.hive.thrift.metastore.LockRequest;
import io.trino.hive.thrift.metastore.LockResponse;
import io.trino.hive.thrift.metastore.LockState;
import io.trino.hive.thrift.metastore.LockType;
import io.trino.hive.thrift.metastore.ThriftHiveMetastore.Client;
import io.trino.hive.thrift.metastore.UnlockRequest;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import jakarta.annotation.PreDestroy;
import org.apache.thrift.TException;
import org.apache.thrift.transport.TTransportException;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

import static io.serac.common.SeracErrorCode.ICEBERG_CATALOG_ERROR;
import static io.serac.common.SeracErrorCode.ICEBERG_COMMIT_ERROR;
import static java.util.Objects.requireNonNull;

/// Runs work on connections to the metastore, and takes its table locks.
final class ThriftClients
{
    private static final Logger log = Logger.get(ThriftClients.class);
    private static final long MAX_POLL_MILLIS = 1000;

    private final HiveCatalogConfig config;
    private final ThriftLogins logins;
    // One for each user. Each holds one of the metastore's threads, so none is kept for long
    private final Cache<Optional<String>, Client> idle = Caffeine.newBuilder()
            .maximumSize(16)
            .expireAfterWrite(Duration.ofSeconds(30))
            .scheduler(Scheduler.systemScheduler())
            .<Optional<String>, Client>evictionListener((_, client, _) -> ThriftLogins.close(requireNonNull(client)))
            .build();

    interface Work<T>
    {
        T run(Client client)
                throws TException;
    }

    interface Action
    {
        void run(Client client)
                throws TException;
    }

    @Inject
    ThriftClients(HiveCatalogConfig config, ThriftLogins logins)
    {
        this.config = config;
        this.logins = logins;
    }

    @PreDestroy
    public void close()
    {
        idle.asMap().values().forEach(ThriftLogins::close);
    }

    /// For work that changes nothing. It may be repeated, so it can try a kept connection and save the handshakes.
    <T> T read(ConnectorSession session, String action, Object subject, Work<T> work)
    {
        Optional<String> user = logins.user(session);
        try {
            Client kept = idle.asMap().remove(user);
            if (kept != null) {
                try {
                    return runAndKeep(user, kept, work);
                }
                catch (TTransportException e) {
                    log.debug(e, "A kept connection to the metastore has ended");
                }
            }
            return runAndKeep(user, logins.connect(user), work);
        }
        catch (TException e) {
            throw translate(action, subject, e);
        }
    }

    /// Runs once, on a connection of its own, since a failure would not tell whether a kept one had ended before or during the work.
    <T> T call(ConnectorSession session, String action, Object subject, Work<T> work)
    {
        Client client = logins.connect(logins.user(session));
        try {
            return work.run(client);
        }
        catch (AlreadyExistsException e) {
            throw new TrinoException(StandardErrorCode.ALREADY_EXISTS, "Cannot %s %s: %s".formatted(action, subject, e.getMessage()), e);
        }
        catch (TException e) {
            throw translate(action, subject, e);
        }
        finally {
            ThriftLogins.close(client);
        }
    }

    void run(ConnectorSession session, String action, Object subject, Action work)
    {
        call(session, action, subject, client -> {
            work.run(client);
            return true;
        });
    }

    /// Takes the exclusive lock that every engine takes to commit. It is held for two calls, too briefly to need heartbeats.
    ///
    /// @return what releases it
    Runnable lock(ConnectorSession session, ObjectName name)
    {
        LockComponent table = new LockComponent(LockType.EXCLUSIVE, LockLevel.TABLE, name.namespace());
        table.setTablename(name.name());
        table.setOperationType(DataOperationType.NO_TXN);
        LockRequest request = new LockRequest(List.of(table), session.getUser(), "trino");
        request.setAgentInfo(session.getQueryId());

        LockResponse response = call(session, "lock table", name, client -> client.lock(request));
        Runnable release = () -> unlock(session, name, response.getLockid());
        try {
            await(session, name, response);
            return release;
        }
        catch (RuntimeException e) {
            // A waiting request blocks those behind it
            release.run();
            throw e;
        }
    }

    private void await(ConnectorSession session, ObjectName name, LockResponse response)
    {
        long start = System.nanoTime();
        LockState state = response.getState();
        for (long pause = 20; state == LockState.WAITING && System.nanoTime() - start < config.getMaxLockWait().roundTo(TimeUnit.NANOSECONDS); pause = Math.min(pause * 3 / 2, MAX_POLL_MILLIS)) {
            try {
                Thread.sleep(pause);
            }
            catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new TrinoException(ICEBERG_COMMIT_ERROR, "Interrupted while waiting for the lock on table " + name, e);
            }
            state = call(session, "lock table", name, client -> client.checkLock(new CheckLockRequest(response.getLockid()))).getState();
        }
        if (state != LockState.ACQUIRED) {
            throw new TrinoException(ICEBERG_COMMIT_ERROR, "Could not lock table %s within %s (hive.metastore.thrift.txn-lock-max-wait)".formatted(name, config.getMaxLockWait()));
        }
    }

    private void unlock(ConnectorSession session, ObjectName name, long lock)
    {
        try {
            run(session, "unlock table", name, client -> client.unlock(new UnlockRequest(lock)));
        }
        catch (RuntimeException e) {
            log.warn(e, "Lock %s on table %s stays until the metastore expires it", lock, name);
        }
    }

    private <T> T runAndKeep(Optional<String> user, Client client, Work<T> work)
            throws TException
    {
        boolean kept = false;
        try {
            T result = work.run(client);
            kept = idle.asMap().putIfAbsent(user, client) == null;
            return result;
        }
        finally {
            if (!kept) {
                ThriftLogins.close(client);
            }
        }
    }

    private static TrinoException translate(String action, Object subject, TException failure)
    {
        if (failure instanceof TTransportException) {
            // A secured metastore hangs up on a client that is not
            String message = "Cannot %s %s: the connection to the Hive metastore broke (check hive.metastore.authentication.type, thrift.client.ssl.enabled and thrift.client.read-timeout): %s";
            return new TrinoException(ICEBERG_CATALOG_ERROR, message.formatted(action, subject, CatalogErrors.describe(failure)), failure);
        }
        return CatalogErrors.translate(action, subject, failure);
    }
}
