package io.serac.plugin.listing;

import com.google.inject.Inject;
import io.airlift.slice.SizeOf;
import io.serac.catalog.CatalogConfig;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.backend.Listed;
import io.serac.common.BoundedCache;
import io.serac.plugin.ddl.property.StoredProperties;
import io.serac.plugin.table.Tables;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorSession;
import org.apache.iceberg.TableMetadata;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.sizeOf;

/// What listings show of tables, kept by metadata file. A file with a long history is large, so
/// far more tables fit here than in the cache of parsed files.
public final class TableDescriptions
{
    private static final int BYTES_PER_OBJECT = 250;

    /// @param columns empty if Trino cannot read one of them
    record Description(Optional<List<ColumnMetadata>> columns, Optional<String> comment) {}

    private final SeracCatalog catalog;
    private final Tables tables;
    private final BoundedCache<String, Description> cache;

    @Inject
    public TableDescriptions(SeracCatalog catalog, Tables tables, CatalogConfig config)
    {
        this.catalog = catalog;
        this.tables = tables;
        this.cache = new BoundedCache<>(config.getMetadataCacheSize().toBytes() / 2, TableDescriptions::retainedBytes);
    }

    boolean isCached(Listed table)
    {
        return table.version().map(cache::peek).isPresent();
    }

    /// Empty if the table is gone.
    Optional<Description> describe(ConnectorSession session, Listed table)
    {
        Supplier<Optional<Description>> load = () -> catalog.loadMetadata(session, table).map(metadata -> describe(table, metadata));
        return table.version().map(version -> cache.get(version, () -> load.get().orElseThrow())).or(load);
    }

    private Description describe(Listed table, TableMetadata metadata)
    {
        return new Description(Relations.orLeaveOut(table.name(), () -> Optional.of(tables.columnMetadata(metadata.schema()))), StoredProperties.comment(metadata));
    }

    private static long retainedBytes(String file, Description table)
    {
        return BYTES_PER_OBJECT + estimatedSizeOf(file) + sizeOf(table.comment(), SizeOf::estimatedSizeOf) + table.columns().orElse(List.of()).stream()
                .mapToLong(column -> BYTES_PER_OBJECT + estimatedSizeOf(column.getName()) + sizeOf(column.getComment(), SizeOf::estimatedSizeOf))
                .sum();
    }
}
