package io.serac.plugin.maintenance.cleanup;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.serac.catalog.CatalogErrors;
import io.serac.catalog.Locations;
import io.serac.catalog.Storage;
import io.trino.filesystem.FileEntry;
import io.trino.filesystem.FileIterator;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.JsonUtil;

import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

/// Reads from a folder's metadata files which tables live in it.
final class MetadataMarks
{
    static final String VERSION_HINT = "version-hint.text";

    private MetadataMarks() {}

    /// At any depth.
    static List<FileEntry> list(Storage storage, String folder)
    {
        return CatalogErrors.onFile("list", folder, () -> {
            List<FileEntry> files = new ArrayList<>();
            for (FileIterator listing = storage.fileSystem().listFiles(storage.resolve(folder)); listing.hasNext(); ) {
                files.add(listing.next());
            }
            return files;
        });
    }

    /// The metadata files that are neither the table's current one nor in its log.
    static List<FileEntry> unlogged(List<FileEntry> listing, TableMetadata table)
    {
        Set<String> logged = Stream.concat(Stream.ofNullable(table.metadataFileLocation()), table.previousFiles().stream().map(TableMetadata.MetadataLogEntry::file))
                .map(Locations::canonical)
                .collect(toImmutableSet());
        return listing.stream()
                .filter(file -> file.location().fileName().endsWith(".metadata.json") || file.location().fileName().endsWith(".metadata.json.gz"))
                .filter(file -> !logged.contains(Locations.canonical(file.location().toString())))
                .toList();
    }

    /// The UUID of the file's table or view, which comes near its start. Empty for a file that is gone or was never completed.
    static Optional<String> owner(Storage storage, FileEntry file)
    {
        String name = file.location().fileName();
        return CatalogErrors.onFile("read", file.location(), () -> {
            try (InputStream stored = storage.fileSystem().newInputFile(file.location(), file.length()).newStream();
                    JsonParser json = JsonUtil.factory().createParser(name.endsWith(".gz") || name.endsWith(".gz.metadata.json") ? new GZIPInputStream(stored) : stored)) {
                json.nextToken();
                while (json.nextToken() == JsonToken.FIELD_NAME) {
                    json.nextToken();
                    if (json.currentName().equals("table-uuid") || json.currentName().equals("view-uuid")) {
                        return Optional.of(json.getText());
                    }
                    json.skipChildren();
                }
                // The oldest tables have none
                return json.currentToken() == JsonToken.END_OBJECT ? Optional.of("") : Optional.empty();
            }
            catch (JsonProcessingException | EOFException | FileNotFoundException | NoSuchFileException _) {
                return Optional.empty();
            }
        });
    }
}
