package io.serac.benchmark.query;

import org.jspecify.annotations.Nullable;

import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/// A connection to an engine.
///
/// @param farewells statements to run before closing it
record Session(Connection connection, List<String> farewells)
        implements AutoCloseable
{
    // Engines add floating-point numbers in different orders
    private static final MathContext DOUBLE_DIGITS = new MathContext(9);

    static String quote(String text)
    {
        return "'" + text.replace("'", "''") + "'";
    }

    /// Returns the rows in a form that does not depend on the engine.
    List<List<String>> run(String sql)
            throws SQLException
    {
        List<List<String>> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            if (statement.execute(sql)) {
                ResultSet results = statement.getResultSet();
                int columns = results.getMetaData().getColumnCount();
                while (results.next()) {
                    List<String> row = new ArrayList<>();
                    for (int column = 1; column <= columns; column++) {
                        row.add(text(results.getObject(column)));
                    }
                    rows.add(row);
                }
            }
        }
        return rows;
    }

    @Override
    public void close()
            throws SQLException
    {
        try (connection) {
            for (String sql : farewells) {
                run(sql);
            }
        }
    }

    private static String text(@Nullable Object value)
    {
        return switch (value) {
            case null -> "NULL";
            case Double number -> new BigDecimal(number, DOUBLE_DIGITS).stripTrailingZeros().toPlainString();
            case BigDecimal number -> number.stripTrailingZeros().toPlainString();
            default -> value.toString();
        };
    }
}
