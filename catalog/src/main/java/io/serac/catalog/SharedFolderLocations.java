package io.serac.catalog;

import com.google.common.base.Splitter;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.LocationProvider;

import java.util.List;
import java.util.Map;

import static java.util.stream.Collectors.joining;

/// Iceberg's object store layout for a data folder outside the table: `folder/hash/schema/table/file`.
/// Iceberg's own provider needs a Hadoop class to find `schema/table`, so it is asked only for the hash.
final class SharedFolderLocations
        implements LocationProvider
{
    private final LocationProvider hashed;
    private final String context;
    private final boolean partitionFolders;

    SharedFolderLocations(String tableLocation, String dataFolder, Map<String, String> properties)
    {
        hashed = LocationProviders.locationsFor(dataFolder, Map.of(TableProperties.OBJECT_STORE_ENABLED, "true", TableProperties.WRITE_DATA_LOCATION, dataFolder));
        List<String> folders = Splitter.on('/').omitEmptyStrings().splitToList(Locations.path(tableLocation));
        context = folders.stream().skip(Math.max(0, folders.size() - 2)).map(folder -> folder + "/").collect(joining());
        partitionFolders = Boolean.parseBoolean(properties.getOrDefault(TableProperties.WRITE_OBJECT_STORE_PARTITIONED_PATHS, "true"));
    }

    @Override
    public String newDataLocation(String fileName)
    {
        String location = hashed.newDataLocation(fileName);
        return location.substring(0, location.length() - fileName.length()) + context + fileName;
    }

    @Override
    public String newDataLocation(PartitionSpec spec, StructLike partition, String fileName)
    {
        return newDataLocation(partitionFolders ? spec.partitionToPath(partition) + "/" + fileName : fileName);
    }
}
