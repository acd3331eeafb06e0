/// Deals with the Hive tables that live beside Iceberg ones in a Hive metastore or Glue.
///
/// [HiveFacet] sends queries on them to a Hive catalog. [Migrate] and [AddFilesFromTable] take their files over, which
/// [HiveSource] finds. [HiveTypes] reads Hive's type names.
package io.serac.plugin.hive;
