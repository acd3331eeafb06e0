package io.serac.server;

import com.google.common.io.Closer;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.component.LifeCycle;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;

/// Iceberg's REST server, in memory and on loopback.
final class RestCatalogServer
{
    private RestCatalogServer() {}

    /// @param vended members of a JSON object: the storage settings that it issues and renews, if any
    /// @return its address
    static String start(String warehouse, String vended, Closer closer)
            throws Exception
    {
        InMemoryCatalog tables = closer.register(new InMemoryCatalog());
        tables.initialize("lake", Map.of("warehouse", warehouse));
        ServletContextHandler servlets = new ServletContextHandler();
        servlets.addServlet(new RESTCatalogServlet(new RESTCatalogAdapter(tables)), "/*");
        if (!vended.isEmpty()) {
            servlets.addServlet(answering("{\"defaults\": {%s, \"client.refresh-credentials-endpoint\": \"renew\"}}".formatted(vended)), "/v1/config");
            servlets.addServlet(answering("{\"storage-credentials\": [{\"prefix\": \"%s\", \"config\": {%s}}]}".formatted(warehouse, vended)), "/renew");
        }
        int port = Ports.anyFree();
        Server server = new Server(new InetSocketAddress(Ports.LOOPBACK, port));
        server.setHandler(servlets);
        server.start();
        closer.register(() -> LifeCycle.stop(server));
        return "http://%s:%s".formatted(Ports.LOOPBACK, port);
    }

    private static HttpServlet answering(String json)
    {
        return new HttpServlet()
        {
            @Override
            protected void doGet(HttpServletRequest request, HttpServletResponse response)
                    throws IOException
            {
                response.getWriter().write(json);
            }
        };
    }
}
