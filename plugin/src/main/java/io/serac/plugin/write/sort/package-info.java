/// Sorts more rows than fit in memory. [RowSorter] buffers and merges, [KeySort] orders a buffer by its keys alone,
/// and [SpillFile] holds the sorted runs.
package io.serac.plugin.write.sort;
