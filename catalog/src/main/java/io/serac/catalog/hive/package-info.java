/// The Hive metastore, and what Glue shares with it.
///
/// [HiveEntry] holds the conventions for parameters and views, on which [HiveStyleMetastore] and [HiveStyleBackend] build.
/// [ThriftMetastore] is the Hive metastore itself, reached through [ThriftClients]; [ThriftTables] shapes its records.
package io.serac.catalog.hive;
