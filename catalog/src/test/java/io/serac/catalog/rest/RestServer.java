package io.serac.catalog.rest;

import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.function.Consumer;

/// Iceberg's own REST server, on loopback.
public final class RestServer
{
    private RestServer() {}

    /// @param started is given what must be closed afterwards
    /// @return the address
    public static String start(Catalog backing, Consumer<AutoCloseable> started)
            throws Exception
    {
        ServletContextHandler context = new ServletContextHandler();
        context.addServlet(new RESTCatalogServlet(new RESTCatalogAdapter(backing)), "/*");
        context.getServletHandler().setDecodeAmbiguousURIs(true);
        Server jetty = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        ServerConnector connector = (ServerConnector) jetty.getConnectors()[0];
        connector.getConnectionFactory(HttpConnectionFactory.class).getHttpConfiguration().setUriCompliance(UriCompliance.UNSAFE);
        jetty.setHandler(context);
        jetty.start();
        started.accept(jetty::stop);
        return "http://127.0.0.1:" + connector.getLocalPort();
    }
}
