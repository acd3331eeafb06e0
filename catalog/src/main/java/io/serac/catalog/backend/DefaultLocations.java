package io.serac.catalog.backend;

import com.google.common.base.Ascii;
import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;
import com.google.inject.Inject;
import io.serac.catalog.CatalogConfig;
import io.serac.catalog.Locations;

import java.util.UUID;

/// Turns names into folders. Whatever a name holds, it becomes one segment of plain ASCII.
public final class DefaultLocations
{
    private static final Escaper ESCAPER = new PercentEscaper("-_", false);
    // With the suffix, this fits the 255 bytes that a local file system allows
    private static final int MAX_UNIQUE_PREFIX = 200;

    private final boolean unique;

    @Inject
    public DefaultLocations(CatalogConfig config)
    {
        this.unique = config.isUniqueTableLocation();
    }

    public static String folder(String parent, String name)
    {
        return Locations.child(parent, ESCAPER.escape(name));
    }

    public String within(String namespaceLocation, String tableName)
    {
        if (!unique) {
            return folder(namespaceLocation, tableName);
        }
        String prefix = Ascii.truncate(ESCAPER.escape(tableName), MAX_UNIQUE_PREFIX, "");
        return Locations.child(namespaceLocation, prefix + "-" + UUID.randomUUID().toString().replace("-", ""));
    }
}
