package io.serac.catalog;

import com.google.common.collect.Maps;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

import static java.nio.charset.StandardCharsets.UTF_8;

/// Stands in front of a test's HTTP server, one request at a time, to watch, refuse or lose what passes.
public final class Interposer
        implements AutoCloseable
{
    private static final Set<String> TRANSPORT_HEADERS = Set.of("connection", "content-length", "expect", "host", "upgrade", "transfer-encoding", "accept-encoding");

    public record Request(String method, String target, Map<String, String> headers, String body) {}

    public record Response(int status, String body) {}

    public interface Rule
    {
        Response apply(Request request, Function<Request, Response> server);
    }

    private final HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final String target;

    public Interposer(String target, Rule rule)
            throws IOException
    {
        this.target = target;
        server.createContext("/", exchange -> {
            try (exchange) {
                Response response = rule.apply(read(exchange), this::forward);
                byte[] body = response.body().getBytes(UTF_8);
                exchange.getResponseHeaders().set("Content-Type", "application/json");
                exchange.sendResponseHeaders(response.status(), body.length == 0 ? -1 : body.length);
                if (body.length > 0) {
                    exchange.getResponseBody().write(body);
                }
            }
        });
        server.start();
    }

    public String address()
    {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private static Request read(HttpExchange exchange)
            throws IOException
    {
        Map<String, String> headers = new HashMap<>();
        exchange.getRequestHeaders().forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values.getFirst()));
        return new Request(exchange.getRequestMethod(), exchange.getRequestURI().toString(), headers, new String(exchange.getRequestBody().readAllBytes(), UTF_8));
    }

    private Response forward(Request request)
    {
        HttpRequest.Builder builder = HttpRequest.newBuilder(URI.create(target + request.target())).method(request.method(), HttpRequest.BodyPublishers.ofString(request.body()));
        Maps.filterKeys(request.headers(), name -> !TRANSPORT_HEADERS.contains(name)).forEach(builder::header);
        HttpResponse<String> response = client.sendAsync(builder.build(), HttpResponse.BodyHandlers.ofString()).join();
        return new Response(response.statusCode(), response.body());
    }

    @Override
    public void close()
    {
        server.stop(0);
        client.close();
    }
}
