package io.serac.server;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/// What the Trino catalog named `lake` serves.
///
/// @param folder a real path, so that two spellings of a folder are one lake
public record Lake(Path catalogFile, Path folder)
{
    public static Lake embedded(Checkout checkout)
            throws IOException
    {
        return new Lake(checkout.etc().resolve("catalog/lake.properties"), Files.createDirectories(checkout.data()).toRealPath());
    }

    public static Lake warehouse(Checkout checkout, Path folder)
            throws IOException
    {
        if (!Files.isDirectory(folder)) {
            throw new LauncherException("the warehouse %s %s", folder, Files.exists(folder) ? "is not a folder" : "does not exist");
        }
        if (isTable(folder)) {
            throw new LauncherException("%s is a table: --warehouse takes the folder that holds the schemas' folders, two levels up", folder);
        }
        return new Lake(checkout.etc().resolve("warehouse.properties"), folder.toRealPath());
    }

    /// The variables that the catalog file refers to.
    Map<String, String> environment()
    {
        return Map.of("SERAC_LAKE", folder.toString(), "SERAC_LAKE_URI", folder.toUri().toASCIIString());
    }

    String identity()
    {
        return catalogFile.getFileName() + ":" + folder;
    }

    private static boolean isTable(Path folder)
            throws IOException
    {
        Path metadata = folder.resolve("metadata");
        if (!Files.isDirectory(metadata)) {
            return false;
        }
        try (DirectoryStream<Path> files = Files.newDirectoryStream(metadata, "*.metadata.json*")) {
            return files.iterator().hasNext();
        }
    }
}
