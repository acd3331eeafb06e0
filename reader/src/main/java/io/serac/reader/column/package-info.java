/// Builds Trino blocks from the selected rows of a [io.serac.reader.column.Batch].
///
/// A [io.serac.reader.column.BlockReader] follows a projection down to [io.serac.reader.column.LeafColumn]s. Values first form a
/// block of their physical type, which a [io.serac.reader.column.Conversion] turns into the type asked for. Dictionaries and
/// statistics take the same way, so they agree with the values by construction.
package io.serac.reader.column;
