package io.serac.catalog;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/// A table of a Hive metastore or Glue that is not an Iceberg table, with what a migration needs to know.
///
/// @param storage absent for a view
public record HiveTable(List<Column> columns, List<Column> partitionColumns, Map<String, String> parameters, boolean bucketed, Optional<Folder> storage, List<Partition> partitions)
{
    /// @param type as Hive writes it, such as `array<int>`
    public record Column(String name, String type, Optional<String> comment) {}

    /// @param serde the class name that tells the files' format
    public record Folder(String location, String serde) {}

    /// @param values unescaped, with `__HIVE_DEFAULT_PARTITION__` for null
    public record Partition(List<String> values, Folder storage) {}
}
