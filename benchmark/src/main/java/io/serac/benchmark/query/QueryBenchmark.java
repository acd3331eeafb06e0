package io.serac.benchmark.query;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import io.serac.server.Checkout;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;

@Command(name = "benchmark/run", showDefaultValues = true, description = "Times Serac beside Trino's bundled connector and DuckDB.")
public final class QueryBenchmark
        implements Callable<Integer>
{
    @Option(names = "--scale", description = "Multiplies the numbers of rows, files and tables")
    private double scale = 1;

    @Option(names = "--seconds", description = "Repeat every statement for at least this long")
    private double seconds;

    @Option(names = "--tie-seconds", description = "Repeat a statement for up to this long while neither connector is clearly ahead")
    private double tieSeconds = 20;

    @Option(names = "--minutes", description = "Stop after this time, once each statement has had two rounds")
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

        chosen.stream().filter(workload -> workload.catalog().isInstalled()).map(Result::start).forEach(results::add);
        // A server that dies is replaced
        while (nextRace().isPresent()) {
            try (Lakehouse lakehouse = new Lakehouse(Checkout.current(), scale); Sessions sessions = new Sessions(lakehouse)) {
                race(sessions);
            }
        }
        System.out.print(writeReport());
        System.err.printf("Wrote results.md and results.svg to %s after %s s%n", output, stopwatch.elapsed().toSeconds());
        return failures.isEmpty() && results.stream().allMatch(result -> result.trial().wrong().isEmpty()) ? 0 : 1;
    }

    private void race(Sessions sessions)
    {
        Lakehouse lakehouse = sessions.lakehouse();
        for (Result result : List.copyOf(results)) {
            attempt(lakehouse, result.workload(), () -> lakehouse.require(result.workload().dataset()));
        }
        for (Result result : List.copyOf(results)) {
            attempt(lakehouse, result.workload(), () -> lakehouse.require(result.workload().catalog()));
        }
        while (lakehouse.isRunning() && nextRace().orElse(null) instanceof Race race) {
            attempt(lakehouse, race.workload(), () -> {
                race.runTwoRounds(sessions);
                System.err.printf("%4d s  %s%n", stopwatch.elapsed().toSeconds(), race);
                writeReport();
            });
        }
    }

    private Optional<Race> nextRace()
    {
        boolean hasTime = stopwatch.elapsed().compareTo(duration(minutes * 60)) < 0;
        return results.stream()
                .flatMap(Result::races)
                .filter(race -> !race.hasBegun() || (hasTime && !race.isOver(duration(seconds), duration(tieSeconds))))
                .min(Race.urgency());
    }

    /// A workload that fails is reported and dropped, and the rest go on.
    private void attempt(Lakehouse lakehouse, Workload workload, Task task)
    {
        try {
            if (lakehouse.isRunning()) {
                task.run();
            }
        }
        catch (Exception | AssertionError e) {
            System.err.printf("%s FAILED: %s%n", workload.label(), e);
            failures.put(workload, Throwables.getRootCause(e).toString());
            results.removeIf(result -> result.workload().equals(workload));
        }
    }

    private static Duration duration(double seconds)
    {
        return Duration.ofMillis(Math.round(seconds * 1000));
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
        void run()
                throws Exception;
    }
}
