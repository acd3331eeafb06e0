package io.serac.benchmark.query;

import io.serac.server.Checkout;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

@Command(name = "benchmark/run", showDefaultValues = true, description = "Times Serac beside Trino's bundled connector and DuckDB.")
public final class QueryBenchmark
        implements Callable<Integer>
{
    @Option(names = "--scale", description = "Multiplies the numbers of rows, files and tables")
    private double scale = 1;

    @Option(names = "--seconds", description = "How long to repeat each query")
    private double seconds = 2.5;

    @Option(names = {"-h", "--help"}, usageHelp = true, description = "Show this help")
    boolean help;

    @Parameters(paramLabel = "SHAPE", description = "Run only these shapes")
    private List<String> shapes = new ArrayList<>();

    static void main(String[] arguments)
    {
        // Iceberg and Hadoop report every commit and codec
        java.util.logging.Logger.getLogger("").setLevel(java.util.logging.Level.SEVERE);
        System.exit(new CommandLine(new QueryBenchmark()).execute(arguments));
    }

    @Override
    public Integer call()
            throws IOException, SQLException
    {
        List<String> known = Workloads.ALL.stream().map(Workload::shape).distinct().toList();
        if (!known.containsAll(shapes)) {
            System.err.println("The shapes are " + String.join(", ", known));
            return CommandLine.ExitCode.USAGE;
        }
        List<Result> results = race(Workloads.ALL.stream().filter(workload -> shapes.isEmpty() || shapes.contains(workload.shape())).toList());

        Path output = Checkout.current().home().resolve("benchmark/target");
        String report = Report.markdown(results);
        System.out.print(report);
        System.err.printf(
                "Wrote %s and %s%n",
                Files.writeString(output.resolve("results.md"), report),
                Files.writeString(output.resolve("results.svg"), new Chart(results).svg()));
        return results.stream().allMatch(result -> result.wrong().isEmpty()) ? 0 : 1;
    }

    private List<Result> race(List<Workload> workloads)
            throws IOException, SQLException
    {
        try (Lakehouse lakehouse = new Lakehouse(Checkout.current(), scale)) {
            for (Workload workload : workloads) {
                lakehouse.require(workload.dataset());
            }
            System.err.println("Warming up");
            for (Workload workload : workloads) {
                if (workload.write().isEmpty()) {
                    new Race(lakehouse, workload).rehearse();
                }
            }
            List<Result> results = new ArrayList<>();
            for (Workload workload : workloads) {
                System.err.println("Timing " + workload.label());
                results.add(new Race(lakehouse, workload).run(Duration.ofMillis(Math.round(seconds * 1000))));
            }
            return results;
        }
    }
}
