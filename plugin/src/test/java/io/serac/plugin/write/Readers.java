package io.serac.plugin.write;

import com.google.common.base.Suppliers;
import com.google.common.collect.Streams;
import io.trino.Session;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.jdbc.JdbcCatalog;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.serac.plugin.TestingLake.lake;
import static org.assertj.core.api.Assertions.assertThat;

/// Runs statements, and reads their tables back through Serac and through others.
final class Readers
{
    private static final Supplier<JdbcCatalog> CATALOG = Suppliers.memoize(() -> lake().iceberg());

    private Readers() {}

    static void run(String... statements)
    {
        Arrays.stream(statements).forEach(lake().runner()::execute);
    }

    static long count(String sql)
    {
        return (long) lake().value(sql);
    }

    /// Each row as its values joined by a bar.
    static List<String> rows(String sql)
    {
        return rows(lake().runner().getDefaultSession(), sql);
    }

    static List<String> rows(Session session, String sql)
    {
        return lake().rows(session, sql).stream().map(Readers::join).toList();
    }

    static Table table(String name)
    {
        return CATALOG.get().loadTable(TableIdentifier.of("db", name));
    }

    /// Checks all of a table of plain numbers and text in Serac, the bundled connector and Iceberg's reader.
    static void assertTable(String name, String... expected)
    {
        assertQuery("SELECT * FROM " + name, expected);
        assertThat(icebergRows(name, Expressions.alwaysTrue())).containsExactlyInAnyOrder(expected);
    }

    static void assertQuery(String sql, String... expected)
    {
        assertThat(rows(sql)).as(sql).containsExactlyInAnyOrder(expected);
        assertThat(rows(lake().bundled(), sql)).as("bundled: " + sql).containsExactlyInAnyOrder(expected);
    }

    static List<String> icebergRows(String name, Expression filter)
    {
        try (CloseableIterable<Record> records = IcebergGenerics.read(table(name)).where(filter).build()) {
            int columns = table(name).schema().columns().size();
            return Streams.stream(records).map(row -> join(IntStream.range(0, columns).mapToObj(row::get).toList())).toList();
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// @param sql has `%s` where the table's data files go
    static List<String> duckDbRows(String name, String sql)
    {
        String files = rows("SELECT file_path FROM \"%s$files\" WHERE content = 0".formatted(name)).stream()
                .map(path -> "'" + path.substring("file://".length()) + "'")
                .collect(Collectors.joining(", ", "read_parquet([", "], hive_partitioning = false)"));
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql.formatted(files))) {
            List<String> rows = new ArrayList<>();
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getString(column));
                }
                rows.add(join(row));
            }
            return rows;
        }
        catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    static List<Path> filesUnder(String location)
    {
        Path folder = Path.of(location.substring("file://".length()));
        try (Stream<Path> files = Files.exists(folder) ? Files.walk(folder) : Stream.empty()) {
            return files.filter(Files::isRegularFile).sorted().toList();
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String join(List<?> values)
    {
        return values.stream().map(String::valueOf).collect(Collectors.joining("|"));
    }
}
