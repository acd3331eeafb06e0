package io.serac.catalog;

import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoInput;

import java.util.Map;

/// Asks the store whether a user may read a table, as the caches behind it are shared and would answer anyone.
///
/// @param differByUser false if all users reach the store with the server's credentials, so that there is nothing to ask
public record StorageRights(boolean differByUser)
{
    // Read by name, as HDFS's settings belong to another class loader
    private static final Map<String, String> PER_USER_SETTINGS = Map.of(
            "s3.security-mapping.enabled", "true",
            "gcs.auth-type", "access[_-]token",
            "hive.hdfs.impersonation.enabled", "true");

    static StorageRights of(Map<String, String> settings)
    {
        return new StorageRights(PER_USER_SETTINGS.entrySet().stream()
                .anyMatch(setting -> settings.getOrDefault(setting.getKey(), "").strip().matches("(?i)" + setting.getValue())));
    }

    /// A catalog that vends credentials has decided already.
    void checkCanRead(CatalogTable table)
    {
        String file = table.metadata().metadataFileLocation();
        if (!differByUser || file == null || table.credentials().isPresent()) {
            return;
        }
        Location location = table.storage().resolve(file);
        CatalogErrors.onFile("read", location, () -> {
            // HDFS tells a file's length to users who may not read it
            try (TrinoInput input = table.storage().fileSystem().newInputFile(location).newInput()) {
                return input.readFully(0, 1);
            }
        });
    }
}
