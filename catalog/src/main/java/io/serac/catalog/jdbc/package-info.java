/// Iceberg's JDBC catalog: [JdbcMetastore] holds the SQL, and [JdbcDatabase] the connections.
package io.serac.catalog.jdbc;
