/// Lets catalog files and sessions that were written for Trino's bundled Iceberg connector work unchanged.
///
/// [BundledSettings] and [IgnoredSessionProperties] list the names that Serac does not obey. [FileDefaults] obeys those
/// that stand for a table property.
package io.serac.plugin.compatibility;
