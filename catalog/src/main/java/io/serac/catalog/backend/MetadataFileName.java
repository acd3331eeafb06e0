package io.serac.catalog.backend;

import io.serac.catalog.CatalogErrors;
import io.serac.catalog.Locations;
import io.serac.catalog.Storage;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The name of a metadata file, such as `00003-<uuid>.metadata.json`.
///
/// @param sequential whether it has a Hadoop catalog's style, `v3.metadata.json`
public record MetadataFileName(String name, long version, boolean sequential)
{
    private static final int LISTING_ATTEMPTS = 5;
    private static final Pattern NAME = Pattern.compile("(?:v(?<sequential>\\d{1,18})|(?<numbered>\\d{1,18})-[^/]+?)(?:\\.metadata\\.json(?:\\.gz)?|\\.gz\\.metadata\\.json)");

    public static Optional<MetadataFileName> parse(String location)
    {
        Matcher matcher = NAME.matcher(Locations.fileName(location));
        if (!matcher.matches()) {
            return Optional.empty();
        }
        boolean sequential = matcher.group("sequential") != null;
        return Optional.of(new MetadataFileName(matcher.group(), Long.parseLong(matcher.group(sequential ? "sequential" : "numbered")), sequential));
    }

    /// The versioned metadata files directly in a folder.
    public static List<MetadataFileName> list(Storage storage, Location folder)
    {
        return CatalogErrors.onFile("list", folder, () -> {
            for (int attempt = 1; ; attempt++) {
                try {
                    return listOnce(storage, folder);
                }
                catch (FileNotFoundException | NoSuchFileException | UncheckedIOException e) {
                    // A local listing fails when a file vanishes under it, as a commit's temporary file does
                    if (attempt == LISTING_ATTEMPTS) {
                        throw e;
                    }
                }
            }
        });
    }

    private static List<MetadataFileName> listOnce(Storage storage, Location folder)
            throws IOException
    {
        List<MetadataFileName> names = new ArrayList<>();
        FileIterator files = storage.fileSystem().listFiles(folder);
        while (files.hasNext()) {
            Location file = files.next().location();
            parse(file.toString()).filter(_ -> Locations.same(file.parentDirectory().toString(), folder.toString())).ifPresent(names::add);
        }
        return names;
    }

    public static String extension(TableMetadata metadata)
    {
        return TableMetadataParser.getFileExtension(metadata.property(TableProperties.METADATA_COMPRESSION, TableProperties.METADATA_COMPRESSION_DEFAULT));
    }

    static String uniqueAfter(Optional<String> previous, String extension)
    {
        long version = previous.flatMap(MetadataFileName::parse).map(name -> name.version() + 1).orElse(0L);
        return String.format(Locale.ROOT, "%05d-%s%s", version, UUID.randomUUID(), extension);
    }
}
