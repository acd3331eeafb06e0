package io.serac.server;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

import java.io.IOException;
import java.sql.SQLException;

@Command(
        name = "serac",
        description = "Runs Trino with Serac, the connector for Apache Iceberg tables.",
        subcommands = {Demo.class, SqlCommand.class, ServerCommand.class})
public final class Launcher
{
    @Option(names = {"-h", "--help"}, usageHelp = true, scope = ScopeType.INHERIT, description = "Show this help")
    boolean help;

    private Launcher() {}

    static void main(String[] arguments)
    {
        System.exit(new CommandLine(new Launcher())
                .setExpandAtFiles(false)
                // A script can start with a comment, which looks like an option
                .setUnmatchedOptionsAllowedAsOptionParameters(true)
                .setParameterExceptionHandler((e, _) -> explainUsage(e, arguments))
                .setExecutionExceptionHandler((e, _, _) -> explainFailure(e))
                .execute(arguments));
    }

    private static int explainUsage(ParameterException e, String[] arguments)
    {
        if (arguments.length == 0) {
            e.getCommandLine().usage(System.err);
        }
        else {
            System.err.printf("serac: %s; see %s --help%n", e.getMessage(), e.getCommandLine().getCommandSpec().qualifiedName());
        }
        return ExitCode.USAGE;
    }

    private static int explainFailure(Exception e)
            throws Exception
    {
        System.err.println("serac: " + switch (e) {
            case LauncherException _, SQLException _ -> e.getMessage();
            // The message of most is a bare path, so the class must say what happened
            case IOException _ -> e.toString();
            default -> throw e;
        });
        return ExitCode.SOFTWARE;
    }
}
