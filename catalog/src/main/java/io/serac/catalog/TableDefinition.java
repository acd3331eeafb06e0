package io.serac.catalog;

import com.google.common.collect.ImmutableMap;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;

import java.util.Map;
import java.util.Optional;

/// @param location absent for the catalog's default, or, in a replacement, to stay in place
/// @param properties Iceberg's table properties, `format-version` among them
public record TableDefinition(Schema schema, PartitionSpec spec, SortOrder sortOrder, Optional<String> location, Map<String, String> properties)
{
    public TableDefinition withDefaults(Map<String, String> defaults)
    {
        return new TableDefinition(schema, spec, sortOrder, location, ImmutableMap.<String, String>builder().putAll(defaults).putAll(properties).buildKeepingLast());
    }

    public TableMetadata toMetadata(String location)
    {
        return TableMetadata.newTableMetadata(schema, spec, sortOrder, location, properties);
    }
}
