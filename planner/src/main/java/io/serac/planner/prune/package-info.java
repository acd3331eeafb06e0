/// Decides from metadata whether none, some or all of a file's rows match a filter.
///
/// Every source of knowledge (a partition summary, a partition value, column metrics) is first turned into
/// [io.serac.planner.manifest.Bounds] on the source column, so one test serves them all.
package io.serac.planner.prune;
