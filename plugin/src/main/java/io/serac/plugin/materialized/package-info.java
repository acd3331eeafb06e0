/// Materialized views. [MaterializedViews] defines them, [Refreshes] fills their storage tables and leaves
/// a [RefreshRecord] in each snapshot, and [Freshness] compares that record with the catalog.
package io.serac.plugin.materialized;
