package io.serac.server;

import com.google.common.io.MoreFiles;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ResourceBundle;
import java.util.stream.Stream;

/// Where things are in a built copy of the project.
///
/// @param data holds the embedded catalog, the log and the folders of running servers
public record Checkout(Path home, Path data)
{
    public static Checkout current()
    {
        Path home = Path.of(System.getProperty("serac.home")).toAbsolutePath().normalize();
        return new Checkout(home, home.resolve(".serac"));
    }

    public Checkout withData(Path folder)
    {
        return new Checkout(home, folder.toAbsolutePath().normalize());
    }

    public Path etc()
    {
        return home.resolve("etc");
    }

    public Path log()
    {
        return data.resolve("server.log");
    }

    /// A file that the build of the server module leaves.
    public Path built(String name)
    {
        return home.resolve("server/target").resolve(name);
    }

    public Path pluginZip()
    {
        return home.resolve("plugin/target/serac-%s.zip".formatted(version("serac")));
    }

    /// Installs the plugin in a folder that Trino's `plugin.dir` can name.
    public void unpackPlugin(Path pluginDirectory)
            throws IOException
    {
        try (FileSystem zip = FileSystems.newFileSystem(pluginZip());
                Stream<Path> entries = Files.walk(zip.getPath(""))) {
            for (Path entry : entries.filter(Files::isRegularFile).toList()) {
                Path target = pluginDirectory.resolve(entry.toString());
                MoreFiles.createParentDirectories(target);
                Files.copy(entry, target);
            }
        }
    }

    static String version(String product)
    {
        return ResourceBundle.getBundle("io.serac.server.build").getString(product + ".version");
    }
}
