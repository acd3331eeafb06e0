package io.serac.server;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

import java.io.Console;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;

import static java.util.Objects.requireNonNullElse;

@Command(name = "sql", description = "Run Trino's CLI, against a running server or one started for the occasion")
final class SqlCommand
        implements Callable<Integer>
{
    enum OutputFormat
    {
        ALIGNED, VERTICAL, MARKDOWN, JSON, CSV, CSV_HEADER, CSV_UNQUOTED, CSV_HEADER_UNQUOTED, TSV, TSV_HEADER, NULL
    }

    @Mixin
    private LakeOptions options = new LakeOptions();

    @Option(names = "--port", paramLabel = "N", description = "The port of the server to use or start")
    private @Nullable Integer port;

    @Option(names = {"-e", "--execute"}, paramLabel = "SQL", description = "Run these statements, then exit")
    private @Nullable String statements;

    @Option(names = {"-f", "--file"}, paramLabel = "FILE", description = "Run the statements in this UTF-8 file, then exit")
    private @Nullable Path file;

    @Option(names = "--output-format", paramLabel = "FORMAT", description = "${COMPLETION-CANDIDATES}; by default ALIGNED on a terminal, and CSV elsewhere")
    private @Nullable OutputFormat format;

    private final boolean terminal = Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();

    @Override
    public Integer call()
            throws IOException, ReflectiveOperationException
    {
        Lake lake = options.lake();
        Optional<String> script = script();
        Optional<Integer> running = runningServer(lake);
        if (running.isPresent()) {
            return runCli(running.get(), script);
        }
        int ownPort = port == null ? Ports.anyFree() : Ports.requireFree(port);
        if (terminal) {
            System.err.println("Starting Trino... (leave ./serac server running to skip this wait)");
        }
        try (LocalServer _ = new LocalServer(options.checkout(), lake, ownPort, List.of())) {
            return runCli(ownPort, script);
        }
    }

    private Optional<String> script()
            throws IOException
    {
        if (statements != null && file != null) {
            throw new LauncherException("give either -e or -f, not both");
        }
        if (statements != null) {
            return Optional.of(statements);
        }
        if (file != null) {
            return Optional.of(Scripts.read(file));
        }
        return terminal ? Optional.empty() : Optional.of(Scripts.decode(System.in.readAllBytes(), "standard input"));
    }

    private Optional<Integer> runningServer(Lake lake)
            throws IOException
    {
        for (RunDirectory.Offer offer : RunDirectory.offers(options.checkout())) {
            if (offer.lake().equals(lake.identity()) && (port == null || port == offer.port())) {
                return Optional.of(offer.port());
            }
            if (port != null && port == offer.port()) {
                throw new LauncherException("the server on port %s has another warehouse: give the same --warehouse, or leave out --port", port);
            }
        }
        return Optional.empty();
    }

    private int runCli(int serverPort, Optional<String> script)
            throws IOException, ReflectiveOperationException
    {
        List<String> arguments = new ArrayList<>(List.of("--server=http://%s:%s".formatted(Ports.LOOPBACK, serverPort), "--catalog=lake", "--progress=" + terminal));
        // The CLI adds a semicolon, which must not land in a closing comment
        script.ifPresent(text -> arguments.add("--execute=" + text + "\n"));
        OutputFormat chosen = requireNonNullElse(format, terminal ? OutputFormat.ALIGNED : OutputFormat.CSV);
        if (script.isPresent() || format != null) {
            arguments.add((script.isPresent() ? "--output-format=" : "--output-format-interactive=") + chosen);
        }

        // Without a terminal, the CLI's line editor would warn that it has none
        System.setProperty("org.jline.terminal.dumb", "true");
        // The CLI's jar has its own versions of the server's libraries. The loader stays open for the CLI's shutdown hook.
        ClassLoader loader = new URLClassLoader(new URL[] {options.checkout().built("trino-cli.jar").toUri().toURL()}, ClassLoader.getPlatformClassLoader());
        Thread.currentThread().setContextClassLoader(loader);
        Object console = loader.loadClass("io.trino.cli.Console").getConstructor().newInstance();
        Object commandLine = loader.loadClass("io.trino.cli.Trino").getMethod("createCommandLine", Object.class).invoke(null, console);
        return (int) commandLine.getClass().getMethod("execute", String[].class).invoke(commandLine, (Object) arguments.toArray(String[]::new));
    }
}
