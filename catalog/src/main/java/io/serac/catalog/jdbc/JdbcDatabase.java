package io.serac.catalog.jdbc;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import io.serac.catalog.CatalogErrors;
import io.serac.catalog.backend.CommitRejectedException;
import io.trino.spi.TrinoException;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.ClientPool.Action;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.jdbc.JdbcClientPool;
import org.apache.iceberg.jdbc.UncheckedSQLException;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Semaphore;

import static io.serac.common.SeracErrorCode.ICEBERG_CATALOG_ERROR;

/// Connections to a catalog's database, opened on demand.
final class JdbcDatabase
        extends JdbcClientPool
{
    // PostgreSQL's state for a connection that a restart ended
    private static final String SHUTDOWN = "57P01";

    private final JdbcCatalogConfig config;
    private final Driver driver;
    private final Optional<SqliteFile> sqlite;
    // Iceberg's pool can miss a wake-up and stall for a second, so callers queue here instead
    private final Semaphore turns = new Semaphore(poolSize(), true);

    JdbcDatabase(JdbcCatalogConfig config)
    {
        // SQLite locks the whole file, and a second connection would only poll for that lock
        super(isSqlite(config) ? 1 : 8, "", Map.of("retryable_status_codes", String.join(",", Iterables.concat(List.of(SHUTDOWN), config.getRetryableStatusCodes()))));
        this.config = config;
        this.sqlite = isSqlite(config) ? Optional.of(new SqliteFile(config.getConnectionUrl(), this::newClient)) : Optional.empty();
        try {
            // DriverManager would not find a driver in the plugin's class loader
            driver = Class.forName(config.getDriverClass()).asSubclass(Driver.class).getConstructor().newInstance();
        }
        catch (ReflectiveOperationException | ClassCastException e) {
            throw new TrinoException(ICEBERG_CATALOG_ERROR, "iceberg.jdbc-catalog.driver-class names no JDBC driver in the plugin's folder: " + config.getDriverClass(), e);
        }
    }

    /// Has Iceberg create or upgrade its tables.
    ///
    /// @return whether they have the column that tells views from tables
    boolean prepare()
    {
        Map<String, String> properties = Map.of(
                CatalogProperties.URI, "",
                CatalogProperties.WAREHOUSE_LOCATION, config.getDefaultWarehouseDir(),
                "jdbc.schema-version", config.getSchemaVersion().name());
        Runnable initialize = () -> new JdbcCatalog(_ -> new InMemoryFileIO(), _ -> this, true).initialize(config.getCatalogName(), properties);
        try {
            initialize.run();
        }
        catch (UncheckedSQLException _) {
            // Of two servers that add the column at once, one fails
            initialize.run();
        }
        return execute(true, connection -> {
            try (PreparedStatement statement = connection.prepareStatement("SELECT * FROM iceberg_tables WHERE 1 = 0");
                    ResultSet rows = statement.executeQuery()) {
                for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                    if (rows.getMetaData().getColumnName(column).equalsIgnoreCase("iceberg_type")) {
                        return true;
                    }
                }
                return false;
            }
        });
    }

    /// Returns the rows' values one after another, with a null as empty text.
    List<String> query(String sql, String... arguments)
    {
        return execute(true, connection -> {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                bind(statement, arguments);
                try (ResultSet rows = statement.executeQuery()) {
                    int columns = rows.getMetaData().getColumnCount();
                    List<String> values = new ArrayList<>();
                    while (rows.next()) {
                        for (int column = 1; column <= columns; column++) {
                            values.add(Strings.nullToEmpty(rows.getString(column)));
                        }
                    }
                    return values;
                }
            }
        });
    }

    /// Never repeated, because the first attempt may have succeeded.
    int update(String sql, String... arguments)
    {
        return execute(false, connection -> update(connection, sql, arguments));
    }

    /// Runs statements that take the same arguments, all or none.
    void updateAll(List<String> statements, String... arguments)
    {
        execute(false, connection -> {
            connection.setAutoCommit(false);
            try {
                for (String sql : statements) {
                    update(connection, sql, arguments);
                }
                connection.commit();
                return true;
            }
            catch (SQLException e) {
                connection.rollback();
                throw e;
            }
            finally {
                connection.setAutoCommit(true);
            }
        });
    }

    @Override
    public <R> R run(Action<R, Connection, SQLException> action, boolean retry)
            throws SQLException, InterruptedException
    {
        turns.acquire();
        try {
            return sqlite.isPresent() ? sqlite.orElseThrow().run(action) : super.run(action, retry);
        }
        finally {
            turns.release();
        }
    }

    @Override
    public void close()
    {
        super.close();
        sqlite.ifPresent(SqliteFile::close);
    }

    @Override
    protected Connection newClient()
    {
        Properties properties = new Properties();
        config.getConnectionUser().ifPresent(user -> properties.setProperty("user", user));
        config.getConnectionPassword().ifPresent(password -> properties.setProperty("password", password));
        if (isSqlite(config)) {
            properties.setProperty("busy_timeout", "60000");
        }
        String reason = "the driver does not accept the URL";
        try {
            Connection connection = driver.connect(config.getConnectionUrl(), properties);
            if (connection != null) {
                return connection;
            }
        }
        catch (SQLException e) {
            // Drivers quote the URL, which can hold a password, so the cause is left out too
            reason = CatalogErrors.describe(e).replace(config.getConnectionUrl(), "the URL");
        }
        throw new CommitRejectedException(ICEBERG_CATALOG_ERROR, "Cannot connect to the catalog's database (check iceberg.jdbc-catalog.connection-url, connection-user and connection-password): " + reason);
    }

    private <R> R execute(boolean retry, Action<R, Connection, SQLException> action)
    {
        try {
            return run(action, retry);
        }
        catch (SQLException e) {
            throw new UncheckedSQLException(e, "%s", e.getMessage());
        }
        catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CommitRejectedException(ICEBERG_CATALOG_ERROR, "Interrupted while waiting for the catalog's database");
        }
    }

    private static int update(Connection connection, String sql, String... arguments)
            throws SQLException
    {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, arguments);
            return statement.executeUpdate();
        }
    }

    private static void bind(PreparedStatement statement, String... arguments)
            throws SQLException
    {
        for (int index = 0; index < arguments.length; index++) {
            statement.setString(index + 1, arguments[index]);
        }
    }

    private static boolean isSqlite(JdbcCatalogConfig config)
    {
        return config.getConnectionUrl().startsWith(SqliteFile.URL_PREFIX);
    }
}
