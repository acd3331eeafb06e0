package io.serac.server;

import com.google.common.io.Closer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

import static org.assertj.core.api.Assertions.assertThat;

/// Runs what `.ci/services` installed.
final class ServiceProcess
{
    private ServiceProcess() {}

    static Path installed(String path)
    {
        Path file = Path.of(System.getenv().getOrDefault("SERAC_SERVICES", System.getProperty("user.home") + "/.cache/serac/services"), path);
        assertThat(file).as("run .ci/services first").exists();
        return file;
    }

    /// Returns once the log has the text `ready`.
    static void start(List<String> command, Path log, String ready, Closer closer)
            throws IOException, InterruptedException
    {
        Process process = new ProcessBuilder(command).directory(log.getParent().toFile()).redirectErrorStream(true).redirectOutput(log.toFile()).start();
        closer.register(() -> process.destroyForcibly().onExit().join());
        while (!Files.readString(log).contains(ready)) {
            assertThat(process.isAlive()).as("%s", Files.readString(log)).isTrue();
            Thread.sleep(100);
        }
    }
}
