package io.serac.server;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;

@Command(name = "server", description = "Run Trino in the foreground, for DBeaver and other clients")
final class ServerCommand
        implements Callable<Integer>
{
    @Mixin
    private LakeOptions options = new LakeOptions();

    @Option(names = "--port", paramLabel = "N", description = "The port to listen on, by default ${DEFAULT-VALUE}")
    private int port = 8080;

    @Override
    public Integer call()
            throws IOException
    {
        Lake lake = options.lake();
        Ports.requireFree(port);
        System.err.println("Starting Trino...");
        try (LocalServer server = new LocalServer(options.checkout(), lake, port, List.of())) {
            server.serve(() -> System.out.printf(
                    """
                    JDBC URL  %s (any user name, no password)
                    Tables    %s
                    Log       %s
                    Press Ctrl-C to stop.
                    """,
                    TrinoProcess.jdbcUrl(port),
                    lake.folder(),
                    options.checkout().log()));
        }
        return 0;
    }
}
