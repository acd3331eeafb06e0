package io.serac.catalog;

import com.google.common.collect.ImmutableList;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static org.assertj.core.api.Assertions.assertThat;

/// A server that `.ci/services` installed, running in its own process on loopback.
/// Tests that need one are named `TestXxxService`, and run only in the `services` profile.
public final class Service
        implements AutoCloseable
{
    private static final Path HOMES = Path.of(System.getenv().getOrDefault("SERAC_SERVICES", System.getProperty("user.home") + "/.cache/serac/services"));

    private final Process process;
    private final Path log;

    public Service(Path folder, List<String> command)
            throws IOException
    {
        log = Files.createTempFile(Files.createDirectories(Path.of("target", "service-logs")), "service", ".log");
        process = new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    }

    public static boolean isInstalled(String name)
    {
        return Files.exists(HOMES.resolve(name));
    }

    public static Path home(String name)
            throws IOException
    {
        assertThat(HOMES.resolve(name)).as("run .ci/services first").exists();
        return HOMES.resolve(name).toRealPath();
    }

    public static List<String> java(String service, String... arguments)
            throws IOException
    {
        return ImmutableList.<String>builder()
                .add(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", home(service) + "/lib/*")
                .add(arguments)
                .build();
    }

    /// Stands in for S3 and Glue.
    public static Service moto(Path folder)
            throws IOException
    {
        return new Service(folder, List.of(home("moto") + "/bin/moto_server", "--host", "127.0.0.1", "--port", Integer.toString(freePort())));
    }

    public static int freePort()
            throws IOException
    {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    public String awaitAddress()
            throws Exception
    {
        return await("http://(127\\.0\\.0\\.1|localhost):\\d+(?=\\D)");
    }

    /// Waits for the log to match, and returns the match.
    public String await(String pattern)
            throws Exception
    {
        for (int attempt = 0; attempt < 1200 && process.isAlive(); attempt++) {
            Matcher matcher = Pattern.compile(pattern).matcher(Files.readString(log));
            if (matcher.find()) {
                return matcher.group();
            }
            Thread.sleep(100);
        }
        throw new AssertionError("The service did not start:\n" + Files.readString(log));
    }

    public void awaitPort(int port)
            throws Exception
    {
        for (int attempt = 0; attempt < 1200 && process.isAlive(); attempt++) {
            try (Socket _ = new Socket(InetAddress.getLoopbackAddress(), port)) {
                return;
            }
            catch (ConnectException _) {
                Thread.sleep(100);
            }
        }
        throw new AssertionError("The service did not start:\n" + Files.readString(log));
    }

    public void awaitSuccess()
            throws Exception
    {
        assertThat(process.waitFor()).as("%s", Files.readString(log)).isZero();
    }

    @Override
    public void close()
            throws InterruptedException
    {
        process.destroy();
        if (!process.waitFor(10, TimeUnit.SECONDS)) {
            process.destroyForcibly().waitFor();
        }
    }
}
