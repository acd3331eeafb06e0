package io.serac.plugin.folder;

import io.airlift.slice.SizeOf;
import io.serac.catalog.CatalogTable;
import io.serac.catalog.Locations;
import io.serac.catalog.TableStorage;
import org.apache.iceberg.TableProperties;

import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/// Where a table writes, in canonical spelling.
public record Folders(String table, String data, String metadata)
{
    public static Folders of(CatalogTable table)
    {
        String location = table.metadata().location();
        Map<String, String> properties = table.metadata().properties();
        String data = Stream.of(TableProperties.WRITE_DATA_LOCATION, "write.object-storage.path", "write.folder-storage.path")
                .map(properties::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(Locations.child(location, "data"));
        return new Folders(canonical(table, location), canonical(table, data), canonical(table, TableStorage.metadataFolder(location, properties)));
    }

    public boolean contain(String location)
    {
        return containCanonical(Locations.canonical(location));
    }

    boolean overlap(Folders other)
    {
        return containOneOf(other) || other.containOneOf(this);
    }

    long retainedBytes()
    {
        return Stream.of(table, data, metadata).mapToLong(SizeOf::estimatedSizeOf).sum();
    }

    private boolean containOneOf(Folders other)
    {
        return containCanonical(other.table) || containCanonical(other.data) || containCanonical(other.metadata);
    }

    private boolean containCanonical(String location)
    {
        return Locations.hasPrefix(location, table) || Locations.hasPrefix(location, data) || Locations.hasPrefix(location, metadata);
    }

    private static String canonical(CatalogTable table, String recorded)
    {
        return Locations.canonical(table.storage().resolve(recorded).toString());
    }
}
