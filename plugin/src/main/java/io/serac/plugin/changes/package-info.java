/// The table functions over a table's history: `ancestors_of` and `table_changes`.
///
/// For a change feed, `CommitDiff` compares the files of each commit with its parent's, `ChangeSplitManager` deals the
/// differences out, and `ChangePageSource` reads them, leaving out the rows that `CarriedRows` finds on both sides.
package io.serac.plugin.changes;
