package io.serac.server;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;

final class Sql
{
    private Sql() {}

    static void execute(Connection connection, String... statements)
            throws SQLException
    {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                if (statement.execute(sql)) {
                    rows(statement.getResultSet());
                }
            }
        }
    }

    /// Each row as its values joined by commas.
    static List<String> query(Connection connection, String sql)
            throws SQLException
    {
        try (Statement statement = connection.createStatement()) {
            return rows(statement.executeQuery(sql));
        }
    }

    /// The named columns of each row, or else all, joined by commas.
    static List<String> rows(ResultSet results, String... columns)
            throws SQLException
    {
        try (results) {
            TextTable table = TextTable.of(results);
            return table.rows().stream()
                    .map(row -> columns.length == 0 ? row : Stream.of(columns).map(table.header()::indexOf).map(row::get).toList())
                    .map(row -> String.join(",", row))
                    .toList();
        }
    }

    /// Polls until the query gives this one row. The test's own time limit ends the wait otherwise.
    static void await(Connection connection, String sql, String row)
            throws SQLException, InterruptedException
    {
        while (!query(connection, sql).equals(List.of(row))) {
            Thread.sleep(100);
        }
    }
}
