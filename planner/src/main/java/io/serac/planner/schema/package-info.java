/// Iceberg's columns, types and values as Trino sees them.
package io.serac.planner.schema;
