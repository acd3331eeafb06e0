package io.serac.plugin.maintenance;

import com.google.common.collect.ImmutableMap;
import io.serac.plugin.TestingLake;
import io.trino.Session;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.serac.plugin.TestingLake.lake;

/// Runs statements with no minimum retention, and looks at a table's files.
final class Upkeep
{
    static final Session SESSION = Session.builder(lake().session("expire_snapshots_min_retention", "0s"))
            .setCatalogSessionProperty("lake", "remove_orphan_files_min_retention", "0s")
            .build();
    static final String EXPIRE = "expire_snapshots(retention_threshold => '0s')";
    static final String ORPHANS = "remove_orphan_files(retention_threshold => '0s')";

    private static final JdbcCatalog CATALOG = lake().iceberg();

    private Upkeep() {}

    static void run(String... statements)
    {
        Arrays.stream(statements).forEach(sql -> lake().runner().execute(SESSION, sql));
    }

    /// The procedure's figures.
    static Map<Object, Object> execute(String table, String call)
    {
        return lake().rows(SESSION, "ALTER TABLE %s EXECUTE %s".formatted(table, call)).stream().collect(toImmutableMap(List::getFirst, List::getLast));
    }

    /// Each row as its values joined by a bar.
    static List<String> rows(String sql)
    {
        return lake().rows(sql).stream().map(Upkeep::join).toList();
    }

    static String join(List<?> values)
    {
        return values.stream().map(String::valueOf).collect(Collectors.joining("|"));
    }

    static Table table(String name)
    {
        return CATALOG.loadTable(TableIdentifier.of("db", name));
    }

    static Path folder(String table)
    {
        return Path.of(table(table).location().substring("file://".length()));
    }

    static List<Path> filesIn(Path folder)
    {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile).toList();
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// Makes all files in the folder a month old.
    static void age(Path folder)
            throws IOException
    {
        for (Path file : filesIn(folder)) {
            Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(30, ChronoUnit.DAYS)));
        }
    }

    /// Another catalog of the same tables.
    static Session catalog(String name, Map<String, String> properties)
    {
        lake().runner().createCatalog(name, "serac", ImmutableMap.<String, String>builder().putAll(TestingLake.catalogProperties(lake().root())).putAll(properties).buildOrThrow());
        return Session.builder(lake().runner().getDefaultSession()).setCatalog(name).build();
    }
}
