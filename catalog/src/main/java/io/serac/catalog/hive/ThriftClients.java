package io.serac.catalog.hive;

import io.airlift.log.Logger;
import io.serac.catalog.CatalogErrors;
import io.serac.catalog.backend.CommitRejectedException;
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
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;

import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

import static io.serac.common.SeracErrorCode.ICEBERG_CATALOG_ERROR;
import static io.serac.common.SeracErrorCode.ICEBERG_COMMIT_ERROR;
import static java.lang.Math.toIntExact;

/// Connections to the metastore, one for each piece of work so that none goes stale, and its table locks.
final class ThriftClients
{
    private static final Logger log = Logger.get(ThriftClients.class);
    private static final long MAX_POLL_MILLIS = 1000;

    private final HiveCatalogConfig config;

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

    ThriftClients(HiveCatalogConfig config)
    {
        this.config = config;
    }

    <T> T call(ConnectorSession session, String action, Object subject, Work<T> work)
    {
        try (TTransport transport = connect()) {
            Client client = new Client(new TBinaryProtocol(transport));
            if (config.getUsername().isPresent()) {
                client.setUgi(config.getUsername().orElseThrow(), List.of());
            }
            return work.run(client);
        }
        catch (AlreadyExistsException e) {
            throw new TrinoException(StandardErrorCode.ALREADY_EXISTS, "Cannot %s %s: %s".formatted(action, subject, e.getMessage()), e);
        }
        catch (TException e) {
            throw CatalogErrors.translate(action, subject, e);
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

    private TTransport connect()
    {
        List<String> failures = new ArrayList<>();
        for (URI uri : config.getUris()) {
            try {
                TSocket socket = new TSocket(new TConfiguration(), uri.getHost(), uri.getPort(), toIntExact(config.getReadTimeout().toMillis()), toIntExact(config.getConnectTimeout().toMillis()));
                socket.open();
                return socket;
            }
            catch (TTransportException e) {
                failures.add(uri + ": " + CatalogErrors.describe(e));
            }
        }
        throw new CommitRejectedException(ICEBERG_CATALOG_ERROR, "Cannot connect to the Hive metastore (check hive.metastore.uri): " + String.join("; ", failures));
    }
}
