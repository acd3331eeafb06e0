package io.serac.benchmark.query;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import io.serac.server.Checkout;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;

@Command(name = "benchmark/run", showDefaultValues = true, description = "Times Serac beside Trino's bundled connector and DuckDB.")
public final class QueryBenchmark
        implements Callable<Integer>
{
    @Option(names = "--scale", description = "Multiplies the numbers of rows, files and tables")
    private double scale = 1;

    @Option(names = "--seconds", description = "How long to repeat each statement")
    private double seconds = 2.5;

    @Option(names = "--minutes", description = "Repeat less, so as to end in this time")
    private double minutes = 8.5;

    @Option(names = "--only", paramLabel = "REGEX", description = "Run only the statements whose names contain a match")
    private Pattern only = Pattern.compile("");

    @Option(names = {"-h", "--help"}, usageHelp = true, description = "Show this help")
    boolean help;

    @Parameters(paramLabel = "GROUP", description = "Run only these groups")
    private List<String> groups = new ArrayList<>();

    private final Stopwatch stopwatch = Stopwatch.createStarted();
    private final Path output = Checkout.current().home().resolve("benchmark/target");
    private final List<Result> results = new ArrayList<>();
    private final Map<Workload, String> failures = new LinkedHashMap<>();

    static void main(String[] arguments)
    {
        // Iceberg and Hadoop report every commit and codec, and the REST server every name that it lacks
        java.util.logging.Logger.getLogger("").setLevel(java.util.logging.Level.OFF);
        System.exit(new CommandLine(new QueryBenchmark()).execute(arguments));
    }

    @Override
    public Integer call()
            throws Exception
    {
        List<String> known = Workloads.ALL.stream().map(Workload::group).distinct().toList();
        if (!known.containsAll(groups)) {
            System.err.println("The groups are " + String.join(", ", known));
            return CommandLine.ExitCode.USAGE;
        }
        List<Workload> chosen = Workloads.ALL.stream()
                .filter(workload -> (groups.isEmpty() || groups.contains(workload.group())) && only.matcher(workload.label()).find())
                .toList();
        chosen.stream().map(Workload::catalog).distinct().filter(catalog -> !catalog.isInstalled())
                .forEach(catalog -> System.err.printf("Leaving out %s, whose server is not installed: run .ci/services%n", catalog.label()));

        Deque<Workload> pending = new ArrayDeque<>(chosen.stream().filter(workload -> workload.catalog().isInstalled()).toList());
        // A server that dies is replaced
        while (!pending.isEmpty()) {
            try (Lakehouse lakehouse = new Lakehouse(Checkout.current(), scale)) {
                race(lakehouse, pending);
            }
        }
        System.out.print(writeReport());
        System.err.printf("Wrote results.md and results.svg to %s after %s s%n", output, stopwatch.elapsed().toSeconds());
        return failures.isEmpty() && results.stream().allMatch(result -> result.wrong().isEmpty()) ? 0 : 1;
    }

    private void race(Lakehouse lakehouse, Deque<Workload> pending)
            throws IOException
    {
        Table<Engine, Catalog, Session> connectors = HashBasedTable.create();
        forEach(lakehouse, pending, workload -> lakehouse.require(workload.dataset()));
        forEach(lakehouse, pending, workload -> lakehouse.require(workload.catalog()));
        System.err.printf("%4d s  Warming up%n", stopwatch.elapsed().toSeconds());
        forEach(lakehouse, pending, workload -> new Race(lakehouse, connectors, workload).rehearse());
        forEach(lakehouse, pending, workload -> {
            // Half of a statement's share, as cold runs and the least number of rounds come on top
            double share = (minutes * 60 - stopwatch.elapsed().toSeconds()) / pending.size() / 2;
            Result result = new Race(lakehouse, connectors, workload).run(Duration.ofMillis(Math.round(Math.clamp(share, 0, seconds) * 1000)));
            System.err.printf("%4d s  %s  %s%n", stopwatch.elapsed().toSeconds(), workload.label(), result.warm());
            pending.remove(workload);
            results.add(result);
            writeReport();
        });
    }

    /// A workload that fails is reported and dropped, and the rest go on.
    private void forEach(Lakehouse lakehouse, Deque<Workload> pending, Task task)
    {
        for (Workload workload : List.copyOf(pending)) {
            if (!lakehouse.isRunning()) {
                return;
            }
            try {
                task.run(workload);
            }
            catch (Exception | AssertionError e) {
                System.err.printf("%s FAILED: %s%n", workload.label(), e);
                failures.put(workload, Throwables.getRootCause(e).toString());
                pending.remove(workload);
            }
        }
    }

    private String writeReport()
            throws IOException
    {
        String report = Report.markdown(results, failures);
        Files.writeString(output.resolve("results.md"), report);
        Files.writeString(output.resolve("results.svg"), new Chart(results).svg());
        return report;
    }

    private interface Task
    {
        void run(Workload workload)
                throws Exception;
    }
}
