package io.serac.catalog.hive;

import com.google.inject.Inject;
import io.serac.catalog.CatalogErrors;
import io.trino.plugin.base.ssl.SslUtils;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;

import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.util.Optional;

import static java.lang.Math.toIntExact;

/// Reaches a metastore's address, through a SOCKS proxy and over TLS where the settings say so.
final class ThriftSockets
{
    private final HiveCatalogConfig config;
    private final Optional<SSLContext> tls;
    private final boolean verifyHostName;

    @Inject
    ThriftSockets(HiveCatalogConfig config, MetastoreTlsConfig tlsConfig)
    {
        this.config = config;
        this.tls = Optional.of(tlsConfig).filter(MetastoreTlsConfig::isEnabled).map(ThriftSockets::context);
        this.verifyHostName = tlsConfig.isVerifyHostName();
    }

    TTransport open(URI uri)
            throws TTransportException
    {
        Socket socket = new Socket(config.getSocksProxy()
                .map(proxy -> new Proxy(Proxy.Type.SOCKS, InetSocketAddress.createUnresolved(proxy.getHost(), proxy.getPort())))
                .orElse(Proxy.NO_PROXY));
        String settings = config.getSocksProxy().isPresent() ? "hive.metastore.uri and hive.metastore.thrift.client.socks-proxy" : "hive.metastore.uri";
        try {
            socket.connect(new InetSocketAddress(uri.getHost(), uri.getPort()), toIntExact(config.getConnectTimeout().toMillis()));
            if (tls.isEmpty()) {
                return transport(socket);
            }
            settings = "hive.metastore.thrift.client.ssl.enabled, key and trust-certificate, and serac.hive-metastore.ssl.verify-host-name";
            SSLSocket secured = (SSLSocket) tls.orElseThrow().getSocketFactory().createSocket(socket, uri.getHost(), uri.getPort(), true);
            SSLParameters parameters = secured.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm(verifyHostName ? "HTTPS" : null);
            secured.setSSLParameters(parameters);
            TTransport transport = transport(secured);
            secured.startHandshake();
            return transport;
        }
        catch (IOException e) {
            try (socket) {
                throw new TTransportException("%s (check %s)".formatted(CatalogErrors.describe(e), settings), e);
            }
            catch (IOException closing) {
                throw new TTransportException(closing);
            }
        }
    }

    private TTransport transport(Socket socket)
            throws TTransportException
    {
        TSocket transport = new TSocket(socket);
        transport.setSocketTimeout(toIntExact(config.getReadTimeout().toMillis()));
        return transport;
    }

    private static SSLContext context(MetastoreTlsConfig config)
    {
        try {
            return SslUtils.createSSLContext(config.getKeyStore(), config.getKeyStorePassword(), config.getTrustStore(), config.getTrustStorePassword());
        }
        catch (GeneralSecurityException | IOException e) {
            throw new TrinoException(StandardErrorCode.CONFIGURATION_INVALID, "Cannot load hive.metastore.thrift.client.ssl.key or trust-certificate (check their passwords): " + CatalogErrors.describe(e), e);
        }
    }
}
