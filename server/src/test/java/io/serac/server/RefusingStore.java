package io.serac.server;

import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Locale.ENGLISH;
import static org.assertj.core.api.Assertions.assertThat;

/// An object store on loopback that notes each request and refuses it. It also hands out Google's access tokens,
/// and poses as a proxy to itself, since Azure's client takes neither a port nor plain HTTP.
final class RefusingStore
        implements Closeable
{
    static final String AZURE_HOST = "account.blob.localhost";
    private static final String PASSWORD = "password";

    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final SSLContext tls = SSLContext.getInstance("TLS");
    private final Path keyStore;
    private final ServerSocket listener;

    RefusingStore(Path folder)
            throws Exception
    {
        keyStore = folder.resolve("store.p12");
        String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        Process keys = new ProcessBuilder(keytool, "-genkeypair", "-keyalg", "EC", "-dname", "CN=store", "-ext", "SAN=dns:" + AZURE_HOST, "-keystore", keyStore.toString(), "-storepass", PASSWORD).start();
        assertThat(keys.waitFor()).isZero();
        KeyManagerFactory managers = KeyManagerFactory.getInstance("PKIX");
        managers.init(KeyStore.getInstance(keyStore.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
        tls.init(managers.getKeyManagers(), null, null);

        listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        Thread.ofPlatform().daemon().start(() -> {
            while (!listener.isClosed()) {
                try (Socket socket = listener.accept()) {
                    serve(socket);
                }
                catch (IOException e) {
                    requests.add(e.toString());
                }
            }
        });
    }

    String address()
    {
        return "http://%s:%s".formatted(Ports.LOOPBACK, listener.getLocalPort());
    }

    /// For the JVM that is to reach it as Azure.
    List<String> jvmOptions()
    {
        return List.of(
                "-Dhttps.proxyHost=" + Ports.LOOPBACK,
                "-Dhttps.proxyPort=" + listener.getLocalPort(),
                "-Djavax.net.ssl.trustStore=" + keyStore,
                "-Djavax.net.ssl.trustStorePassword=" + PASSWORD);
    }

    /// The first line and the headers of each, in lower case.
    List<String> requests()
    {
        return requests;
    }

    @Override
    public void close()
            throws IOException
    {
        listener.close();
    }

    private void serve(Socket socket)
            throws IOException
    {
        BufferedReader input = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
        String head = String.join("\n", input.lines().takeWhile(line -> !line.isEmpty()).toList()).toLowerCase(ENGLISH);
        requests.add(head);
        if (head.startsWith("connect ")) {
            socket.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(ISO_8859_1));
            try (Socket secured = tls.getSocketFactory().createSocket(socket, null, true)) {
                serve(secured);
            }
            return;
        }
        String body = head.startsWith("post /token") ? "{\"access_token\": \"dummy\", \"expires_in\": 3600}" : "";
        String answer = "HTTP/1.1 %s\r\nConnection: close\r\nContent-Length: %s\r\n\r\n%s".formatted(body.isEmpty() ? "403 Forbidden" : "200 OK", body.length(), body);
        socket.getOutputStream().write(answer.getBytes(ISO_8859_1));
        // Closing on an unread body would reset the connection
        socket.shutdownOutput();
        input.skip(Long.MAX_VALUE);
    }
}
