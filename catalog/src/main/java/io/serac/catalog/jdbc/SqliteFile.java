package io.serac.catalog.jdbc;

import org.apache.iceberg.ClientPool.Action;
import org.apache.iceberg.jdbc.UncheckedSQLException;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/// Keeps a connection to a SQLite database for as long as the file stays as it was. A connection that outlived
/// a change could go on using a file that has been replaced, such as by a restored backup.
final class SqliteFile
{
    static final String URL_PREFIX = "jdbc:sqlite:";

    private static final Pattern AROUND_PATH = Pattern.compile("^" + URL_PREFIX + "(file:)?|\\?.*");

    private record Stamp(@Nullable Object identity, FileTime modified, long size) {}

    private final String path;
    private final Supplier<Connection> connector;
    private @Nullable Connection connection;
    private Optional<Stamp> openedAt = Optional.empty();

    SqliteFile(String url, Supplier<Connection> connector)
    {
        this.path = AROUND_PATH.matcher(url).replaceAll("");
        this.connector = connector;
    }

    synchronized <R> R run(Action<R, Connection, SQLException> action)
            throws SQLException
    {
        boolean keep = false;
        try {
            Optional<Stamp> stamp = stamp();
            if (connection == null || !stamp.equals(openedAt)) {
                close();
                connection = connector.get();
                openedAt = hasWriteAheadLog(connection) ? Optional.empty() : stamp;
            }
            R result = action.run(connection);
            keep = openedAt.isPresent();
            return result;
        }
        finally {
            if (!keep) {
                close();
            }
        }
    }

    synchronized void close()
    {
        try (Connection _ = connection) {
            connection = null;
        }
        catch (SQLException e) {
            throw new UncheckedSQLException(e, "Cannot close the catalog's database");
        }
    }

    private Optional<Stamp> stamp()
    {
        try {
            BasicFileAttributes file = Files.readAttributes(Path.of(path), BasicFileAttributes.class);
            return Optional.of(new Stamp(file.fileKey(), file.lastModifiedTime(), file.size()));
        }
        catch (IOException | InvalidPathException _) {
            return Optional.empty();
        }
    }

    /// An open connection keeps such a log beside the file, and SQLite would apply it to the file's replacement.
    private static boolean hasWriteAheadLog(Connection connection)
            throws SQLException
    {
        try (Statement statement = connection.createStatement();
                ResultSet mode = statement.executeQuery("PRAGMA journal_mode")) {
            return mode.next() && mode.getString(1).equals("wal");
        }
    }
}
