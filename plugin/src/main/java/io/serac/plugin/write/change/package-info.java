/// Turns new files and removed rows into a snapshot, on the coordinator. Each attempt at a commit looks at the branch
/// anew through a [BranchHead], works out its [Removals] there, and hands them to [SnapshotBuilder].
package io.serac.plugin.write.change;
