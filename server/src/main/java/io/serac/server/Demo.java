package io.serac.server;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import picocli.CommandLine.Command;

import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;

/// Plays `server/demo.sql`, in which blank lines separate the statements, on an embedded catalog of its own.
@Command(name = "demo", description = "Create a table, repartition it, scan it across specs and read an earlier version")
final class Demo
        implements Callable<Integer>
{
    private static final String SCRIPT = "server/demo.sql";
    private static final Pattern SPEC_METRIC = Pattern.compile("'spec(\\d+)\\.files(Kept|Skipped)' = \\D*(\\d+)");

    @Override
    public Integer call()
            throws IOException, SQLException
    {
        Checkout checkout = Checkout.current();
        System.out.println("Starting Trino...");
        try (RunDirectory scratch = RunDirectory.create(checkout);
                // The tables are tiny, so the optimizing compiler would only take time from the start
                LocalServer server = new LocalServer(checkout, Lake.embedded(checkout.withData(scratch.path())), Ports.anyFree(), List.of("-XX:TieredStopAtLevel=1"));
                Connection connection = server.connect();
                Statement statement = connection.createStatement()) {
            for (String step : Splitter.on(";\n\n").split(Scripts.read(checkout.home().resolve(SCRIPT)).stripTrailing())) {
                play(statement, CharMatcher.is(';').trimTrailingFrom(step));
            }
        }
        System.out.printf(
                """

                That table was temporary. Next:
                  ./serac sql -f %s   make it again, to keep
                  ./serac sql                      type your own SQL
                  ./serac sql --warehouse DIR      query the tables in a folder that Spark wrote
                """,
                SCRIPT);
        return 0;
    }

    private static void play(Statement statement, String sql)
            throws SQLException
    {
        System.out.printf("%n%s;%n", sql);
        if (!statement.execute(sql)) {
            long rows = statement.getLargeUpdateCount();
            System.out.println(rows > 0 ? "    %s rows".formatted(rows) : "    done");
            return;
        }
        try (ResultSet rows = statement.getResultSet()) {
            System.out.print(TextTable.of(rows).toString().indent(4));
        }
        if (sql.contains("\nSELECT") && sql.contains("\nWHERE")) {
            printPruning(statement, sql);
        }
    }

    private static void printPruning(Statement statement, String query)
            throws SQLException
    {
        Map<String, Map<String, Long>> filesBySpec = new TreeMap<>();
        try (ResultSet plan = statement.executeQuery("EXPLAIN ANALYZE VERBOSE\n" + query)) {
            plan.next();
            SPEC_METRIC.matcher(plan.getString(1)).results().forEach(metric ->
                    filesBySpec.computeIfAbsent(metric.group(1), _ -> new HashMap<>()).put(metric.group(2), Long.parseLong(metric.group(3))));
        }
        filesBySpec.forEach((spec, files) -> {
            long skipped = files.getOrDefault("Skipped", 0L);
            System.out.printf("    Spec %s: skipped %s of %s files%n", spec, skipped, skipped + files.getOrDefault("Kept", 0L));
        });
    }
}
