/// Finds and loads the pages of a column chunk.
///
/// A [io.serac.reader.page.ChunkCursor] turns a selection of rows into [io.serac.reader.page.Segment]s of the pages that hold
/// them. It keeps those pages until the scan moves past them, so the filter and the output share one decompression.
package io.serac.reader.page;
