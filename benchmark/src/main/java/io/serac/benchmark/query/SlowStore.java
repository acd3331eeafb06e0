package io.serac.benchmark.query;

import com.google.common.base.Strings;
import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteStreams;
import com.google.common.io.MoreFiles;
import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.serac.server.Ports;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

/// As much of S3 as a table needs, on loopback and over a folder, with a wait before each answer.
final class SlowStore
        implements Closeable
{
    private static final Pattern RANGE = Pattern.compile("bytes=(\\d*)-(\\d*)");

    private static final Pattern PREFIX = Pattern.compile("(?:^|&)prefix=([^&]*)");
    private static final Pattern KEY = Pattern.compile("<Key>([^<]*)</Key>");

    private final Path folder;
    private final Duration latency;
    private final HttpServer server;
    private final AtomicLong requests = new AtomicLong();

    SlowStore(Path folder, Duration latency)
            throws IOException
    {
        this.folder = folder;
        this.latency = latency;
        // Otherwise TCP would add a wait of its own to small answers
        System.setProperty("sun.net.httpserver.nodelay", "true");
        server = HttpServer.create(new InetSocketAddress(Ports.LOOPBACK, 0), 1000, "/", this::handle);
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.start();
    }

    String endpoint()
    {
        return "http://%s:%s".formatted(Ports.LOOPBACK, server.getAddress().getPort());
    }

    long requests()
    {
        return requests.get();
    }

    @Override
    public void close()
    {
        server.stop(0);
    }

    private void handle(HttpExchange exchange)
            throws IOException
    {
        try (exchange) {
            requests.incrementAndGet();
            Uninterruptibles.sleepUninterruptibly(latency);
            Path file = folder.resolve(exchange.getRequestURI().getPath().substring(1)).normalize();
            String method = exchange.getRequestMethod();
            Matcher prefix = PREFIX.matcher(Strings.nullToEmpty(exchange.getRequestURI().getRawQuery()));
            if (!file.startsWith(folder)) {
                exchange.sendResponseHeaders(403, -1);
            }
            else if (prefix.find()) {
                list(exchange, file, URLDecoder.decode(prefix.group(1), UTF_8));
            }
            else if (method.equals("POST")) {
                deleteAll(exchange, file);
            }
            else if (method.equals("PUT")) {
                put(exchange, file);
            }
            else if (method.equals("DELETE")) {
                Files.deleteIfExists(file);
                exchange.sendResponseHeaders(204, -1);
            }
            else if (!Files.isRegularFile(file)) {
                exchange.sendResponseHeaders(404, -1);
            }
            else if (method.equals("HEAD")) {
                exchange.getResponseHeaders().set("Content-Length", String.valueOf(Files.size(file)));
                exchange.getResponseHeaders().set("Last-Modified", DateTimeFormatter.RFC_1123_DATE_TIME.format(Files.getLastModifiedTime(file).toInstant().atOffset(ZoneOffset.UTC)));
                exchange.sendResponseHeaders(200, -1);
            }
            else if (method.equals("GET")) {
                get(exchange, file);
            }
            else {
                exchange.sendResponseHeaders(501, -1);
            }
        }
    }

    /// In one page, and at any depth.
    private static void list(HttpExchange exchange, Path bucket, String prefix)
            throws IOException
    {
        StringBuilder listing = new StringBuilder("<ListBucketResult><IsTruncated>false</IsTruncated>");
        try (Stream<Path> paths = Files.walk(Files.createDirectories(bucket))) {
            for (Path file : paths.filter(path -> bucket.relativize(path).toString().startsWith(prefix) && Files.isRegularFile(path)).sorted().toList()) {
                listing.append("<Contents><Key>%s</Key><Size>%s</Size><LastModified>%s</LastModified></Contents>".formatted(bucket.relativize(file), Files.size(file), Files.getLastModifiedTime(file)));
            }
        }
        send(exchange, 200, listing.append("</ListBucketResult>").toString().getBytes(UTF_8));
    }

    private static void deleteAll(HttpExchange exchange, Path bucket)
            throws IOException
    {
        for (Matcher keys = KEY.matcher(new String(exchange.getRequestBody().readAllBytes(), UTF_8)); keys.find(); ) {
            Path file = bucket.resolve(keys.group(1)).normalize();
            if (file.startsWith(bucket)) {
                Files.deleteIfExists(file);
            }
        }
        send(exchange, 200, "<DeleteResult/>".getBytes(UTF_8));
    }

    private static void get(HttpExchange exchange, Path file)
            throws IOException
    {
        Matcher range = RANGE.matcher(Strings.nullToEmpty(exchange.getRequestHeaders().getFirst("Range")));
        if (!range.matches()) {
            send(exchange, 200, Files.readAllBytes(file));
            return;
        }
        long size = Files.size(file);
        boolean suffix = range.group(1).isEmpty();
        long first = suffix ? Math.max(0, size - Long.parseLong(range.group(2))) : Long.parseLong(range.group(1));
        long last = suffix || range.group(2).isEmpty() ? size - 1 : Math.min(size - 1, Long.parseLong(range.group(2)));
        exchange.getResponseHeaders().set("Content-Range", "bytes %s-%s/%s".formatted(first, last, size));
        send(exchange, 206, MoreFiles.asByteSource(file).slice(first, last - first + 1).read());
    }

    /// Over plain HTTP the AWS client sends chunks, each as a line "size;signature", the bytes and a line break.
    private static void put(HttpExchange exchange, Path file)
            throws IOException
    {
        MoreFiles.createParentDirectories(file);
        ByteArrayDataInput body = ByteStreams.newDataInput(exchange.getRequestBody().readAllBytes());
        try (OutputStream output = Files.newOutputStream(file)) {
            byte[] chunk;
            do {
                String header = requireNonNull(body.readLine());
                chunk = new byte[Integer.parseInt(header, 0, header.indexOf(';'), 16)];
                body.readFully(chunk);
                output.write(chunk);
                body.readLine();
            }
            while (chunk.length > 0);
        }
        exchange.sendResponseHeaders(200, -1);
    }

    private static void send(HttpExchange exchange, int status, byte[] body)
            throws IOException
    {
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
    }
}
