package io.serac.catalog;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import org.testng.annotations.AfterClass;
import org.testng.annotations.BeforeClass;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Stream;

/// Gives a test class a folder, and closes what the class opened.
public abstract class TemporaryFolderTest
{
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();
    protected Path root;

    @BeforeClass
    public final void createFolder()
            throws IOException
    {
        root = Files.createTempDirectory("serac-catalog");
    }

    @AfterClass(alwaysRun = true)
    public final void deleteFolder()
            throws Exception
    {
        while (!resources.isEmpty()) {
            resources.pop().close();
        }
        MoreFiles.deleteRecursively(root, RecursiveDeleteOption.ALLOW_INSECURE);
    }

    protected final <T extends AutoCloseable> T closeLater(T resource)
    {
        resources.push(resource);
        return resource;
    }

    protected final Path path(String localLocation)
    {
        return root.resolve(Locations.canonical(localLocation).substring("file:///".length()));
    }

    protected static void copyFolder(Path from, Path to)
            throws IOException
    {
        Files.createDirectories(to.getParent());
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file)));
            }
        }
    }
}
