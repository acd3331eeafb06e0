/// Changes a table's rows. [WriteFacet] takes the engine's calls; [Inserts] and [RowChanges] plan and commit statements,
/// and [PendingWrite] sees to it that a failed one leaves no files.
///
/// Below it, `file` writes data files, using `partition`, `sort` and `statistics`; `change` turns written files and
/// removed rows into a snapshot; and `imports` adds files that exist already.
package io.serac.plugin.write;
