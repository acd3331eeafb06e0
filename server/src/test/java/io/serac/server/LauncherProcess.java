package io.serac.server;

import com.google.common.io.MoreFiles;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;
import static org.assertj.core.api.Assertions.assertThat;

/// Runs `./serac` as a user would: through a link, from another folder, whose path has a space, in the C locale.
final class LauncherProcess
        implements Closeable
{
    record Result(int status, String output, String errors) {}

    private final Path folder = Files.createTempDirectory("serac tests");

    LauncherProcess()
            throws IOException
    {
        Files.createSymbolicLink(folder.resolve("serac"), Checkout.current().home().resolve("serac"));
    }

    Path folder()
    {
        return folder;
    }

    ProcessBuilder command(String... arguments)
    {
        ProcessBuilder builder = new ProcessBuilder(folder.resolve("serac").toString()).directory(folder.toFile());
        builder.command().addAll(List.of(arguments));
        builder.environment().put("LC_ALL", "C");
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        return builder;
    }

    Result run(String... arguments)
            throws IOException, InterruptedException
    {
        return run(command(arguments));
    }

    Result run(ProcessBuilder command)
            throws IOException, InterruptedException
    {
        Path output = Files.createTempFile(folder, "output", ".txt");
        Path errors = Files.createTempFile(folder, "errors", ".txt");
        Process process = command.redirectOutput(output.toFile()).redirectError(errors.toFile()).start();
        try {
            process.getOutputStream().close();
            return new Result(process.waitFor(), Files.readString(output), Files.readString(errors));
        }
        finally {
            process.destroy();
        }
    }

    /// Returns once the server has printed its JDBC URL.
    Process startServer(int port, String... options)
            throws IOException
    {
        ProcessBuilder command = command("server", "--port", String.valueOf(port));
        command.command().addAll(List.of(options));
        Process process = command.redirectErrorStream(true).start();
        List<String> lines = new ArrayList<>();
        boolean started = process.inputReader().lines().peek(lines::add).anyMatch(line -> line.contains(TrinoProcess.jdbcUrl(port)));
        assertThat(started).as("%s", lines).isTrue();
        return process;
    }

    @Override
    public void close()
            throws IOException
    {
        MoreFiles.deleteRecursively(folder, ALLOW_INSECURE);
    }
}
