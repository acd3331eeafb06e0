package io.serac.plugin.ddl;

import com.google.common.base.Suppliers;
import io.trino.spi.ErrorCodeSupplier;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

import static io.serac.plugin.TestingLake.lake;
import static io.trino.testing.assertions.TrinoExceptionAssert.assertTrinoExceptionThrownBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/// Short forms for tests that are mostly SQL.
public final class Statements
{
    private static final Supplier<JdbcCatalog> ICEBERG = Suppliers.memoize(() -> lake().iceberg());

    private Statements() {}

    public static void run(String... statements)
    {
        Stream.of(statements).forEach(lake()::rows);
    }

    public static void runBundled(String... statements)
    {
        Stream.of(statements).forEach(sql -> lake().rows(lake().bundled(), sql));
    }

    /// Each row as its values joined by `|`.
    public static List<String> lines(String sql)
    {
        return lake().rows(sql).stream().map(row -> row.stream().map(String::valueOf).collect(joining("|"))).toList();
    }

    /// Through both connectors, in any order.
    public static void assertBothRead(String sql, String... expected)
    {
        assertThat(lines(sql)).containsExactlyInAnyOrder(expected);
        assertThat(lake().rows(lake().bundled(), sql)).containsExactlyInAnyOrderElementsOf(lake().rows(sql));
    }

    public static void assertFails(String sql, ErrorCodeSupplier code, String text)
    {
        assertTrinoExceptionThrownBy(() -> run(sql)).as(sql).hasErrorCode(code).hasMessageContaining(text);
    }

    public static JdbcCatalog iceberg()
    {
        return ICEBERG.get();
    }

    /// Through Iceberg's Java library.
    public static Table load(String table)
    {
        return iceberg().loadTable(TableIdentifier.of("db", table));
    }
}
