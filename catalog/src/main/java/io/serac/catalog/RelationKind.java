package io.serac.catalog;

/// What a name in a schema stands for.
public enum RelationKind
{
    TABLE,
    VIEW,
    MATERIALIZED_VIEW,
    /// A table of a Hive metastore or Glue that is not an Iceberg table.
    FOREIGN_TABLE,
}
