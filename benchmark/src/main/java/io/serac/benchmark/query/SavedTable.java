package io.serac.benchmark.query;

import com.google.common.collect.Sets;
import com.google.common.io.MoreFiles;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;

/// A table as it was written, to which it returns after each change. No engine edits a file, so links are copies enough.
///
/// @param copy a folder of links to the table's files
record SavedTable(String name, String metadataFile, Path folder, Path copy)
{
    void save()
            throws IOException
    {
        delete(copy);
        link(contents(folder), folder, copy);
    }

    void restore(String databaseUrl)
            throws IOException, SQLException
    {
        Set<Path> saved = contents(copy);
        Set<Path> present = contents(folder);
        for (Path added : Sets.difference(present, saved)) {
            delete(folder.resolve(added));
        }
        link(Sets.difference(saved, present), copy, folder);
        // Iceberg's library would parse the metadata, which takes longer than most of what is timed
        try (Connection connection = DriverManager.getConnection(databaseUrl);
                PreparedStatement statement = connection.prepareStatement("INSERT OR REPLACE INTO iceberg_tables VALUES (?, ?, ?, ?, NULL, 'TABLE')")) {
            List<String> values = List.of(LibraryWriter.CATALOG, Lakehouse.SCHEMA, name, metadataFile);
            for (int index = 0; index < values.size(); index++) {
                statement.setString(index + 1, values.get(index));
            }
            statement.executeUpdate();
        }
    }

    static void delete(Path path)
            throws IOException
    {
        if (Files.exists(path)) {
            MoreFiles.deleteRecursively(path, ALLOW_INSECURE);
        }
    }

    private static void link(Set<Path> paths, Path from, Path to)
            throws IOException
    {
        for (Path path : paths) {
            if (Files.isRegularFile(from.resolve(path))) {
                MoreFiles.createParentDirectories(to.resolve(path));
                Files.createLink(to.resolve(path), from.resolve(path));
            }
        }
    }

    private static Set<Path> contents(Path root)
            throws IOException
    {
        try (Stream<Path> paths = Files.walk(Files.createDirectories(root))) {
            return paths.map(root::relativize).collect(toImmutableSet());
        }
    }
}
