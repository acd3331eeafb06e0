package io.serac.catalog.hive;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.annotations.VisibleForTesting;
import com.google.inject.Inject;
import io.serac.catalog.backend.CommitRejectedException;
import io.trino.hive.thrift.metastore.ThriftHiveMetastore.Client;
import io.trino.spi.connector.ConnectorSession;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;

import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

import static io.serac.common.SeracErrorCode.ICEBERG_CATALOG_ERROR;
import static java.util.Objects.requireNonNullElse;

/// Opens a connection to the first metastore that answers, and tells it who is asking.
final class ThriftLogins
{
    private final HiveCatalogConfig config;
    private final ThriftSockets sockets;
    private final Optional<Kerberos> kerberos;
    // The metastore stores each token that it issues, so one is used for as long as it is accepted
    @VisibleForTesting
    final Cache<String, String> tokens = Caffeine.newBuilder().maximumSize(1000).expireAfterWrite(Duration.ofHours(1)).build();

    @Inject
    ThriftLogins(HiveCatalogConfig config, ThriftSockets sockets, Optional<Kerberos> kerberos)
    {
        this.config = config;
        this.sockets = sockets;
        this.kerberos = kerberos;
    }

    /// Empty when the catalog acts as itself.
    Optional<String> user(ConnectorSession session)
    {
        return config.isImpersonationEnabled() ? Optional.of(session.getUser()) : Optional.empty();
    }

    Client connect(Optional<String> user)
    {
        List<String> failures = new ArrayList<>();
        for (URI uri : config.getUris()) {
            try {
                return kerberos.isPresent() && user.isPresent() ? withToken(uri, user.orElseThrow()) : direct(uri, user.or(config::getUsername));
            }
            catch (TException e) {
                failures.add(uri + ": " + requireNonNullElse(e.getMessage(), "the metastore closed the connection"));
            }
        }
        throw new CommitRejectedException(ICEBERG_CATALOG_ERROR, "Cannot connect to the Hive metastore at " + String.join("; ", failures));
    }

    static void close(Client client)
    {
        client.getInputProtocol().getTransport().close();
    }

    private Client direct(URI uri, Optional<String> user)
            throws TException
    {
        return open(uri, socket -> {
            if (kerberos.isPresent()) {
                return new Client(new TBinaryProtocol(kerberos.orElseThrow().asCatalog(socket, uri.getHost())));
            }
            Client client = new Client(new TBinaryProtocol(socket));
            if (user.isPresent()) {
                client.setUgi(user.orElseThrow(), List.of());
            }
            return client;
        });
    }

    private Client withToken(URI uri, String user)
            throws TException
    {
        String known = tokens.getIfPresent(user);
        if (known != null) {
            try {
                return open(uri, asUser(known));
            }
            catch (TTransportException _) {
                // A metastore that has restarted may have forgotten it
                tokens.invalidate(user);
            }
        }
        Client own = direct(uri, Optional.empty());
        try {
            String token = own.getDelegationToken(user, user);
            tokens.put(user, token);
            return open(uri, asUser(token));
        }
        catch (TException e) {
            throw new TException("%s (see hive.metastore.thrift.impersonation.enabled)".formatted(e.getMessage()), e);
        }
        finally {
            close(own);
        }
    }

    private Login asUser(String token)
    {
        return socket -> new Client(new TBinaryProtocol(kerberos.orElseThrow().asUser(socket, token)));
    }

    private Client open(URI uri, Login login)
            throws TException
    {
        TTransport socket = sockets.open(uri);
        try {
            return login.over(socket);
        }
        catch (TException | RuntimeException e) {
            socket.close();
            throw e;
        }
    }

    private interface Login
    {
        Client over(TTransport socket)
                throws TException;
    }
}
