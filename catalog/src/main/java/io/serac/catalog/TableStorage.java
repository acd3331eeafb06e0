package io.serac.catalog;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

import java.util.Map;
import java.util.Optional;

/// Where a table's files are. It holds no secret, and travels in table handles.
///
/// @param location the table's folder as it is now
/// @param move present when the table was found somewhere other than where it was written
public record TableStorage(@JsonProperty("location") String location, @JsonProperty("move") Optional<Move> move)
{
    private static final String METADATA_FOLDER = "/metadata";

    @JsonCreator
    public TableStorage {}

    /// What was written under `from` is now under `to`.
    public record Move(@JsonProperty("from") String from, @JsonProperty("to") String to)
    {
        @JsonCreator
        public Move {}
    }

    public static TableStorage at(String location)
    {
        return new TableStorage(location, Optional.empty());
    }

    /// Compares the folder in which a metadata file was found with the one to which it was written.
    public static TableStorage of(TableMetadata metadata)
    {
        String location = metadata.location();
        if (metadata.metadataFileLocation() == null) {
            return at(location);
        }
        String found = Locations.parent(metadata.metadataFileLocation());
        String usual = location + METADATA_FOLDER;
        String written = metadata.property(TableProperties.WRITE_METADATA_LOCATION, usual);
        if (isSameFolder(written, found) || isSameFolder(usual, found)) {
            return at(Locations.qualifyOnHdfs(location, found));
        }
        // A metadata file in a folder that fits neither layout says nothing about where the table is
        return moved(location, written, found)
                .or(() -> moved(location, usual, found))
                .orElseGet(() -> at(location));
    }

    /// The folder for new metadata files and manifests.
    public static String metadataFolder(String location, Map<String, String> properties)
    {
        return properties.getOrDefault(TableProperties.WRITE_METADATA_LOCATION, Locations.child(location, "metadata"));
    }

    private static boolean isSameFolder(String recorded, String found)
    {
        if (found.startsWith("hdfs:") && (Locations.isUnqualified(recorded) || Locations.isUnqualified(found) && recorded.startsWith("hdfs:"))) {
            return Locations.same(Locations.path(recorded), Locations.path(found));
        }
        return Locations.same(recorded, found);
    }

    /// What moved is the smallest folder that holds both the table and its metadata: usually the table's own.
    private static Optional<TableStorage> moved(String location, String metadataFolder, String found)
    {
        String table = Locations.canonical(location);
        String written = Locations.canonical(metadataFolder);
        String root = table;
        while (!Locations.hasPrefix(written, root)) {
            if (Locations.path(root).isEmpty()) {
                return Optional.empty();
            }
            root = Locations.parent(root);
        }
        String suffix = written.substring(root.length());
        if (!found.endsWith(suffix)) {
            return Optional.empty();
        }
        String newRoot = found.substring(0, found.length() - suffix.length());
        Move move = new Move(Locations.isUnqualified(location) ? Locations.path(root) : root, newRoot);
        return Optional.of(new TableStorage(newRoot + table.substring(root.length()), Optional.of(move)));
    }
}
