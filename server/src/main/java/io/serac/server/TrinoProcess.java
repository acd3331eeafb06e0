package io.serac.server;

import com.google.common.io.MoreFiles;

import java.io.Closeable;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

import static java.nio.charset.StandardCharsets.UTF_8;

/// One Trino node in a JVM of its own, which never outlives this one.
public final class TrinoProcess
        implements Closeable
{
    // Guice and the configuration loader number their errors; anything else has a line at level ERROR
    private static final List<Pattern> CAUSES = List.of(
            Pattern.compile("^1\\) (?:Error: )?(.+)", Pattern.MULTILINE),
            Pattern.compile("(?:\tERROR\t\\S+\t\\S+\t|^ERROR: |^Error: |^(?=Unrecognized ))(.+)", Pattern.MULTILINE));

    private final Process process;
    private final Path log;
    private final long logStart;

    /// Returns at once, so that several nodes can start together.
    ///
    /// @param directory holds the `etc/` folder that configures the node
    public TrinoProcess(Path directory, List<String> jvmOptions, Map<String, String> environment, Path log)
            throws IOException
    {
        // Ctrl-C reaches every process of the terminal, but in the CLI it means "cancel this query"
        List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", "trap '' INT; exec \"$@\"", "sh"));
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("@etc/jvm.config", "-Dconfig=etc/config.properties", "-XX:+DisplayVMOutputToStderr", "-Xlog:disable", "-Xlog:all=warning:stderr"));
        command.addAll(jvmOptions);
        command.add(TrinoMain.class.getName());

        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectError(Redirect.appendTo(log.toFile()));
        builder.environment().putAll(environment);
        // Keeps colours out of the log
        builder.environment().put("TERM", "dumb");
        this.log = log;
        this.logStart = log.toFile().length();
        this.process = builder.start();
    }

    public static String jdbcUrl(int port)
    {
        return "jdbc:trino://%s:%s/lake".formatted(Ports.LOOPBACK, port);
    }

    public static Connection connect(int port)
            throws SQLException
    {
        return DriverManager.getConnection(jdbcUrl(port), "serac", null);
    }

    public void awaitStart()
            throws IOException
    {
        if (process.inputReader().lines().noneMatch(TrinoMain.STARTED::equals)) {
            throw new LauncherException("Trino did not start%s; see %s", loggedCause(), log);
        }
    }

    /// Waits for the node to end, which it does by itself only when it fails.
    LauncherException awaitFailure()
    {
        return new LauncherException("Trino ended with status %s; see %s", process.onExit().join().exitValue(), log);
    }

    /// Ends the node with no chance to clean up.
    public void kill()
    {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close()
            throws IOException
    {
        process.getOutputStream().close();
        process.onExit().completeOnTimeout(process, 1, TimeUnit.MINUTES).join();
        kill();
    }

    private String loggedCause()
            throws IOException
    {
        String text = MoreFiles.asByteSource(log).slice(logStart, Long.MAX_VALUE).asCharSource(UTF_8).read();
        return CAUSES.stream()
                .flatMap(pattern -> pattern.matcher(text).results())
                .map(match -> " (%s)".formatted(match.group(1)))
                .findFirst()
                .orElse("");
    }
}
